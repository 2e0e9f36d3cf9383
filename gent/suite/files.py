"""A suite as files: the test file and its model file."""

import ast
import os
import re
import sys
import textwrap
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from gent.common import resources
from gent.common.cache import cached
from gent.common.files import HEADER, SUPPORT_FOLDER
from gent.common.names import docstring, identifier
from gent.engine import VERSION
from gent.engine.printing import WIDTH, filled, quoted
from gent.suite.ledger import Ledger
from gent.suite.model import OWN_IMPORTS, Suite

if TYPE_CHECKING:
    import jinja2


def suite_files(suite: Suite, path: Path) -> dict[Path, str]:
    folder = path.parent / SUPPORT_FOLDER
    stem = path.stem.removeprefix("test_") if path.stem.startswith("test_") else f"{path.stem}_file"
    model = f"{identifier(stem)}_model"
    # Loading jinja2 would take a tenth of the time of a suite that is in the cache.
    ingredients = repr((suite._replace(ledger=Ledger()), *suite.ledger.gaps(), path.name))
    texts = cached(ingredients, lambda: (_test_file(suite, model), _model_file(suite, path.name)))
    return {path: texts[0], folder / f"{model}.py": texts[1]}


def _test_file(suite: Suite, model: str) -> str:
    lines = [suite.about]
    if gaps := list(suite.ledger.gaps()):
        lines += ["", *gaps]
    wrapped = [part for line in lines for part in textwrap.wrap(line, WIDTH - 4) or [""]]
    about = "\n".join(wrapped) + ("\n" if len(wrapped) > 1 else "")
    arguments = ", ".join(suite.model.parameters)
    body = _render("tests.py.jinja", suite=suite, model=model, arguments=arguments)
    imports = _imports([*OWN_IMPORTS.values(), *suite.imports], _words(body))
    return f"{HEADER}{docstring(about)}\n\n{imports}\n\n{body}"


def _model_file(suite: Suite, test_file: str) -> str:
    body = _render("model.py.jinja", model=suite.model)
    about = docstring(f"What the tests in {test_file} stand on.")
    # The user's code is in strings here, so all of the user's imports stay.
    always = [*suite.imports, *(each for test in suite.tests for each in test.needs)]
    imports = _imports(suite.model.imports, _words(body), always)
    return f"{HEADER}{about}\n\n{imports}\n\n{body}"


def _words(text: str) -> set[str]:
    code = re.sub(r'"""[\s\S]*?"""|#.*', "", text)
    return set(re.findall(r"(?<![\w.])[^\W\d]\w*", code))


def _imports(statements: Iterable[str], used: set[str], always: Sequence[str] = ()) -> str:
    """Those that are used: the standard library's, then pytest, the user's, and the engine's."""
    groups: dict[tuple[int, bool, str], list[str]] = {}
    for text in dict.fromkeys([*statements, *always]):
        statement = ast.parse(text).body[0]
        assert isinstance(statement, ast.Import | ast.ImportFrom)
        alias = statement.names[0]
        if text not in always and (alias.asname or alias.name.partition(".")[0]) not in used:
            continue
        start, _, name = text.rpartition("import ")
        module = start.split()[1] if start else alias.name
        package = module.partition(".")[0]
        rank = {"": 3, "pytest": 1}.get(package, 0 if package in sys.stdlib_module_names else 2)
        groups.setdefault((rank, bool(start), module if start else name), []).append(name)
    paragraphs: dict[int, list[str]] = {}
    for (rank, is_from, module), names in sorted(groups.items()):
        line = f"from {module} import {', '.join(sorted(names))}" if is_from else f"import {module}"
        if len(line) > WIDTH and is_from:
            line = filled(f"from {module} import (", sorted(names), ")")
        paragraphs.setdefault(rank, []).append(line)
    return "\n\n".join("\n".join(lines) for lines in paragraphs.values())


def _render(template: str, **context: object) -> str:
    return _environment().get_template(template).render(context, version=VERSION)


@cache
def _environment() -> "jinja2.Environment":
    import jinja2

    folder = resources.cache_folder()
    kept = jinja2.FileSystemBytecodeCache(str(folder)) if os.access(folder, os.W_OK) else None
    environment = jinja2.Environment(
        bytecode_cache=kept,
        loader=jinja2.FileSystemLoader(resources.folder("templates")),
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {"docstring": docstring, "quoted": quoted, "names": _argument_names}
    return environment


def _argument_names(names: tuple[str, ...]) -> str:
    return quoted(names[0]) if len(names) == 1 else f"({', '.join(map(quoted, names))})"
