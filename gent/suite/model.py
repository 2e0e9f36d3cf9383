"""The suite model. Every kind of test comes down to this, and one emitter writes it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Case:
    id: str
    values: tuple[str, ...]  # Python, one for each parameter.


@dataclass(frozen=True)
class Test:
    name: str
    about: str
    body: tuple[str, ...]  # Python statements.
    parameters: tuple[str, ...] = ()
    cases: tuple[Case, ...] = ()

    @property
    def count(self) -> int:
        return len(self.cases) or 1


@dataclass(frozen=True)
class Section:
    """Top-level Python definitions. One that no test needs, however indirectly, is left out."""

    title: str
    definitions: tuple[str, ...]


@dataclass(frozen=True)
class Suite:
    about: str
    imports: tuple[str, ...]
    before: tuple[Section, ...]  # What the tests' parameters are made of.
    tests: tuple[Test, ...]
    wrapper: str  # Python for the arguments of `wrap_tests`: what every test runs under.
    after: tuple[Section, ...] = ()
    not_run: dict[str, str] = field(default_factory=dict)  # Why a witnessed goal has no test.
    notes: tuple[str, ...] = ()
    goals: dict[str, str] = field(default_factory=dict)  # The test that covers each goal.
    variants: int = 1  # How many classes each test runs on.
