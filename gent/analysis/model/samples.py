"""Concrete values of each sort, least first."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from random import Random

from gent.analysis.model.drawing import Drawer
from gent.analysis.model.evaluator import Evaluator, Missing, Record, State, Value
from gent.analysis.model.instances import drawn_instances
from gent.analysis.model.mentions import constants_among
from gent.analysis.model.walks import Walks
from gent.engine.sorts import Draws
from gent.language.spec.model import BOOL, INT, Machine, Operation, Sort
from gent.language.spec.sorts import NUMBERED, within

_HEAVIEST = 14
_STATES_OF_A_WEIGHT = 40
_ELEMENTS = 4


def pick(random: Random, options: Sequence[Value]) -> Value:
    # Of a generator's methods, only random() gives the same numbers on every Python.
    if type(options) is range:  # It may be too long for len().
        return options.start + int(random.random() * (options.stop - options.start))
    return options[int(random.random() * len(options))]


class Samples:
    """A value's weight is its place among its kind; a state weighs as much as its calls do."""

    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator, self.spec = evaluator, evaluator.spec
        self.drawer = Drawer(evaluator, self._made)
        self.constants = constants_among(self.drawer.terms, INT)
        near = [number + step for number in self.constants for step in (0, 1, -1)]
        self.integers = list(dict.fromkeys([0, 1, 2, -1, 3, -2, *near, 4, -3, 5]))
        self._states: dict[tuple[Sort, int], list[State]] = {}
        self._least: dict[tuple[Sort, int], list[Value]] = {}
        self._seen: set[State] = set()
        self._deep: dict[Sort, list[State]] = {}
        self._walks: dict[Machine, Walks] = {}
        self._generators: dict[Sort, list[Operation]] = {}
        for each in self.spec.operations:
            is_stuck = each.result not in self.spec.machines and not evaluator.rules.of(each)
            if each.constructor or is_stuck:
                self._generators.setdefault(each.result, []).append(each)
        self._edges: dict[State, list[int]] = {}
        self._building: set[Sort] = set()

    def scalars(self, sort: Sort) -> list[Value]:
        if sort == INT:
            return list(self.evaluator.algebra.pools.get(INT, self.integers))
        if sort == BOOL:
            return [False, True]
        if sort.kind == "data":
            return [self.evaluator.apply(each) for each in self.spec.constructors(sort)]
        if sort.kind == "parameter":
            return list(range(self.evaluator.algebra.sizes.get(sort, _ELEMENTS)))
        return self.drawer.least(sort)

    def walks(self, machine: Machine) -> Walks:
        if machine not in self._walks:
            self._walks[machine] = Walks(self.drawer, machine, self.values(machine.sort, 30))
        return self._walks[machine]

    def successors(self, operation: Operation, arguments: Sequence[Value]) -> list[Value]:
        """The states that a call may make: several, if the class has a choice."""
        entry = self.spec.entries.get(operation)
        if entry is None or not operation.constructor:
            state = self.evaluator.apply(operation, *arguments)
            return [] if isinstance(state, Missing) else [state]
        outcomes = self.evaluator.outcomes(entry, *arguments)
        if not outcomes or isinstance(outcomes, Missing):
            return []
        return [each.state for each in outcomes if each.state]

    def values(self, sort: Sort, most: int) -> list[Value]:
        if (sort, most) not in self._least:
            self._least[sort, most] = [value for (value,) in islice(self.tuples([sort]), most)]
        return self._least[sort, most]

    def tuples(self, sorts: Sequence[Sort]) -> Iterator[tuple[Value, ...]]:
        """Combinations of values of the sorts, the lightest first."""
        weights = range(_HEAVIEST + len(sorts) * 2)
        return chain.from_iterable(self._of_total_weight(tuple(sorts), each) for each in weights)

    def scattered(
        self, sorts: Sequence[Sort], seed: str, states: Sequence[State] = ()
    ) -> Iterator[tuple[Value, ...]]:
        """Endless combinations of larger states, or of `states`, with values that they hold."""
        random = Random(seed)
        pools = {}
        for sort in sorts:
            if self.evaluator.is_state(sort):
                pools[sort] = self.evaluator.of_sort(states, sort) or self.deep_states(sort)
                if not pools[sort]:
                    return
        if self.spec.machines or any(sort.kind not in NUMBERED for sort in sorts):
            yield from drawn_instances(self, sorts, Draws(seed), pools)
            return
        held_by: dict[tuple[Value, ...], dict[Sort, list[Value]]] = {}
        while True:
            chosen: list[Value] = [pick(random, pools[s]) if s in pools else None for s in sorts]
            held = held_by.setdefault(key := tuple(chosen), {})
            for index, sort in enumerate(sorts):
                if sort not in pools:
                    if sort not in held:
                        held[sort] = self._held(sort, [each for each in key if each])
                    inside = held[sort] and random.random() < 0.6
                    chosen[index] = pick(random, held[sort] if inside else self.scalars(sort))
                if sort in sorts[:index] and random.random() < 0.2:
                    earlier = [chosen[at] for at in range(index) if sorts[at] == sort]
                    chosen[index] = pick(random, earlier)
            yield tuple(chosen)

    def deep_states(self, sort: Sort) -> list[State]:
        """States of up to a dozen calls, from fixed walks."""
        if sort in self.spec.machines:
            return list[Value](self.walks(self.spec.machines[sort]).states)
        if sort not in self._deep:
            found = self._deep[sort] = list(self.values(sort, 12))
            random = Random(sort.name)
            growers = [each for each in self.generators(sort) if sort in each.arguments]
            if not growers:
                found += self.values(sort, 80)[12:]
            for walk in range(16 if growers and found else 0):
                state = pick(random, found[:12])
                favourite = growers[walk % len(growers)]
                for _ in range(16):
                    grower = favourite if random.random() < 0.5 else pick(random, growers)
                    arguments = [self._any(each, random) for each in grower.arguments]
                    if None in arguments:
                        continue
                    arguments[grower.arguments.index(sort)] = state
                    grown = self.evaluator.apply(grower, *arguments)
                    if isinstance(grown, State) and self.evaluator.size(grown) <= 12:
                        state = grown
                        found.append(state)
            self._deep[sort] = list(dict.fromkeys(found))
        return self._deep[sort]

    def generators(self, sort: Sort) -> list[Operation]:
        """The constructors, and the operations that no rule turns into constructors."""
        return self._generators.get(sort, [])

    def gauges(self, sort: Sort) -> list[Operation]:
        """The integers that can be read off a state."""
        return [op for op in self.spec.operations if op.arguments == (sort,) and op.result == INT]

    def edges(self, state: State) -> list[int]:
        """The integers on and beside the state's own."""
        if state not in self._edges:
            gauges = self.gauges(self.evaluator.unpack(state)[0].result)
            readings = [self.evaluator.apply(each, state) for each in gauges]
            known = [each for each in readings if isinstance(each, int)]
            self._edges[state] = [each + step for each in known for step in (0, 1, -1)]
        return self._edges[state]

    def _made(self, sort: Sort) -> list[Value]:
        """Values for a container to hold. A sort that holds itself has only its lighter ones."""
        if sort not in self._building:
            return self.values(sort, 8)
        return [each for at in range(_HEAVIEST) for each in self._states.get((sort, at), ())]

    def _held(self, sort: Sort, states: list[State]) -> list[Value]:
        """The values that the states hold, and for integers those that may point into them."""
        parts = list(islice(self.evaluator.model.parts(*states), 40))
        found = [part for name, part in parts if name == sort.name]
        if sort == INT:
            found += [edge for state in states for edge in self.edges(state)]
            found += range(-len(parts) // 2 - 1, len(parts) // 2 + 2)
        return found

    def _any(self, sort: Sort, random: Random) -> Value:
        if self.evaluator.is_state(sort):
            options: Sequence[Value] = self.values(sort, 5)
        elif sort.kind == "parameter":
            options = range(self.evaluator.algebra.sizes.get(sort, 8))
        else:
            options = self.scalars(sort)
        return pick(random, options) if options else None

    def _of_total_weight(self, sorts: tuple[Sort, ...], total: int) -> Iterator[tuple[Value, ...]]:
        if not sorts or total < 0:
            if total == 0:
                yield ()
            return
        for weight in range(total + 1) if sorts[1:] else [total]:
            if firsts := self._of_weight(sorts[0], weight):
                for rest in self._of_total_weight(sorts[1:], total - weight):
                    for first in firsts:
                        yield (first, *rest)

    def _of_weight(self, sort: Sort, weight: int) -> list[Value]:
        if (sort, weight) not in self._states:
            if weight:
                self._of_weight(sort, weight - 1)
            if self.evaluator.is_state(sort):
                outer, self._building = self._building, self._building | {sort}
                found = self._built(sort, weight) if weight <= _HEAVIEST else []
                self._building = outer
            elif weight < 6:
                found = self.scalars(sort)[weight : weight + 1]
            else:  # The rest share a few weights, so that many constants put none out of reach.
                found = self.scalars(sort)[weight::3] if weight < 9 else []
            self._states[sort, weight] = found
        return self._states[sort, weight]

    def _inside(self, sorts: Sequence[Sort]) -> Collection[Sort]:
        """The sorts, and all that their values are built from."""
        found = dict.fromkeys(part for each in sorts for part in within(each))
        pending = list(found)
        for sort in pending:
            for generator in self.generators(sort) if sort.kind == "data" else ():
                parts = (part for each in generator.arguments for part in within(each))
                pending += (new := dict.fromkeys(each for each in parts if each not in found))
                found |= new
        return found

    def _built(self, sort: Sort, weight: int) -> list[State]:
        generators = self.generators(sort)
        found = []
        for generator in generators:
            # Only a call that can be repeated adds weight, so no depth of sorts is out of reach.
            repeats = sort in generator.arguments or sort in self._inside(generator.arguments)
            options = self._of_total_weight(generator.arguments, weight - 1 if repeats else weight)
            room = max(2, _STATES_OF_A_WEIGHT // len(generators))
            tried = islice(options, 10 * room)
            for state in (each for args in tried for each in self.successors(generator, args)[:2]):
                is_record = isinstance(state, Record)
                normal = state if is_record else self.evaluator.equality.normal(state)
                if normal not in self._seen:
                    self._seen.add(normal)
                    found.append(state)
                    room -= 1
                    if not room:
                        break
        return found
