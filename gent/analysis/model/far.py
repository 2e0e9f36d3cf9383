"""States many calls away, at the depths where one of the spec's comparisons turns."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, permutations, product

from gent.analysis.goals.boundaries import is_comparison
from gent.analysis.model.evaluator import Missing, State, Value
from gent.analysis.model.samples import Samples
from gent.language.spec.model import Operation, Prim, Sort, Term
from gent.language.spec.sorts import INT, REAL, TEXT
from gent.language.spec.terms import subterms, variables

FARTHEST = 20_000
_FARTHEST_HELD = 1_100  # Where each state is a copy of the last one's containers.
_PROBE = 4
_MOST_REPETITIONS = 12


class Repetition:
    """The states that one cycle of calls reaches, repeated. Elements are new each time."""

    def __init__(
        self, samples: Samples, base: State, cycle: tuple[Operation, ...], counting: bool
    ) -> None:
        self.samples, self.cycle, self.counting = samples, cycle, counting
        self.states = [base]
        self._blocked = False
        machine = samples.spec.machines.get(cycle[0].result)
        held = [each.result for each in machine.variables] if machine else []
        self.farthest = _FARTHEST_HELD if any(each.parts for each in held) else FARTHEST

    def at(self, depth: int) -> State:
        """The state after so many cycles, or the last before a domain stops them."""
        while len(self.states) <= depth and not self._blocked:
            state: Value = self.states[-1]
            for operation in self.cycle:
                state = state and self.step(operation, state)
            self._blocked = state is None or state == self.states[-1]
            if not self._blocked:
                self.states.append(state)
        return self.states[min(depth, len(self.states) - 1)]

    def step(self, operation: Operation, state: State) -> State | None:
        arguments = [self._argument(sort) for sort in operation.arguments]
        arguments[operation.arguments.index(operation.result)] = state
        if None in arguments:
            return None
        # Of several choices the last is a new value, if any is.
        return next(reversed(self.samples.successors(operation, arguments)), None)

    def _argument(self, sort: Sort) -> Value:
        number = len(self.states) - 1
        if sort in (INT, REAL):
            return number if self.counting else 1
        if sort.kind in ("parameter", *TEXT):
            return self.samples.drawer.nth(sort, number)
        least = self.samples.values(sort, 1 if sort.kind in ("bool", "data") else 2)
        return least[-1] if least else None


def far_states(samples: Samples, sort: Sort) -> list[State]:
    """Nearest first. Empty if the spec has no constant that is out of a small state's reach."""
    numbers = [*samples.constants, *samples.drawer.sort(REAL).constants]
    large = [int(abs(number)) for number in numbers if abs(number) > _PROBE]
    if not large:
        return []
    growers = [each for each in samples.generators(sort) if sort in each.arguments]
    found: dict[State, int] = {}
    gauges = list(_gauges(samples, sort))
    useful = 0
    for repetition in _repetitions(samples, sort, growers):
        depths = sorted({d for gauge in gauges for d in _turning_points(repetition, gauge, large)})
        for depth in depths:
            state = repetition.at(depth)
            found.setdefault(state, depth)
            for grower in (each for each in growers if each not in repetition.cycle):
                if (after := repetition.step(grower, state)) is not None:
                    found.setdefault(after, depth + 1)
        if depths:
            useful += 1
        if useful == _MOST_REPETITIONS:
            break
    return sorted(found, key=found.__getitem__)


def _repetitions(samples: Samples, sort: Sort, growers: list[Operation]) -> Iterator[Repetition]:
    least = samples.values(sort, 30)
    going: set[Operation] = set()
    for cycle in chain(permutations(growers, 1), permutations(growers[:8], 2)):
        if going.issuperset(cycle):
            continue
        for base, counting in product(least, (False, True)):
            repetition = Repetition(samples, base, cycle, counting)
            if repetition.at(_PROBE + 1) != repetition.at(_PROBE):
                going.update(cycle if len(cycle) == 1 else ())
                yield repetition
                break


def _gauges(samples: Samples, sort: Sort) -> Iterator[Term]:
    """The difference between the sides of each comparison that is about one state."""
    axioms = {axiom.formula for axiom in samples.spec.axioms}
    for term in samples.drawer.terms:
        if isinstance(term, Prim) and is_comparison(term):
            if term.symbol == "=" and term in axioms and _is_straight(term):
                continue  # Its sides never differ.
            states = [e.sort for e in variables(term) if samples.evaluator.is_state(e.sort)]
            if states == [sort] and all(samples.values(e.sort, 2) for e in variables(term)):
                yield Prim("-", term.operands, term.operands[0].sort)


def _turning_points(repetition: Repetition, gauge: Term, large: list[int]) -> list[int]:
    evaluator, free = repetition.samples.evaluator, variables(gauge)
    others = {each: repetition.samples.values(each.sort, 2)[-1] for each in free}

    def reading(depth: int) -> Value:
        states = {each: repetition.at(depth) for each in free if evaluator.is_state(each.sort)}
        return evaluator.value(gauge, others | states)

    first, second, third = readings = [reading(_PROBE + step) for step in (-1, 0, 1)]
    if any(isinstance(each, Missing) for each in readings):
        return []
    straight = _is_straight(gauge)
    if straight and first == second == third:
        return []
    guesses = [_PROBE - Fraction(second) // Fraction(third - second)] if third != second else []
    if not straight or second - first != third - second:
        guesses += [number for number in large if number <= repetition.farthest // 10]
    near = (guess + step for guess in guesses for step in (-2, -1, 0, 1, 2))
    return [depth for depth in near if 2 < depth <= repetition.farthest]


def _is_straight(term: Term) -> bool:
    """Whether it has no steps or cycles, which a few readings would miss."""
    return not any(isinstance(each, Prim) and each.symbol in "/%" for each in subterms(term))
