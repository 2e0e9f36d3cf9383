"""States many calls away, at the depths where one of the spec's comparisons turns."""

from collections.abc import Iterator
from itertools import chain, permutations

from gent.analysis.model.evaluator import Evaluator, State, Value
from gent.analysis.model.samples import Samples, constants
from gent.language.spec.model import (
    COMPARISONS,
    INT,
    Operation,
    Prim,
    Sort,
    Term,
    subterms,
    variables,
)

FARTHEST = 20_000
_PROBE = 4
_MOST_PUMPS = 12


class Pump:
    """The states that one cycle of calls reaches, repeated. Elements are new each time."""

    def __init__(
        self, samples: Samples, base: State, cycle: tuple[Operation, ...], counting: bool
    ) -> None:
        self.samples, self.cycle, self.counting = samples, cycle, counting
        self.states = [base]
        self._blocked = False

    def at(self, depth: int) -> State:
        """The state after so many cycles, or the last before a domain stops them."""
        while len(self.states) <= depth and not self._blocked:
            state: Value = self.states[-1]
            for operation in self.cycle:
                state = isinstance(state, State) and self.step(operation, state)
            self._blocked = not isinstance(state, State) or state is self.states[-1]
            self.states += [state] * (not self._blocked)
        return self.states[min(depth, len(self.states) - 1)]

    def step(self, operation: Operation, state: State) -> Value:
        arguments = [self._argument(sort) for sort in operation.arguments]
        arguments[operation.arguments.index(operation.result)] = state
        return self.samples.evaluator.apply(operation, *arguments)

    def _argument(self, sort: Sort) -> Value:
        evaluator, number = self.samples.evaluator, len(self.states) - 1
        if sort == INT:
            return number if self.counting else 1
        if sort.kind == "parameter":
            return number % evaluator.algebra.sizes.get(sort, number + 1)
        return self.samples.values(sort, 1)[0]


def far_states(samples: Samples, sort: Sort) -> list[State]:
    """Nearest first. Empty if the spec has no constant that is out of a small state's reach."""
    evaluator = samples.evaluator
    large = [abs(number) for number in constants(evaluator.spec) if abs(number) > _PROBE]
    if not large:
        return []
    growers = [each for each in samples.generators(sort) if sort in each.arguments]
    found: dict[State, int] = {}
    gauges = list(_gauges(evaluator, sort))
    useful = 0
    for pump in _pumps(samples, sort, growers):
        depths = sorted({d for gauge in gauges for d in _turning_points(pump, gauge, large)})
        for depth in depths:
            state = pump.at(depth)
            found.setdefault(state, depth)
            for after in (
                pump.step(grower, state) for grower in growers if grower not in pump.cycle
            ):
                if isinstance(after, State):
                    found.setdefault(after, depth + 1)
        if (useful := useful + bool(depths)) == _MOST_PUMPS:
            break
    return sorted(found, key=found.__getitem__)


def _pumps(samples: Samples, sort: Sort, growers: list[Operation]) -> Iterator[Pump]:
    least = samples.values(sort, 30)
    going: set[Operation] = set()
    for cycle in chain(permutations(growers, 1), permutations(growers[:8], 2)):
        if going.issuperset(cycle):
            continue
        pumps = (
            Pump(samples, base, cycle, counting) for base in least for counting in (False, True)
        )
        for pump in pumps:
            if pump.at(_PROBE + 1) is not pump.at(_PROBE):
                going.update(cycle if len(cycle) == 1 else ())
                yield pump
                break


def _gauges(evaluator: Evaluator, sort: Sort) -> Iterator[Term]:
    """The difference between the sides of each comparison that is about one state."""
    spec = evaluator.spec
    formulas = [each.formula for each in spec.axioms] + [d.condition for d in spec.domains.values()]
    for term in dict.fromkeys(term for formula in formulas for term in subterms(formula)):
        if isinstance(term, Prim) and term.symbol in COMPARISONS and term.operands[0].sort == INT:
            states = [each.sort for each in variables(term) if evaluator.is_state(each.sort)]
            if states == [sort]:
                yield Prim("-", term.operands, INT)


def _turning_points(pump: Pump, gauge: Term, large: list[int]) -> list[int]:
    evaluator, free = pump.samples.evaluator, variables(gauge)
    others = {each: pump.samples.values(each.sort, 2)[-1] for each in free}

    def reading(depth: int) -> Value:
        states = {each: pump.at(depth) for each in free if evaluator.is_state(each.sort)}
        return evaluator.value(gauge, others | states)

    first, second, third = readings = [reading(_PROBE + step) for step in (-1, 0, 1)]
    if not all(isinstance(each, int) for each in readings):
        return []
    straight = not any(isinstance(each, Prim) and each.symbol in "/%" for each in subterms(gauge))
    if straight and first == second == third:
        return []
    guesses = [_PROBE - second // (third - second)] if third != second else []
    if not straight or second - first != third - second:
        guesses += [number for number in large if number <= FARTHEST // 10]
    near = (guess + step for guess in guesses for step in (-2, -1, 0, 1, 2))
    return [depth for depth in near if 2 < depth <= FARTHEST]
