"""The oracle of code with contracts. icontract does the checking, and this says what it means.

A call is meaningless if its own precondition turns it away. A meaningful call may return, or
raise what it declares or raises on purpose. Whatever else it raises is a violation.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from traceback import walk_tb
from typing import Any, NamedTuple

from ..contracts import blame
from ..contracts.holdings import SIZED, bulk, holdings
from ..contracts.routines import Routine, Unit
from ..methods import Method
from ..programs import Satisfies
from ..sorts import Sort
from ..sorts.annotated import Floats, Ints, Texts
from .base import REFUSED, Expected, Oracle, Prediction, Violation, describe

_ROOM_TO_GROW = 10_000
_WORK_OF_A_CALL = 4  # Contracts make a call cost about as much as five of a spec's.


class Meaningless(Exception):
    """The call was not made, or ended by asking the program to exit."""


@dataclass
class Tally:
    """How the calls of one routine went."""

    returned: int = 0
    meaningless: int = 0
    answers: Counter[str] = field(default_factory=Counter)  # What it raised, as it may.
    undeclared: Counter[str] = field(default_factory=Counter)  # Those that it only raises itself.
    precondition_errors: dict[str, str] = field(default_factory=dict)  # An input for each kind.
    signals: str = ""  # What it raised on a Decimal that is not finite.
    too_costly: int = 0
    stopped: str = ""  # What it would have done beyond the wall.
    ran_out_of_time: bool = False


class Holding(NamedTuple):
    """An object's state. No contract can be foretold from it, so it only guides the search."""

    values: tuple[Any, ...]
    room: int  # The bulk past which more calls might fill the memory, as doubling soon does.
    is_full: bool


class ContractOracle(Oracle):
    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.routines: dict[Method, Routine] = {}
        self.tallies: defaultdict[Routine, Tally] = defaultdict(Tally)
        self.arguments: Sequence[Any] = ()  # Those of the call in progress.
        self.scalars = [each for each in unit.sorts if type(each) in (Ints, Floats, Texts)]

    def guard(self, routine: Routine, function: Callable[..., Any]) -> Callable[..., Any]:
        """The function, called only if the routine's precondition holds."""

        def guarded(*arguments: Any) -> Any:
            self.effort += _WORK_OF_A_CALL
            self.arguments = arguments
            if not self.accepts(routine, arguments):
                raise Meaningless
            try:
                return function(*arguments)
            except SystemExit:
                self.tallies[routine].answers["SystemExit"] += 1
                raise Meaningless from None

        return guarded

    def accepts(self, routine: Routine, arguments: Sequence[Any]) -> bool:
        tally = self.tallies[routine]
        try:
            if routine.accepts(arguments):
                return True
        except (NameError, ImportError):
            return True  # icontract will raise it too, and that is a failure.
        except Exception as error:
            shown = ", ".join(map(describe, arguments))[:80]
            tally.precondition_errors.setdefault(type(error).__name__, shown)
        tally.meaningless += 1
        return False

    def predict(self, method: Method, values: tuple[Any, ...]) -> Prediction:
        prediction = Judgement(self, self.routines[method], method, values)
        if method.objects or method.gives_object:
            parts = zip(method.sorts, values, strict=True)
            is_full = any(values[at].is_full for at in method.objects)
            if is_full or not self.unit.can_afford(prediction.routine.parameters, parts):
                prediction.expected = Expected.FORBIDDEN
        return prediction

    def same_as(self, state: Any) -> Any:
        return None

    def relevant(self, state: Any) -> Mapping[Sort, Sequence[Any]]:
        return self.by_sort(state.values)

    def by_sort(self, values: Sequence[Any]) -> dict[Sort, list[Any]]:
        """The numbers and text among these values, as arguments."""
        found: dict[Sort, list[Any]] = {}
        for sort in self.scalars:
            if isinstance(sort, Floats):
                found[sort] = [sort.of(each) for each in values if type(each) is float]
            else:
                kind = sort.kind if isinstance(sort, Texts) else int
                found[sort] = [each for each in values if type(each) is kind]
        return found


class Judgement(Prediction):
    """Nothing is known before the call, so this only judges it afterwards."""

    expected = Expected.EITHER
    is_open = True

    def __init__(
        self,
        oracle: ContractOracle,
        routine: Routine,
        method: Method | None = None,
        values: Sequence[Any] = (),
    ) -> None:
        self.oracle, self.routine, self.method, self.values = oracle, routine, method, values
        self.tally = oracle.tallies[routine]

    def returned(self, result: Any) -> Any:
        if result is None and self.routine.gives_value:
            words = "gave None, though it is annotated to return a value"
            raise Violation(words, Satisfies("result is not None"))
        self.tally.returned += 1
        method = self.method
        if method is None or not method.gives_object:
            return None
        if method.style == "is" and type(result) is not self.oracle.unit.kind:
            return REFUSED
        at = method.receiver
        found = holdings(result if method.style == "is" else self.oracle.arguments[at or 0])
        size = bulk(found)
        room = 4 * size + _ROOM_TO_GROW if at is None else self.values[at].room
        return Holding(plain_values(found), room, size > room)

    def raised(self, error: Exception) -> Any:
        routine, tally, name = self.routine, self.tally, type(error).__name__
        if isinstance(error, Meaningless):
            return REFUSED
        held = holdings(tuple(self.oracle.arguments))[1:]
        if blame.is_exhaustion(error, held):
            tally.too_costly += 1
        elif blame.is_decimal_signal(error, held):
            tally.answers[name] += 1
            tally.signals = name
        elif broken := blame.broken_contract(error):
            if not (routine.only_stores and broken.is_invariant):
                raise _violation(broken.happened, broken.lines, error)
            tally.meaningless += 1
        elif isinstance(error, routine.raises):
            tally.answers[name] += 1
        elif blame.is_deliberate(error, routine):
            tally.answers[name] += 1
            tally.undeclared[name] += 1
        else:
            raise _violation(f"raised {describe(error)}", [], error)
        return REFUSED


def _violation(happened: str, lines: list[str], error: Exception) -> Violation:
    """Two are the same failure if they break one contract, or are raised at one line."""
    violation = Violation(happened, because=lines)
    frame, line = list(walk_tb(error.__traceback__))[-1]
    violation.origin = lines[0] if lines else (type(error), frame.f_code, line)
    return violation


def plain_values(found: Sequence[Any]) -> tuple[Any, ...]:
    """The lengths, numbers and short texts. A longer one may be a time or an address."""
    lengths = [len(each) for each in found if type(each) in SIZED]
    return (*lengths[:4], *filter(_is_short, found))


def _is_short(value: Any) -> bool:
    if type(value) in (int, float):
        return bool(abs(value) < 10**7)
    return type(value) in (str, bytes) and len(value) < 22
