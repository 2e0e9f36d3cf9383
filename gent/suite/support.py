"""What a test folder needs besides its models: a loader, and the parts of the engine in use.

A part is in use if a model imports it, or a part in use does.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from gent.common import resources
from gent.common.files import HEADER, is_own

LOADER = "__init__.py"
_IMPORT = re.compile(r"^( *)from (\.+)([\w.]*) import (\([^)]*|.*)", re.MULTILINE)
_FOR_TYPE_CHECKERS = re.compile(r"^if TYPE_CHECKING:\n(?:(?: .*)?\n)*", re.MULTILINE)
# Every suite has a method that would import this. The models of those that call it import it too.
_ON_REQUEST = "engine.overlap"


def support_files(folder: Path, model: str) -> dict[Path, str]:
    """`folder` is the one that the models lie in, and `model` the text of one."""
    parts = {folder / _file(each): _text(_file(each)) for each in sorted(_parts([model]))}
    return {folder / LOADER: _text(resources.folder("templates") / "loader.py"), **parts}


def remove_unused_parts(folder: Path) -> None:
    """Those of an earlier engine too. A file that gent did not write stays."""
    models = (each.read_text("utf-8", "replace") for each in folder.glob("*_model.py"))
    used = {folder / _file(each) for each in _parts(models)}
    for path in list((folder / "engine").rglob("*.py")):
        if path not in used and is_own(path):
            path.unlink()
            with suppress(OSError):  # Unless it has more in it.
                path.parent.rmdir()


def imported(source: str, package: str = "") -> Iterator[str]:
    """The modules of the engine that the source imports, with names such as `engine.sorts`."""
    for indent, dots, module, names in _IMPORT.findall(_FOR_TYPE_CHECKERS.sub("", source)):
        start = package.rsplit(".", len(dots) - 1)[0]
        home = ".".join(filter(None, [start, module]))
        if indent and home.startswith(_ON_REQUEST) and not package.startswith(_ON_REQUEST):
            continue
        inner = (f"{home}.{name}".lstrip(".") for name in re.findall(r"\w+", names))
        yield from (each for each in (home, *inner) if each in _modules())


def _parts(models: Iterable[str]) -> set[str]:
    found: set[str] = set()
    waiting = ["engine", *(each for model in models for each in imported(model))]
    while waiting:
        if (module := waiting.pop()) not in found:
            found.add(module)
            waiting += _needed_by(module)
    return found


@cache
def _needed_by(module: str) -> list[str]:
    """What it imports, and the package that it is in."""
    package = ".".join(_file(module).parent.parts)
    return [module.rsplit(".", 1)[0], *imported(_text(_file(module)), package)]


def _file(module: str) -> Path:
    return _modules()[module]


@cache
def _modules() -> dict[str, Path]:
    paths = (resources.PACKAGE / "engine").rglob("*.py")
    return {
        ".".join(each.with_suffix("").parts).removesuffix(".__init__"): each
        for each in (path.relative_to(resources.PACKAGE) for path in paths)
    }


@cache
def _text(path: Path) -> str:
    return HEADER + (resources.PACKAGE / path).read_text(encoding="utf-8")
