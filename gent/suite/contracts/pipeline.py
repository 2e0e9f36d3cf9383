"""From a module's name to the text of its suite."""

import importlib.util
from collections.abc import Sequence
from pathlib import Path

from gent.binding.contracts.module import ModuleReader
from gent.binding.contracts.naming import Naming
from gent.binding.guarding import loading
from gent.binding.imports import import_module
from gent.common import depths
from gent.common.errors import error
from gent.common.paths import importable
from gent.engine.printing import filled, quoted
from gent.suite.contracts.checkers import ContractTests
from gent.suite.contracts.units import UnitWriter
from gent.suite.ledger import Ledger
from gent.suite.model import OWN_MODULES, SHARED_NAMES, ModelFile, Suite
from gent.suite.overlap import Callers

_ENGINE = (
    "from .engine.contracts.suites import ContractsSuite",
    "from .engine.sorts import annotated as sorts",
)


def compile_contracts(
    module: str,
    root: Path,
    values: Sequence[str] = (),
    depth: str = "normal",
    seed: int = 0,
    callers: Callers | None = None,
) -> Suite:
    _check_request(module)
    effort, points, _ = depths.BY_NAME[depth]
    naming = Naming([*SHARED_NAMES, "ContractsSuite"], [*OWN_MODULES, "asyncio"])
    with loading(root):
        reader = ModuleReader(import_module(module, module), values, naming, points)
    with importable(root):
        reader.read()
        writer = ContractTests(naming, seed)
        for unit in reader.units:
            writer.add(unit)
    if not reader.has_contracts:
        hint = "gent looks for icontract's `require`, `ensure` and `invariant`."
        if not __debug__:
            hint += " `python -O` turns them off."
        raise error(f"`{module}` has no contracts", hint="\n".join([hint, *reader.gaps]))
    reader.given.check_all_are_used()
    if not reader.units:
        raise error(f"gent can write no test for `{module}`", hint="\n".join(reader.gaps))
    if callers:
        writer.add_overlap([each.unit for each in reader.units], callers, module)
    imports = list(dict.fromkeys(naming.imports.used))
    opening = [
        filled("imports = [", map(quoted, imports), "]", 4),
        f"suite = ContractsSuite(globals(), imports, effort={effort})",
    ]
    if reader.gaps:
        gaps = (ascii(f"not tested: {each}") for each in reader.gaps)
        opening.append(filled("suite.gaps = [", gaps, "]", 4))
    sections = [("", opening)]
    sections += [("", UnitWriter(each, naming.names).statements()) for each in reader.units]
    return Suite(
        f"Tests of {module}. Its contracts are the checks: icontract raises.",
        imports,
        elements=(),
        states=(),
        tests=writer.tests,
        model=ModelFile(_ENGINE, (), (), sections),
        ledger=Ledger(untested=reader.gaps, notes=reader.notes),
    )


def _check_request(module: str) -> None:
    if importlib.util.find_spec("icontract") is None:
        hint = "Install it with `pip install icontract`, or install gent's `contracts` extra."
        raise error("testing contracts needs icontract, which is not installed", hint=hint)
    if not all(map(str.isidentifier, module.split("."))) or module.endswith(".py"):
        hint = "Name it as an import does: `mypkg.module`, not a file's path."
        raise error(f"`{module}` is not the name of a module", hint=hint)
