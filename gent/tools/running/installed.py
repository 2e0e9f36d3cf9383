"""The loader of a suite that is kept nowhere, and so runs on the engine that is installed."""

import importlib
import sys
from pathlib import Path
from types import ModuleType

from gent import engine
from gent.suite.support import imported


def load_beside(loader: str, model_name: str, version: str) -> tuple[ModuleType, ModuleType]:
    path = Path(loader).with_name(f"{model_name}.py")
    text = path.read_text(encoding="utf-8")
    _import_engine(text)
    model = ModuleType(f"_gent_{model_name}")
    model.__file__, model.__package__ = str(path), "gent"  # Its `.engine` is then `gent.engine`.
    exec(compile(text, path, "exec", dont_inherit=True), vars(model))  # noqa: S102
    return engine, model


def _import_engine(model: str) -> None:
    """gent leaves no bytecode in the user's folders, but its own is worth keeping."""
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, bool(sys.flags.dont_write_bytecode)
    try:
        for module in imported(model):
            importlib.import_module(f"gent.{module}")
    finally:
        sys.dont_write_bytecode = before
