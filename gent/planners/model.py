"""The suite model. Every kind of test comes down to this, and one emitter writes it."""

from collections.abc import Mapping
from typing import NamedTuple


class Case(NamedTuple):
    id: str
    values: tuple[str, ...]  # Python, one for each parameter.


class Test(NamedTuple):
    name: str
    about: str
    body: tuple[str, ...]  # Python statements.
    parameters: tuple[str, ...] = ()
    cases: tuple[Case, ...] = ()


class Section(NamedTuple):
    """Top-level Python definitions. One that no test needs, however indirectly, is left out."""

    title: str
    definitions: tuple[str, ...]


class Suite(NamedTuple):
    about: str
    imports: tuple[str, ...]
    before: tuple[Section, ...]  # What the tests' parameters are made of.
    tests: tuple[Test, ...]
    wrapper: str  # Python for the arguments of `wrap_tests`: what every test runs under.
    after: tuple[Section, ...] = ()
    not_run: Mapping[str, str] = {}  # Why a witnessed goal has no test.
    notes: tuple[str, ...] = ()
    goals: Mapping[str, str] = {}  # The test that covers each goal.
    variants: int = 1  # How many classes each test runs on.

    @property
    def size(self) -> int:
        """How many tests pytest will collect."""
        return sum(len(test.cases) or 1 for test in self.tests) * self.variants
