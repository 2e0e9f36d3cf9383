"""How each operation of a spec is called in Python."""

import re
from dataclasses import dataclass, field
from typing import Any

from gent.analysis.model.algebra import Given
from gent.binding.fragments import Fragment
from gent.language.spec.model import Operation, Sort, Term, Var

_UNFINISHED = re.compile(r"[\w.]+\(\.\.\.\)")


@dataclass(frozen=True, eq=False)
class Spelling:
    """One way to call an operation.

    The styles are `is` (the value is the result), `does` (an argument changes), `gives` (the old
    object is spent) and `either` (`is` if the value is of the receiver's type, else `does`).
    """

    operation: Operation
    parameters: tuple[Var, ...]
    style: str
    code: Fragment
    gives: Fragment | None = None
    returns: tuple[Term, ...] = ()
    raises: tuple[tuple[tuple[str, ...], Term | None], ...] = ()
    refuses: Fragment | None = None
    unchecked: bool = False
    refusals: tuple[tuple[Fragment, Term], ...] = ()  # Each result with its cause.
    atomic: bool = False
    left_out: int = 0  # How many of the last arguments the code leaves to their defaults.
    guessed: bool = False  # Whether it was chosen by a member's name alone.

    @property
    def fragments(self) -> list[Fragment]:
        results = (result for result, _ in self.refusals)
        return [each for each in (self.code, self.gives, self.refuses, *results) if each]


@dataclass(frozen=True)
class Pool:
    """The user's values for a sort, in place of mocks or beside them."""

    code: Fragment
    replaces_mocks: bool
    has_twins: bool = False  # Whether some are equal, though of different types.

    @property
    def is_drawn(self) -> bool:
        """Whether a strategy invents them, so that a class may take some text for a path."""
        return "gent" in self.code.names


@dataclass
class Bindings:
    spellings: dict[Operation, list[Spelling]] = field(default_factory=dict)
    unbound: dict[Operation, str] = field(default_factory=dict)  # With the reason.
    absent: set[Operation] = field(default_factory=set)  # Optional, and the class has not got it.
    objects: list[Sort] = field(default_factory=list)
    members: dict[Sort, dict[Operation, Fragment]] = field(default_factory=dict)
    # The sorts whose `==` is used, each with the operations that it need not look at.
    comparable: dict[Sort, set[Operation]] = field(default_factory=dict)
    concurrent: list[Operation] = field(default_factory=list)  # If any, only these are atomic.
    pools: dict[Sort, Pool] = field(default_factory=dict)
    opaque: list[Sort] = field(default_factory=list)  # Sorts whose values the class makes.
    # For each entry, Python for each exception that its cases name.
    exceptions: dict[Operation, dict[str, str]] = field(default_factory=dict)
    given: Given = field(default_factory=Given)
    integers: list[int] = field(default_factory=list)
    mock_attributes: dict[Operation, tuple[str, bool]] = field(default_factory=dict)  # And called?
    imports: list[str] = field(default_factory=list)
    fixtures: list[str] = field(default_factory=list)
    collaborators: dict[Sort, dict[str, Fragment]] = field(default_factory=dict)
    cleanups: dict[Sort, tuple[str, Fragment]] = field(default_factory=dict)
    variants: list[str] = field(default_factory=list)  # Several classes for one sort.
    # Python for the reference, its dotted name, and the module of the class under test.
    reference: tuple[str, str, str] | None = None
    titles: list[str] = field(default_factory=list)  # What `--impl` named.
    names: set[str] = field(default_factory=set)  # Every name that the user's Python has taken.
    needs_loop: bool = False  # Whether plain methods of the class use the running event loop.
    notes: list[str] = field(default_factory=list)  # What the bindings leave unchecked.
    # Whether each public method is called, for each class or module by its dotted name.
    called: dict[str, dict[str, bool]] = field(default_factory=dict)

    @property
    def all_spellings(self) -> list[Spelling]:
        return [spelling for each in self.spellings.values() for spelling in each]

    @property
    def unfinished(self) -> Spelling | None:
        """A line that still has the `...` which `gent init` left for the class's arguments."""
        return next((e for e in self.all_spellings if _UNFINISHED.fullmatch(e.code.text)), None)

    @property
    def awaits(self) -> bool:
        fragments = [code for spelling in self.all_spellings for code in spelling.fragments]
        fragments += [code for each in self.collaborators.values() for code in each.values()]
        fragments += [code for _, code in self.cleanups.values()]
        return self.needs_loop or any(code.awaits for code in fragments)

    def set_reference_apart(self, impl: str, like: str, home: str) -> None:
        """The last of the classes is not tested, but says what the first must do."""
        self.reference, self.titles = (self.variants.pop(), like, home), [impl]
        self.notes = [e for e in self.notes if f" of {like}," not in e and f" of {like}:" not in e]

    def run_imports(self) -> dict[str, Any]:
        """A new namespace, with the names that the lines import."""
        namespace: dict[str, Any] = {}
        exec("\n".join(self.imports), namespace)  # noqa: S102
        return namespace

    def clean_up(self, sort: Sort | None, made: object, namespace: dict[str, Any]) -> None:
        """Run the sort's `finally` line on an object that compiling has made."""
        if sort and sort in self.cleanups:
            name, code = self.cleanups[sort]
            exec(code.text, namespace | {name: made})  # noqa: S102

    def first(self, operation: Operation) -> Spelling | None:
        return next(iter(self.spellings.get(operation, ())), None)

    def position(self, operation: Operation) -> int | None:
        """The argument that a call is made on, if any of them is an object under test."""
        for at in (operation.changed, operation.receiver):
            if at is not None and operation.arguments[at] in self.objects:
                return at
        return next(
            (at for at, sort in enumerate(operation.arguments) if sort in self.objects), None
        )
