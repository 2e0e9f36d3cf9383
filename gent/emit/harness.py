"""The definitions of gent.runtime, as text that an emitted file can carry."""

import re
from functools import cache
from typing import NamedTuple

from gent.common import resources

# Each module comes after those that it imports.
_MODULES = (
    "elements",
    "terms",
    "cells",
    "tallies",
    "spines",
    "evaluation",
    "likeness",
    "bindings",
    "calls",
    "run",
    "probes",
    "judging",
    "equality",
    "observing",
    "checks",
    "minimising",
    "shrinking",
    "scripts",
    "reproducing",
    "failures",
    "contracts",
    "trace_monitors",
    "trace_runs",
    "trace_shrinking",
    "traces",
    "walks",
    "wrapping",
)
_START = re.compile(r"^(?=[^\s)\]}#])", re.MULTILINE)
_NAME = re.compile(r"^(?:async def|def|class) (\w+)|^(\w+)(?::.*)? = ", re.MULTILINE)


class Harness(NamedTuple):
    imports: dict[str, str]  # By the name that each one binds.
    modules: dict[str, list[str]]

    @property
    def names(self) -> set[str]:
        defined = {defined_name(text) for texts in self.modules.values() for text in texts}
        return {*self.imports, *defined, "suite"}


def defined_name(definition: str) -> str:
    found = _NAME.search(definition)
    return found[1] or found[2] if found else ""


@cache
def harness() -> Harness:
    """The modules are in ruff's layout, so a line that starts at the margin starts a statement."""
    found = Harness({"pytest": "import pytest"}, {})
    for module in _MODULES:
        folder = "engine/model" if module in _MODULES[1:7] else "runtime"
        source = (resources.PACKAGE / folder / f"{module}.py").read_text(encoding="utf-8")
        source = re.sub(r'(?s)\A""".*?"""\n|if TYPE_CHECKING:\n[^\n]*\n', "", source)
        definitions, decorators = found.modules.setdefault(module, []), ""
        for statement in filter(None, map(str.strip, _START.split(source))):
            if statement.startswith("@"):
                decorators += f"{statement}\n"
            elif imported := re.fullmatch(r"((?:from \S+ )?import) \(?([\w\s,]+)\)?", statement):
                for name in re.findall(r"\w+", imported[2]) * (
                    "." not in imported[1] or "collections" in imported[1]
                ):
                    found.imports[name] = f"{imported[1]} {name}"
            else:
                definitions.append(re.sub(r"  # (noqa|type:).*", "", decorators + statement))
                decorators = ""
    return found
