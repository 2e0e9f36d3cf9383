"""A suite before it is written. Every kind of test comes down to this."""

from collections.abc import Sequence
from typing import NamedTuple

from gent.engine import sorts as engine_sorts
from gent.suite.ledger import Ledger

# What every test file and model file names, besides the user's code. They may import the modules.
OWN_MODULES = ("collections", "math", "pathlib", "runpy", "pytest")
OWN_IMPORTS = {name: f"import {name}" for name in OWN_MODULES}
SHARED_NAMES = "gent suite given model sorts load imports make_suite VERSION".split()
# And what those of a spec name too, besides the model's functions.
OWN_NAMES = (
    *SHARED_NAMES,
    *OWN_MODULES,
    *("system", "impl", "hold_to", "System", "SpecSuite", "StateSuite", "Properties", "Variable"),
    *("Code", "Fraction"),
    *engine_sorts.__all__,
)


class Case(NamedTuple):
    id: str
    values: tuple[str, ...]  # Python, one for each parameter.


class Test(NamedTuple):
    name: str
    about: str
    body: str
    parameters: tuple[str, ...] = ()
    cases: tuple[Case, ...] = ()
    needs: tuple[str, ...] = ()  # Imports for the model file, which bring parts of the engine.


class ModelFile(NamedTuple):
    """What the tests stand on. It has `make_suite`, which the test file calls with `parameters`."""

    imports: Sequence[str]  # Those of the engine start with `from .engine`.
    definitions: Sequence[str]  # At the top of the file.
    parameters: Sequence[str]
    sections: Sequence[tuple[str, Sequence[str]]]  # The function's body, each part with a title.


class Suite(NamedTuple):
    about: str
    imports: Sequence[str]  # The user's. A file gets those whose names it uses.
    elements: Sequence[str]  # Definitions that `make_suite` is given.
    states: Sequence[str]  # Functions that the tests' parameters name.
    tests: Sequence[Test]
    model: ModelFile
    ledger: Ledger
    variants: int = 1  # How many classes each test runs on.

    @property
    def size(self) -> int:
        """How many tests pytest will collect."""
        return sum(len(test.cases) or 1 for test in self.tests) * self.variants
