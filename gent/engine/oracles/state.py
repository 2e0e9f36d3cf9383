"""The oracle of a spec that has entries or iterables, whose objects may be in several states."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any, cast

from ..methods import Method, System
from ..model import Machine, Model, Open, Record, attempt, leaves, order_key, real
from ..model.terms import Term, Undefined
from ..programs import Step
from ..sorts import Failing, Sort
from ..sorts.rounding import Rounded, every_way
from .base import Prediction
from .cases import Cases, Entry, Offering, Unsaid
from .choices import Informed, term_of
from .iterables import Interrupted
from .possible import LOST, MOST_POSSIBLE, AnyOf, Possible, possibilities, possible
from .predictions import FORBIDDEN, Refused
from .spec import SpecOracle
from .turning import Relevant
from .unseen import Offers, Rejudged, Unseen

if TYPE_CHECKING:
    from ..search.walker import Walker

_LARGE = 100  # What is worked out for a larger state is not kept, since each is a copy.
_PAIRED = 24  # The largest state for which turns are sought in loops within loops.
_MOST_ITEMS = 2_000_000  # That the loops of one call may go through.
_MOST_RELEVANT = 5000
_UNSHOWN = "not fully checked: `{}`, since no result shows which of endless choices the class made"


class StateOracle(SpecOracle):
    def __init__(self, model: Model, same: Any, system: System, sorts: Mapping[str, Sort]) -> None:
        super().__init__(model, same, system, sorts)
        self.entries: dict[str, Entry] = {}
        # For objects that can be iterated: the items' sort, the items, and whether in order.
        self.iterated: dict[Sort, tuple[Sort, Callable[..., Any], bool]] = {}
        self.standing_for_items: dict[Method, list[int]] = {}  # Where a method takes such objects.
        self._turns: dict[Record, Relevant] = {}
        self._notes: dict[str, None] = {}
        if any(isinstance(each, Rounded) for each in getattr(sorts.get("real"), "listed", ())):
            for machine in model.machines.values():
                machine.rounds = True

    def _forget(self) -> None:
        super()._forget()
        self._turns.clear()

    def predict(self, method: Method, values: tuple[Any, ...]) -> Prediction:
        if values and isinstance(values[0], Record) and (self.size(values[0]) or 0) > _LARGE:
            return self._work_out(method, values)
        return SpecOracle.predict(self, method, values)

    def _work_out(self, method: Method, values: tuple[Any, ...]) -> Prediction:
        for at in method.restricted:
            if not method.sorts[at].allows(values[at]):
                return FORBIDDEN
        entry, kinds = self.entries.get(method.operation), set(map(type, values))
        if Unseen in kinds or (entry and entry.unseen):
            return self._with_unseen_choices(method, values)
        if Possible in kinds:
            return self._in_each_state(method, values)
        for at in self.standing_for_items.get(method, ()):
            if type(values[at]) is not tuple:
                return self._on_items_of(method, values, at)
        if method.failing:
            return self._interrupted(method, values, method.failing[0])
        return self._on_lists(method, values)

    def _on_lists(self, method: Method, values: tuple[Any, ...]) -> Prediction:
        if method.operation in self.entries:
            if Informed in map(type, values):
                values = tuple(map(term_of, values))
            return self._of_entry(method, values, {})
        return SpecOracle._work_out(self, method, values)

    def _in_each_state(self, method: Method, values: tuple[Any, ...]) -> Prediction:
        """The same object in two places is in the same state in both."""
        several = list({id(each): each for each in values if type(each) is Possible}.values())
        ways = []
        for states in product(*(each.states for each in several)):
            chosen = dict(zip(map(id, several), states, strict=True))
            each = tuple([chosen.get(id(value), value) for value in values])
            ways.append((self._receiver(method, each), self.predict(method, each)))
            self._work += 1
            if len(ways) > MOST_POSSIBLE:
                return FORBIDDEN
        return AnyOf(method, ways) if ways else FORBIDDEN

    def _on_items_of(self, method: Method, values: tuple[Any, ...], at: int) -> Prediction:
        _, read, in_order = self.iterated[method.sorts[at]]
        self.model.believe({})
        if (items := attempt(read, term_of(values[at]))) is None:
            return FORBIDDEN
        items = tuple(items if in_order else sorted(items, key=order_key))
        forwards = self._work_out(method, (*values[:at], items, *values[at + 1 :]))
        if not in_order and len(items) > 1:  # The call is made only if their order is no matter.
            backwards = self._work_out(method, (*values[:at], items[::-1], *values[at + 1 :]))
            if any(getattr(forwards, e) != getattr(backwards, e) for e in ("state", "shown")):
                return FORBIDDEN
        return forwards

    def _interrupted(self, method: Method, values: tuple[Any, ...], at: int) -> Prediction:
        def given(items: tuple[Any, ...]) -> Prediction:
            return self._on_lists(method, (*values[:at], items, *values[at + 1 :]))

        clauses, sort = self.clauses[method], cast(Failing, method.sorts[at])
        before = None if method.style == "is" else self._receiver(method, values)
        return Interrupted(sort, values[at], given, before, clauses.atomic, self.quotes(method))

    def _with_unseen_choices(self, method: Method, values: tuple[Any, ...]) -> Prediction:
        entry = self.entries.get(method.operation)
        if entry is None or method.objects not in ([], [0]) or method.failing:
            return FORBIDDEN
        sorts = {name: sort for each in self.entries.values() for name, sort in each.unseen.items()}
        return Rejudged(self._of_entry, sorts, method, entry.result, values)

    def _among_offers(self, entry: Entry, offers: Offers, values: Any, outcomes: Any) -> Any:
        """The outcomes that stand for all, if both strangers fit a choice that later calls show."""
        chosen = {value for each in outcomes for value in each.choices}
        if not all(set(offers[name][:2]) <= chosen for name in entry.unseen):
            return None
        machine = self.model.machines[outcomes[0].state[0]]
        kept = {0, 1, -1, *(value for name in entry.unseen for value in offers[name])}
        for name in entry.unseen if values and isinstance(values[0], Record) else ():
            kept.update(leaves(values[0], machine.holds.get(name)))
        is_one_choice = len(outcomes[0].choices) == 1
        return [each for each in outcomes if not is_one_choice or each.choices[0] in kept]

    def _of_entry(
        self, method: Method, values: tuple[Any, ...], offers: Offers, shown: Offers | None = None
    ) -> Prediction:
        """`offers` are for its choices, and so are the values that its result has `shown`."""
        entry, clauses = self.entries[method.operation], self.clauses[method]
        outcomes, machine = entry.outcomes, entry.machine
        if offers or shown:
            offered = dict(offers)
            for name, seen in (shown or {}).items():
                offered[name] = [*offers.get(name, ()), *seen]
            outcomes = partial(outcomes, offered=offered)
        if values and isinstance(values[0], Record):
            size = self.size(values[0]) or 0
            if size > _PAIRED:
                depths = machine.loops.get(method.operation, ())
                if sum(size**depth for depth in depths) > _MOST_ITEMS:
                    return FORBIDDEN
            self._work += (8 if machine.rounds else 1) + size // 50
        try:
            ways = self._ways(machine, outcomes, values)
        except Undefined:
            return Unsaid(clauses)
        except Open:
            return FORBIDDEN
        predictions: list[Prediction] = []
        for each in ways:
            if each is None or (not each and clauses.unchecked):
                return FORBIDDEN
            self._work += 1 + len(each)
            if not each:
                predictions.append(Refused(clauses, values))
                continue
            few = self._among_offers(entry, offers, values, each) if entry.unseen else None
            note = None
            is_unshown = not few and method.operation in machine.unshown
            if is_unshown and machine.is_sample(method.operation, values, each[0]):
                note = partial(self._notes.setdefault, _UNSHOWN.format(method.operation))
            predictions.append(Cases(method, clauses, entry, values, few or each, note))
        found = predictions[0]
        if len(predictions) > 1:
            found = AnyOf(method, [(self._receiver(method, values), each) for each in predictions])
        if (entry.shown or entry.recovery) and shown is None:
            return Offering(found, entry, values, partial(self._of_entry, method, values, offers))
        return found

    def _ways(self, machine: Machine, outcomes: Any, values: Any) -> list[Any]:
        """What the entry's function gives, for each way that rounding could take it."""
        self.model.believe({})
        if not machine.rounds:
            return [outcomes(*values)]
        ways = every_way(attempt, outcomes, *values)
        if ways is None:
            raise Open
        if ways[0] is None:  # Only what is undefined without rounding is the spec's fault.
            outcomes(*values)
        marked = [
            way and [each._replace(state=each.state and machine.marked(each.state)) for each in way]
            for way in ways
        ]
        return [way for at, way in enumerate(marked) if way not in marked[:at]]

    def take_notes(self) -> list[str]:
        notes = list(self._notes)
        self._notes.clear()
        return notes

    def machine_of(self, operation: str) -> Machine:
        signature = self.model.signatures[operation]
        sort = signature.result if signature.constructor else signature.arguments[0]
        machine: Machine = self.model.machines[sort]
        return machine

    def _receiver(self, method: Method, values: Sequence[Any]) -> Any:
        return None if method.receiver is None else values[method.receiver]

    def waited(self, state: Any, seconds: Fraction) -> Any:
        if state is LOST or type(state) is Unseen:
            return LOST
        later = []
        for each in possibilities(state):
            if isinstance(record := term_of(each), Record):
                machine, exact = self.model.machines[record[0]], real(*seconds.as_integer_ratio())
                machine.rounds |= isinstance(exact, Rounded)
                each = machine.after(record, exact)
            later.append(each)
        return possible(later)

    def same_as(self, state: Any) -> Any:
        return (
            state
            if isinstance(term_of(state), Record | Possible | Unseen)
            else super().same_as(state)
        )

    def size(self, state: Any) -> int | None:  # type: ignore[override]
        if type(state) is not Record:
            state = _first(state)
            if not isinstance(state, Record):
                return 0 if state is None else SpecOracle.size(self, state)
        size = None
        for at in self.model.machines[state[0]].sized:
            if size is None or len(state[at]) > size:
                size = len(state[at])
        return size

    def is_runaway(self, state: Any) -> bool:
        return isinstance(first := _first(state), Term) and super().is_runaway(first)

    def result_of(self, method: Method) -> Sort | None:
        entry = self.entries.get(method.operation)
        return entry.result if entry else method.result

    def relevant(self, state: Any) -> Mapping[Sort, Sequence[Any]]:
        first = _first(state.before if type(state) is Unseen else state)  # It has no strangers.
        if not isinstance(first, Record):
            return {} if first is None else super().relevant(first)
        if (found := self._turns.get(first)) is None:
            if len(self._turns) > _MOST_RELEVANT or (self.size(first) or 0) > _LARGE:
                self._turns.clear()
            machine = self.model.machines[first[0]]
            found = Relevant(machine, first, self.sorts, self._spend)
            deepest = max((max(each) for each in machine.loops.values() if each), default=1)
            if deepest > 1 and (self.size(first) or 0) > _PAIRED:
                found.gaps = []  # One of them may compare each item with each.
            self._turns[first] = found
        return found

    def _spend(self, work: int) -> None:
        self._work += work

    def equal(self, left: Any, right: Any) -> bool | None:
        """A state spec says nothing of `==`, unless it has an entry for that."""
        if any(isinstance(term_of(each), Record | Possible | Unseen) for each in (left, right)):
            return None
        return super().equal(left, right)

    def route(self, state: Any) -> list[Step] | None:
        return (
            None if isinstance(term_of(state), Record | Possible | Unseen) else super().route(state)
        )

    def extra_steps(self, walker: "Walker") -> Iterator[Step]:
        if not any(type(each.state) in (Possible, Unseen) for each in walker.run.objects.values()):
            yield from super().extra_steps(walker)


def _first(state: Any) -> Any:
    """One of the states that an object may be in, to plan with."""
    if isinstance(state, (Record, Term)):
        return state
    if type(state) is Unseen:
        return state.guess
    return next((term_of(each) for each in possibilities(state)), None)
