# Written by gent. Change its source and run gent again; edits here will be lost.
# ruff: noqa: PGH004
# ruff: noqa
# fmt: off
"""What the suites that gent wrote in this folder stand on: an engine, and a model for each.

A test file runs this file by its path, so it works however pytest imports the tests.
"""

import importlib
import sys
import zlib
from pathlib import Path
from types import ModuleType


def load(model_name, version):
    """The engine and one suite's model. `version` is that of the gent that wrote the test file."""
    folder = Path(__file__).resolve().parent
    package = f"_gent_{zlib.crc32(bytes(folder)):08x}"  # Each test folder has its own.
    if package not in sys.modules:
        sys.modules[package] = ModuleType(package)
        sys.modules[package].__path__ = [str(folder)]
    engine = importlib.import_module(f"{package}.engine")
    _check(engine, version)
    sys.modules.pop(f"{package}.{model_name}", None)
    model = importlib.import_module(f"{package}.{model_name}")
    _check(model, version)
    return engine, model


def _check(module, version):
    if version != module.VERSION:
        raise ImportError(
            f"this test file was written by gent {version}, but {module.__file__} by gent "
            f"{module.VERSION}. Compile every suite in this folder again, with one gent."
        )
