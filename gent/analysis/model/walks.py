"""Reachable states of a state spec, found by seeded walks, and calls to try in them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from math import ceil

from gent.analysis.model.drawing import Drawer, NoValue, Related
from gent.analysis.model.evaluator import Instance, Missing, Record
from gent.analysis.model.mentions import reads
from gent.engine.sorts import Draws
from gent.engine.sorts.numbers import TICK
from gent.language.spec.model import App, Entry, Machine, Operation, Term
from gent.language.spec.sorts import BOOL, REAL

_FEWEST_WALKS, _WALKS_FOR_AN_ENTRY, _STEPS = 10, 3, 12
_DEEPEST = 300  # The most calls behind a state that a walk sets out from.
_TRIES = 4  # To draw arguments that a call accepts.
_PAUSES = (TICK, Fraction(1, 2), Fraction(1), Fraction(1), Fraction(2), Fraction(60))


class Walks:
    def __init__(self, drawer: Drawer, machine: Machine, least: Sequence[Record]) -> None:
        self.drawer, self.machine, self.evaluator = drawer, machine, drawer.evaluator
        self.undefined: list[tuple[Entry, Instance]] = []  # Calls that show the spec to be wrong.
        self._least = least
        self._seen = dict.fromkeys(least)
        self._related: dict[Record, Related] = {}
        self._draws = Draws(machine.sort.name)
        spec = drawer.spec
        self._reads = {e: reads(spec, machine, *e.terms) for e in machine.entries}
        self._creators = [each for each in machine.entries if each.operation.new]
        self._changers: list[Entry] = []
        self._writers: dict[Operation, list[Entry]] = {each: [] for each in machine.variables}
        for entry in machine.entries:
            written = dict.fromkeys(each for case in entry.cases for each in case.updates)
            if written and not entry.operation.new:
                self._changers.append(entry)
                for variable in written:
                    self._writers[variable].append(entry)
        self._met: dict[Entry, set[int]] = {}  # The cases that have changed a state.
        self._frontier: list[Record] = []  # The first state that each case has led to.
        self._positions = {each: at for at, each in enumerate(machine.variables, start=1)}
        self._lets = [each.call for each in machine.lets if _is_gauge(each.call)]
        self.states: list[Record] = []  # Those that take the fewest calls come first.
        self.rounds = 0
        self.extend()

    def extend(self, starts: Iterable[Record] = ()) -> None:
        """Take another round of walks. Some set out from `starts`, which are hard to reach."""
        self._frontier += [each for each in starts if self.evaluator.size(each) <= _DEEPEST]
        self.rounds += 1
        entries = self.machine.entries
        for number in range(_FEWEST_WALKS + _WALKS_FOR_AN_ENTRY * len(entries)):
            self._draws.spread = self._draws.pick((2, 3, 4, 6, 10))
            if start := self._start():
                self._walk(start, entries[number % len(entries)])
        # Each of a long chain of entries may wait for the one before it.
        unmet = [e for e in self._changers if e not in self._met]
        for state in self._frontier:
            unmet = [each for each in unmet if not self.after(each, state, self._draws)]
        self.states = sorted(self._seen, key=self.evaluator.size)

    def calls(self, entry: Entry, states: Sequence[Record], each: int) -> Iterator[Instance]:
        """So many calls in each state, but for states that look the same to the entry."""
        draws = Draws(f"{entry.operation.key} {each}")
        if entry.operation.new:
            yield from self.arguments(entry, None, draws, 20 * each)
            return
        positions = [self._positions[variable] for variable in self._reads[entry]]
        views = set()
        for state in states:
            if (view := tuple([state[at] for at in positions])) not in views:
                views.add(view)
                draws.spread = 2 + len(views) % 4
                yield from self.arguments(entry, state, draws, each if positions else 10 * each)

    def arguments(
        self, entry: Entry, state: Record | None, draws: Draws, count: int
    ) -> Iterator[Instance]:
        receiver = () if state is None else (state,)
        sorts = entry.operation.arguments[len(receiver) :]
        if not sorts:
            yield receiver
            return
        related = {} if state is None else self.related(state)
        with suppress(NoValue):
            for _ in range(count):
                if state and entry.operation is self.machine.wait:
                    yield state, self._pause(state, draws)
                else:
                    yield (*receiver, *self.drawer.draw(sorts, draws, related))

    def related(self, state: Record) -> Related:
        """What the state holds, and what its `let`s come to."""
        if state not in self._related:
            values = [
                (call.sort, self.evaluator.apply(call.operation, state)) for call in self._lets
            ]
            known = [each for each in values if not isinstance(each[1], Missing)]
            self._related[state] = self.drawer.related([(self.machine.sort, state), *known])
        return self._related[state]

    def writers_for(self, *terms: Term) -> list[Entry]:
        """The entries that change what the terms read."""
        read = reads(self.drawer.spec, self.machine, *terms)
        return list(dict.fromkeys(entry for each in read for entry in self._writers[each]))

    def after(self, entry: Entry, state: Record | None, draws: Draws) -> Record | None:
        """A call that changes the state. Now and then it is repeated, as a counter may need."""
        for arguments in self.arguments(entry, state, draws, _TRIES):
            if after := self._call(entry, arguments, draws):
                is_repeated = state and draws.chance(0.12)
                for _ in range(draws.below(_STEPS) if is_repeated else 0):
                    after = self._call(entry, (after, *arguments[1:]), draws) or after
                return after
        return None

    def _start(self) -> Record | None:
        draws, share = self._draws, self._draws.random()
        if share < 0.4 and self._frontier:
            # The later a case was first met, the harder it is to reach.
            return self._frontier[max(draws.below(len(self._frontier)) for _ in range(2))]
        made = self.after(draws.pick(self._creators), None, draws) if share < 0.7 else None
        return made or (draws.pick(self._least[:12]) if self._least else None)

    def _walk(self, state: Record, target: Entry) -> None:
        """Mostly by the entries that change what the target reads."""
        draws = self._draws
        self._seen[state] = None
        relevant = self.writers_for(*target.terms)
        if target in self._changers:
            relevant.append(target)
        if not (relevant := relevant or self._changers):
            return
        favourite = [draws.pick(relevant)]
        for _ in range(_STEPS):
            options = draws.pick((favourite, favourite, relevant, relevant, self._changers))
            state = self.after(draws.pick(options), state, draws) or state

    def _call(self, entry: Entry, arguments: Instance, draws: Draws) -> Record | None:
        outcomes = self.evaluator.outcomes(entry, *arguments)
        if outcomes is Missing.UNDEFINED:
            self.undefined.append((entry, arguments))
        if not outcomes or isinstance(outcomes, Missing):
            return None
        case, after, *_ = draws.pick(outcomes)
        if after is None or arguments[:1] == (after,):
            return None
        self._seen[after] = None
        if case not in self._met.setdefault(entry, set()):
            self._met[entry].add(case)
            self._frontier.append(after)
        return after

    def _pause(self, state: Record, draws: Draws) -> Fraction:
        """A short time, or one that ends at or beside an instant which the state suggests."""
        assert self.machine.now
        reals = self.drawer.sort(REAL)
        known = [*self.related(state)[reals], *reals.constants]
        for _ in range(0 if draws.chance(0.3) else _TRIES):
            start = draws.pick(known) if draws.chance(0.5) else 0
            seconds = start + draws.pick(known) - state[self._positions[self.machine.now]]
            if seconds > 0:
                return Fraction(ceil(seconds / TICK) + draws.pick((0, 0, 1, -1))) * TICK
        return draws.pick(_PAUSES)


def _is_gauge(call: App) -> bool:
    """Whether a `let` takes only the object, and gives something that an argument may be like."""
    return len(call.operands) == 1 and call.sort != BOOL and call.sort.kind != "bag"
