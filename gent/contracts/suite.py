"""The suite for one module's contracts."""

import importlib.util
import io
import random
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from gent.binding.imports import import_module
from gent.common.errors import counted, error, nearest
from gent.common.paths import importable
from gent.contracts.catalogue import EFFORTS, ModuleCatalogue
from gent.contracts.routines import classes_of, functions_of
from gent.contracts.writer import Count, TestWriter
from gent.planners.model import Section, Suite
from gent.runtime.contracts import cpu_limit


@dataclass(frozen=True)
class ContractsSuite:
    suite: Suite
    summary: tuple[str, ...]
    counts: tuple[Count, ...] = ()


def contracts_suite(
    module: str, root: Path, values: Sequence[str] = (), depth: str = "normal", seed: int = 0
) -> ContractsSuite:
    _check_request(module)
    with importable(root):
        imported = import_module(module, module)
        functions = list(functions_of(imported))
        if not functions and not any(classes_of(imported)):
            hint = "gent looks for icontract's `require`, `ensure` and `invariant`."
            hint += "" if __debug__ else " `python -O` turns them off."
            raise error(f"`{module}` has no contracts", hint=hint)
        with _steady(seed), cpu_limit(0):
            catalogue = ModuleCatalogue(imported, values, EFFORTS[depth], seed)
            writer = TestWriter(catalogue)
            for function in functions:
                writer.add_function(function)
            for kind in catalogue.classes:
                writer.add_class(kind)
    for given in catalogue.given:
        if given not in catalogue.used:
            message = f"no argument in `{module}` takes the values of `--value {given.written}`"
            raise error(message, hint=nearest(given.target, catalogue.targets))
    if not writer.tests:
        raise error(f"gent can write no test for `{module}`", hint="\n".join(writer.gaps))
    gaps = [textwrap.shorten(f"Not tested: {each}", 300) for each in writer.gaps]
    speller = catalogue.speller
    suite = Suite(
        " ".join([f"Tests of {module}. Its contracts are the checks: icontract raises.", *gaps]),
        tuple(dict.fromkeys(speller.imports.used)),
        (Section("Objects in later states.", tuple(speller.definitions)),),
        tuple(writer.tests),
        "judged_by_contracts, pytest.skip",
    )
    return ContractsSuite(suite, tuple(_summary(writer)), tuple(writer.counts))


def _check_request(module: str) -> None:
    if importlib.util.find_spec("icontract") is None:
        hint = "Install it with `pip install icontract`, or install gent's `contracts` extra."
        raise error("testing contracts needs icontract, which is not installed", hint=hint)
    if not all(map(str.isidentifier, module.split("."))) or module.endswith(".py"):
        hint = "Name it as an import does: `mypkg.module`, not a file's path."
        raise error(f"`{module}` is not the name of a module", hint=hint)


@contextmanager
def _steady(seed: int) -> Iterator[None]:
    """The user's methods print nothing, and draw the same random numbers on every run."""
    state = random.getstate()
    random.seed(seed)
    try:
        with redirect_stdout(io.StringIO()):
            yield
    finally:
        random.setstate(state)


def _summary(writer: TestWriter) -> Iterator[str]:
    counts = writer.counts
    meaningful = counted(sum(each.tally.meaningful for each in counts), "meaningful input")
    yield f"{meaningful}, {sum(each.tally.meaningless for each in counts)} meaningless"
    width = max(len(each.title) for each in counts)
    for title, tally, alone in counts:
        yield (
            f"  {title:{width}} {tally.meaningful:5} meaningful {tally.meaningless:5} meaningless"
            f"  (fixed values alone: {alone.meaningful} and {alone.meaningless})"
        )
    yield from (f"not tested: {each}" for each in writer.gaps)
    yield from (f"note: {each}" for each in writer.notes)
