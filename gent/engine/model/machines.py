"""The model of a state spec: a state is its variables' values, and an entry is one function."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial
from itertools import count, pairwise
from math import floor
from operator import itemgetter
from typing import Any, NamedTuple

from ..sorts.rounding import Rounded
from .evaluation import Model, Signature
from .terms import Open, Undefined
from .values import leaves

_FEW_BETWEEN = 12  # This will do where the result shows which value it was.
_MOST_BETWEEN = 300  # A chosen integer is tried at every value between bounds this far apart.


class Record(tuple[Any, ...]):
    """A state: its sort's name, then each variable's value. Equal values are one state."""

    _hash: int | None = None

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = tuple.__hash__(self)
        return self._hash


class Inexact(Record):
    """A state that holds reals which floats would round. Which ones is a part of the state."""

    marks: list[bool]
    __hash__ = Record.__hash__

    def __eq__(self, other: Any) -> bool:
        return type(other) is Inexact and self.marks == other.marks and tuple.__eq__(self, other)

    def __ne__(self, other: Any) -> bool:
        return not self == other


class Gap(NamedTuple):
    """The differences between the two sides of one of an entry's comparisons."""

    sorts: Sequence[str]  # Of the entry's arguments.
    places: Sequence[int]  # The arguments that it reads, besides the object.
    is_timed: bool  # Whether it reads `now`.
    values: Callable[..., Sequence[Any]]


class Outcome(NamedTuple):
    """One thing that a call may do."""

    case: int
    state: Record | None  # None after a creator that raises.
    result: Any = None  # None where the case has no `returns`.
    choices: tuple[Any, ...] = ()
    raises: str = ""
    blocks: bool = False


class Origin(NamedTuple):
    """The last call of the shortest history known to lead to a state."""

    entry: str
    args: tuple[Any, ...]
    outcome: Outcome
    calls: int


# An entry's function takes the call's arguments, and by keyword the values that are `offered`
# for its choices, by sort. It gives None where `requires` forbids the call, and no outcome where
# no case holds. It raises Undefined where a term of the spec is.
Entry = Callable[..., Sequence[Outcome] | None]
Function = Callable[..., Any]


class Machine:
    def __init__(self, model: Model, sort: str) -> None:
        self.model, self.sort = model, sort
        self.variables: list[str] = []
        self.entries: dict[str, Entry] = {}
        self.origins: dict[Record, Origin] | None = None  # Kept only if a dict is put here.
        self.now = 0  # Its place in a state, if the spec uses it.
        self.sized: Sequence[int] = ()  # The places of the variables that have a length.
        self.rounds = False  # Whether floats may round what it computes.
        self.holds: dict[
            str, Any
        ] = {}  # For each sort, where a state has such values: see `leaves`.
        self.gaps: list[Gap] = []
        self.loops: dict[str, Sequence[int]] = {}  # For each entry, how deep each of its loops is.
        # For each entry, the same of its result for what it chooses from a sort without end;
        # and the cases that choose so without showing it, each with the sorts of those choices.
        self.shown: dict[str, dict[str, Any]] = {}
        self.unshown: dict[str, dict[int, Sequence[str]]] = {}
        self.shown_later: set[str] = set()  # Those of the latter whose choices are only compared.
        # Where a result is computed from a choice: its sort, and the choice from result and call.
        self.recovery: dict[str, list[tuple[str, Function]]] = {}
        model.machines[sort] = self

    def variable(self, signature: str) -> Function:
        """The variables must be declared in the order that a state has them."""
        self.variables.append(signature.partition(":")[0])
        return self.let(signature)(itemgetter(len(self.variables)))

    def let(self, signature: str) -> Callable[[Function], Function]:
        return partial(self._declare, signature, domain=None, constructor=False)

    def remembered(self, function: Function) -> Function:
        """For a `let` with a loop and no parameter: its value in the latest state is kept."""
        latest: list[Any] = [None, None]

        def value(state: Record) -> Any:
            if latest[0] is not state or self.rounds:  # Rounding may go another way each time.
                latest[:] = state, function(state)
            return latest[1]

        return value

    def entry(self, signature: str, constructor: bool) -> Callable[[Entry], Function]:
        return partial(self._add_entry, signature, constructor)

    def _add_entry(self, signature: str, constructor: bool, function: Entry) -> Function:
        """Gives the entry as an axiom sees it: the new state, or else the result."""
        name = signature.partition(":")[0]
        self.entries[name] = function

        def value(*args: Any) -> Any:
            outcomes = self.outcomes(name, args) or ()
            if constructor:
                values = [each.state for each in outcomes if each.state]
            else:
                values = [each.result for each in outcomes if not (each.raises or each.blocks)]
            if not values:
                raise Undefined(name, args)
            if values[0] is None or any(each != values[0] for each in values[1:]):
                raise Open(name, args)
            return values[0]

        return self._declare(signature, value, lambda *args: bool(function(*args)), constructor)

    def gap(self, entry: str, places: Sequence[int], is_timed: bool, values: Function) -> None:
        self.gaps.append(Gap(self.model.signatures[entry].arguments, places, is_timed, values))

    def after(self, state: Record, seconds: Any) -> Record:
        at = self.now
        if not at:
            return state
        return self.marked(Record((*state[:at], state[at] + seconds, *state[at + 1 :])))

    def marked(self, state: Record) -> Record:
        reals = leaves(state, self.holds.get("real")) if self.rounds else ()
        marks = [type(each) is Rounded for each in reals]  # An ABC makes `isinstance` slow.
        if not any(marks):
            return state
        inexact = Inexact(state)
        inexact.marks = marks
        return inexact

    def is_sample(self, entry: str, args: tuple[Any, ...], outcome: Outcome) -> bool:
        """Whether the outcome stands for more choices than can be tried, which no result shows."""
        sorts = self.unshown.get(entry, {}).get(outcome.case)
        if not sorts or set(sorts) != {"int"}:
            return bool(sorts)
        outcomes = self.entries[entry](*args, offered={"int": (-(10**30), 10**30)}) or ()
        chosen = [each for one in outcomes for each in one.choices if type(each) is int]
        return max(chosen) - min(chosen) > _MOST_BETWEEN - 2

    def outcomes(self, name: str, args: tuple[Any, ...]) -> Sequence[Outcome] | None:
        outcomes = self.entries[name](*args)
        if outcomes and (origins := self.origins) is not None:
            before = [origins[each].calls for each in args if each in origins]
            for outcome in outcomes:
                origin = Origin(name, args, outcome, 1 + sum(before))
                if outcome.state and origin.calls < origins.setdefault(outcome.state, origin).calls:
                    origins[outcome.state] = origin
        return outcomes

    def _declare(self, signature: str, value: Function, domain: Any, constructor: bool) -> Function:
        name, *arguments, _, result = signature.replace(":", "").split()
        declared = Signature(name, arguments, result, value, domain, constructor, value)
        self.model.signatures[name] = declared
        return value


def options(kind: str, known: Iterable[Any], offered: Iterable[Any], is_shown: bool) -> list[Any]:
    """What to try for `choose X: Sort`, where the sort has no end.

    `known` holds the values that X is compared with. With one value of each stretch between and
    beyond them, some option fits a condition that only compares X, if any value does.
    """
    values = sorted(set(known))
    if kind == "int":
        values = [floor(each) for each in values] or [0]
        low, high = min(values) - 1, max(values) + 1
        values = [each + step for each in values for step in (0, -1, 1)]
        reach = _FEW_BETWEEN if is_shown else _MOST_BETWEEN
        values += range(low, high + 1) if high - low <= reach else [0, 1]
        values.sort(key=lambda each: (abs(each), each < 0))
    elif kind == "real":
        values = [Fraction(each) for each in values or [0]]
        values += [values[0] - 1, values[-1] + 1, *((a + b) / 2 for a, b in pairwise(values))]
    else:
        spellings: dict[str, Any] = {"str": "x{}".format, "bytes": b"x%d".__mod__}
        taken = set(values)
        fresh = next(each for each in map(spellings.get(kind, int), count()) if each not in taken)
        values += [fresh, *(each + fresh for each in values if kind in spellings)]
    return list(dict.fromkeys([*offered, *values]))
