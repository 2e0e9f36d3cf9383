"""Whether plain `pytest` will find the user's code, as gent did."""

import configparser
import importlib.util
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.machinery import PathFinder
from pathlib import Path

from gent.common.errors import GentError
from gent.tools.project.tables import read_toml

_INI_SECTIONS = {"pytest.ini": "pytest", "tox.ini": "pytest", "setup.cfg": "tool:pytest"}


def folders_pytest_lacks(suite: Path, text: str, root: Path) -> list[str]:
    """The folders, relative to `root`, that the suite imports from and pytest will not look in."""
    root = root.resolve()
    known = {*_added_by_pytest(suite.resolve(), root), *_configured(root)}
    modules = set(re.findall(r"^(?:from|import) (\w+)", text, re.MULTILINE))
    return [
        name
        for name in (".", "src")
        if root / name not in known
        and any(PathFinder.find_spec(m, [str(root / name)]) and not _installed(m) for m in modules)
    ]


def _installed(module: str) -> bool:
    """Whether Python finds it without the current folder, which `python -m` puts on the path."""
    path, loaded = sys.path[:], sys.modules.pop(module, None)
    variable = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    if path and Path(path[0]).resolve() == Path.cwd():
        if not any(each and Path(each).resolve() == Path.cwd() for each in variable):
            del sys.path[0]
    try:
        return importlib.util.find_spec(module) is not None
    finally:
        sys.path[:] = path
        if loaded:
            sys.modules[module] = loaded


def _added_by_pytest(suite: Path, root: Path) -> Iterator[Path]:
    """pytest adds the folder above the package of each test file and conftest.py."""
    conftests = (each / "conftest.py" for each in suite.parents if each.is_relative_to(root))
    for file in (suite, *filter(Path.is_file, conftests)):
        yield next((each for each in file.parents if not (each / "__init__.py").is_file()), root)


def _configured(root: Path) -> Iterator[Path]:
    entries: list[str] = []
    for name in ("pyproject.toml", "pytest.toml"):
        with suppress(GentError, AttributeError, TypeError):
            document = read_toml(root / name)[1]
            table = document.get("tool", document).get("pytest", {})
            paths = table.get("ini_options", table).get("pythonpath", [])
            entries += paths.split() if isinstance(paths, str) else map(str, paths)
    for name, section in _INI_SECTIONS.items():
        with suppress(configparser.Error, UnicodeDecodeError):
            settings = configparser.ConfigParser(interpolation=None)
            settings.read(root / name, encoding="utf-8")
            entries += settings.get(section, "pythonpath").split()
    return ((root / each).resolve() for each in entries)
