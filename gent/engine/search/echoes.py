"""Drawing calls that are related to those of a history: the same again, or on the same values.

Most bugs need a few calls that agree on a key or a number, which independent draws seldom give.
"""

from collections.abc import Sequence
from itertools import permutations
from typing import Any, TypeVar

from ..methods import Method
from ..oracles.base import Expected, Prediction
from ..programs import Call
from ..sorts import Booleans, Durations, Elements, Integers, ListOf, Sort
from .churn import Effects
from .marks import MarkingWalker
from .seams import value_at

T = TypeVar("T")
_FORBIDDEN, _REFUSAL = Expected.FORBIDDEN, Expected.REFUSAL


class Echoes:
    """Makes calls on the walker's object, which stays of one sort."""

    def __init__(self, walker: MarkingWalker, effects: Effects) -> None:
        self.walker, self.search, self.draws = walker, walker.search, walker.draws
        self.effects, self.sort = effects, walker.subject.sort
        methods = self.search.methods_of(self.sort)
        self.changes = self._menu([each for each in methods if each.gives_object])
        self.reads = self._menu([each for each in methods if not each.gives_object])
        if self.changes and self.draws.chance(0.5):
            self.changes = [self.draws.pick(self.changes) for _ in range(3 + self.draws.below(4))]
        self.watched: Call | None = None  # A read that is made after nearly every change.
        self._past_changes: list[Call] = []
        self._past_reads: list[Call] = []
        self._values: dict[Sort, list[Any]] = {}

    def remember(self, call: Call) -> None:
        method = call.method
        if self.fits(call) and method.gives_object:
            self._past_changes.append(call)
        elif self.fits(call) and (method.values or self.effects.traces[method]):
            self._past_reads.append(call)
        for at, sort in method.values:
            for each, value in ((sort, call.args[at]), *sort.parts(call.args[at])):
                self._values.setdefault(each, []).append(value)

    def fits(self, step: Any) -> bool:
        """Whether the step is a call that can be made again, on the walker's object alone."""
        return (
            type(step) is Call and step.method.owner is self.sort and len(step.method.objects) == 1
        )

    def again(self, call: Call) -> bool:
        """Make the call on the object as it is now, even if that changes nothing."""
        args = self._placed(call)
        prediction = self._predict(call.method, args)
        return prediction is not None and self.walker.call(call.method, args, prediction)

    def varied(self, call: Call) -> Call:
        """With one of its values drawn again, or moved a little."""
        if not call.method.values:
            return call
        at, sort = self.draws.pick(call.method.values)
        if self.draws.chance(0.3) and not isinstance(sort, Elements):
            value = sort.near(call.args[at], self.draws)
        else:
            value = self._value(sort, 0.3)
        return Call(call.method, (*call.args[:at], value, *call.args[at + 1 :]))

    def change(self) -> bool:
        draws = self.draws
        if self._past_changes and draws.chance(0.025):
            self._go_round(self._past_changes[-draws.pick((2, 2, 3, 4, 6)) :])
            return True
        for _ in range(3 if self.changes else 0):
            method, args = draws.pick(self.changes), None
            if self._past_changes and draws.chance(0.3):
                past = self._recent(self._past_changes)
                if past.method.values:
                    method = past.method
                    args = self._placed(self.varied(past) if draws.chance(0.7) else past)
            for _ in range(3 if method.values else 1):
                args = args or self._arguments(method)
                if args is not None and self._make(method, args):
                    if draws.chance(0.02):
                        self._insist(Call(method, args))
                    elif draws.chance(0.06):
                        self._chain(Call(method, args))
                    return True
                args = None
        return False

    def read(self) -> None:
        for _ in range(3 if self.reads else 0):
            method = self.draws.pick(self.reads)
            if (args := self._arguments(method)) is not None:
                with self.effects.watching(self.walker, method):
                    if self._make(method, args):
                        return

    def read_again(self) -> None:
        if not self._past_reads:
            self.read()
            return
        first, second = self._recent(self._past_reads), self._recent(self._past_reads)
        self.again(first)
        if second[:2] != first[:2]:
            self.again(second)

    def choose_a_read_to_watch(self, is_keen: bool = False) -> None:
        """Best is one that leaves a trace in the object, and that has something to tell."""
        draws = self.draws
        reads = [each for each in self.reads if len(each.objects) == 1]
        reads = [each for each in reads if self.effects.traces[each]] or reads
        if draws.chance(0.8):
            reads = [each for each in reads if _asks_after_a_value(each)] or reads
        if not reads:
            return
        method = min((draws.pick(reads) for _ in range(3 if is_keen else 1)), key=_vagueness)
        self.watched = None
        loyalty, relevance = draws.pick(((0.9, 0.05), (0, 1)))
        for _ in range(5 if is_keen else draws.pick((1, 3, 5))):
            args = [
                self.walker.current if sort.is_object else self._value(sort, loyalty, relevance)
                for sort in method.sorts
            ]
            if prediction := self._predict(method, tuple(args)):
                self.watched = Call(method, tuple(args))
                if prediction.expected is not _REFUSAL and prediction.shown:
                    break
        if self.watched:
            self.again(self.watched)

    def change_under_watch(self, watched: Call) -> None:
        """A change, by preference one that turns the watched answer, and then the read."""
        draws = self.draws
        has_changed = (draws.chance(0.4) and self.turn_the_answer(watched)) or self.change()
        if has_changed and self.walker.subject.sort is self.sort and draws.chance(0.85):
            if not self.again(watched) or draws.chance(0.12):
                self.choose_a_read_to_watch()

    def turn_the_answer(self, read: Call, is_keen: bool = False) -> bool:
        """Make a change after which the read gives something else, if one is soon drawn."""
        at, predict = read.method.objects[0], self.search.oracle.predict

        def answer(state: Any) -> Any:
            return predict(read.method, (*read.args[:at], state, *read.args[at + 1 :])).shown

        if self.walker.subject.sort is not self.sort:
            return False
        now, changes = answer(self.walker.subject.state), self.changes
        if is_keen:  # The plainest changes are the least likely to wipe the trace out.
            changes = sorted(self.search.changes(self.sort), key=lambda e: not e.constructor)
        for _ in range((8 if is_keen else 4) if changes else 0):
            method = changes[int(self.draws.random() ** (1 + 2 * is_keen) * len(changes))]
            if method.result is self.sort and len(method.objects) == 1:
                args: Any = self._arguments(method, sharing=0.8 if is_keen else 0.35)
                prediction = self._predict(method, args)
                if prediction and prediction.state is not None and answer(prediction.state) != now:
                    return self._make(method, args)
        return False

    def _insist(self, call: Call) -> None:
        """The same call again and again, which fills counters and leaves stale entries."""
        if self.fits(call) and call.method.result is self.sort:
            for _ in range(self.draws.pick((2, 4, 9, 17, 40))):
                if not self.again(call):
                    return

    def _chain(self, call: Call) -> None:
        """Of two values of one sort, each call hands one on to the next, which adds a new one."""
        pairs = _alike_places(call.method)
        if not pairs or not self.fits(call):
            return
        giving, taking = self.draws.pick(pairs)
        sort, start = call.method.sorts[giving], call.args[taking]
        for _ in range(self.draws.pick((1, 2, 4, 7))):
            args = list(call.args)
            args[taking], args[giving] = args[giving], self._value(sort, 0)
            if type(sort) is Elements and not sort.count:
                args[giving] = max(self._values.get(sort, [0])) + 1
            if not self.again(Call(call.method, tuple(args))):
                break
            call = Call(call.method, tuple(args))
            self.remember(call)
        self._read_across(sort, start, call.args[giving])

    def _read_across(self, sort: Sort, start: Any, end: Any) -> None:
        """Ask after the two ends of a chain, both ways round."""
        for method in dict.fromkeys(self.reads):
            for one, other in _alike_places(method)[:2]:
                if method.sorts[one] is sort and (drawn := self._arguments(method)):
                    args = list(drawn)
                    args[one], args[other] = start, end
                    self._make(method, tuple(args))

    def _go_round(self, calls: Sequence[Call]) -> None:
        draws, is_varied = self.draws, self.draws.chance(0.5)
        for _ in range(draws.pick((1, 2, 5, 9))):
            accepted = 0
            for call in calls:
                if is_varied and (call.method.is_wait or draws.chance(0.5)):
                    call = self.varied(call)
                accepted += self.again(call)
            if not accepted:
                return

    def _make(self, method: Method, args: tuple[Any, ...]) -> bool:
        """Whether the call was made. Little goes on common refusals, or on changing nothing."""
        walker, draws, prediction = self.walker, self.draws, self._predict(method, args)
        if prediction is None:
            return False
        if prediction.expected is _REFUSAL:
            refusals = walker.marks.refusals
            refusals[method, prediction.case] += 1
            if not draws.chance(0.03 + 18 / (30 + refusals[method, prediction.case])):
                return False
        elif prediction.state == walker.subject.state and not draws.chance(0.25):
            return False
        if walker.call(method, args, prediction):
            self.remember(Call(method, args))
            values = self._values.get(self.search.oracle.result_of(method))  # type: ignore[arg-type]
            if values and method.gives_object and type(prediction.shown) in (int, str, bytes):
                values.append(prediction.shown)  # It may name what the call has made.
        return True

    def _predict(self, method: Method, args: tuple[Any, ...]) -> Prediction | None:
        """None if the call is not to be made."""
        walker, search = self.walker, self.search
        search.overhead += 3
        if walker.subject.sort is not self.sort or method in search.session.banned:
            return None
        prediction = walker.run.predict(method, args)
        if prediction.expected is _FORBIDDEN and not prediction.questions:
            return None
        if prediction.state is not None and walker.is_too_large(method, prediction.state):
            return None
        return prediction

    def _arguments(self, method: Method, sharing: float = 0.35) -> tuple[Any, ...] | None:
        """`sharing` is how often they are those of the watched read."""
        walker, draws, watched = self.walker, self.draws, self.watched
        if len(method.objects) != 1:
            return walker.arguments(method.sorts, method.receiver)
        args = [walker.current if each.is_object else self._value(each) for each in method.sorts]
        if watched and method.values and draws.chance(sharing):
            for place, sort in watched.method.values:
                if places := [at for at, each in method.values if each is sort]:
                    at = places[0] if draws.chance(0.7) else draws.pick(places)
                    args[at] = watched.args[place]
        return tuple(args)

    def _value(self, sort: Sort, loyalty: float = 0.6, relevance: float = 0.15) -> Any:
        """The shares are for values of recent calls, and for those that the oracle names."""
        draws, share = self.draws, self.draws.random()
        if type(sort) is Durations:
            loyalty, relevance = 0.15, 0.65
        if self.walker.seam and draws.chance(0.25):
            if (value := value_at(self.walker.seam, sort, draws)) is not None:
                return value
        if share < loyalty and (values := self._values.get(sort)):
            value = self._recent(values)
            return value if draws.chance(0.7) else sort.near(value, draws)
        if share > 1 - relevance:
            if relevant := self.search.oracle.relevant(self.walker.subject.state).get(sort):
                return draws.pick(relevant)
        if sort.is_restricted and sort.listed and draws.chance(0.5):
            return draws.pick(sort.listed)
        if type(sort) is Integers and draws.chance(0.1):
            return draws.pick((draws.below(20), draws.below(100), draws.below(1000), 100))
        return draws.value(sort)

    def _placed(self, call: Call) -> tuple[Any, ...]:
        at = call.method.objects[0]
        return (*call.args[:at], self.walker.current, *call.args[at + 1 :])

    def _recent(self, items: Sequence[T]) -> T:
        return items[-1 - int(self.draws.random() ** 2 * len(items))]

    def _menu(self, methods: Sequence[Method]) -> list[Method]:
        """Each method, as often as it is to be drawn. Effort goes where the class's code is."""
        menu: list[Method] = []
        for method in (each for each in methods if not each.is_wait):
            spellings = self.search.system.spellings[method.operation]
            share = self.walker.marks.share_of_code(method)
            weight = (share + 1) ** 0.7
            if method is not spellings[0]:  # It counts for little, unless it has code of its own.
                weight = max(share**0.7 / 2, 0.5 / len(spellings))
            if len(method.objects) > 1:
                weight *= 0.6
            if self.effects.traces[method]:
                weight = 3 * weight + 3
            menu += [method] * int(weight + self.draws.random())
        waits = [each for each in methods if each.is_wait]
        return menu + waits * (1 + len(menu) // 4) or list(methods)


def _alike_places(method: Method) -> list[tuple[int, int]]:
    """The pairs of its arguments that are values of one sort."""
    return [(a, b) for (a, one), (b, other) in permutations(method.values, 2) if one is other]


def _asks_after_a_value(read: Method) -> bool:
    return bool(read.values) and not any(isinstance(sort, ListOf) for _, sort in read.values)


def _vagueness(read: Method) -> tuple[bool, int]:
    """A truth value says least of what is held, and each argument narrows what a read asks."""
    return isinstance(read.result, Booleans), len(read.values)
