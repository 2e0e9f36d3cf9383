"""Directed histories, for the cases that random calls seldom hit."""

from collections.abc import Callable, Iterator
from itertools import islice, product

from gent.analysis.model.evaluator import State, Value
from gent.binding.model import Spelling
from gent.language.spec.model import INT
from gent.planners.moves import Moves
from gent.planners.planner import Walk
from gent.planners.steps import BACK, SWEEP, History

NewWalk = Callable[..., Walk]

_COLLIDING = (0, 1, 4, 5)  # See the hashes of gent.runtime.elements.Mock.
_LARGE = 35


def corner_cases(
    moves: Moves, new_walk: NewWalk, quick: bool
) -> Iterator[tuple[str, str, list[History]]]:
    """Each kind's name, what it is about, and its histories."""
    kinds = {
        "holes": (_holes, "Of elements whose hashes collide, one is taken out and the rest used."),
        "second_objects": (
            _second_objects,
            "An empty operand, a large one, and the object itself.",
        ),
        "integers_at_the_edges": (_edges, "Integer arguments at both ends of the object."),
        "joining_in_rounds": (
            _rounds,
            "Elements are joined in pairs, then those pairs, and so on.",
        ),
        "one_element_again": (_repeats, "One element is added again and again."),
        "overflowing": (_overflows, "Evictions show what the calls before them did to the order."),
        "old_versions": (_forks, "Two changes to one large object must not meet."),
    }
    for name, (plan, about) in kinds.items():
        yield name, about, list(islice(plan(moves, new_walk), 2 if quick else None))


def _holes(moves: Moves, new_walk: NewWalk) -> Iterator[History]:
    removers = moves.keyed(moves.shrinkers)
    for turn, spelling in enumerate(moves.keyed(moves.firsts(moves.mutators)) * bool(removers)):
        walk = new_walk(f"holes {turn}")
        if not walk.create([len(_COLLIDING)]):
            return
        for walk.element in _COLLIDING:
            walk.grow()
        walk.element = _COLLIDING[turn % 2]
        walk.shrink([removers[turn % len(removers)]])
        for walk.element in (*_COLLIDING[:1:-1], *_COLLIDING[:2]):
            walk.attempt([spelling], tries=2)
        yield walk.steps


def _second_objects(moves: Moves, new_walk: NewWalk) -> Iterator[History]:
    binary = [
        each
        for each in moves.mutators + moves.binary
        if each.operation.arguments.count(moves.sort) > 1
    ]
    if not binary:
        return
    empty, small, large = (_filled(new_walk, size) for size in (0, 2, _LARGE))
    for spelling in (each for each in binary if each in moves.mutators):
        walk = new_walk(f"operands {spelling.code.text}", 6, 16)
        # Changing the result afterwards shows whether it shares anything with an operand.
        for other in (small, empty, None) if walk.create([9]) else ():
            _with_operand(walk, spelling, other or walk.state, itself=other is None)
            walk.grow(moves.growers[:1])
            while walk.size < 2 and other is not None and walk.grow(moves.growers[:1]):
                pass
        yield walk.steps
    for spelling in moves.firsts(binary):
        walk = new_walk(f"large operand {spelling.code.text}", 2 * _LARGE, 3 * _LARGE)
        walk.largest_argument = _LARGE
        if walk.create([3 * _LARGE]) and all(walk.grow() for _ in range(3)):
            yield walk.steps * _with_operand(walk, spelling, large, itself=False)


def _filled(new_walk: NewWalk, size: int) -> State | None:
    walk = new_walk(f"operand of {size}", largest=size)
    walk.in_order = 1
    if walk.create([_LARGE]):
        constructors = [each for each in walk.moves.growers if each.operation.constructor]
        for _ in range(size):
            walk.grow(constructors[:1])
    state: State | None = walk.state
    return state


def _with_operand(walk: Walk, spelling: Spelling, other: Value, itself: bool) -> bool:
    operation, moves = spelling.operation, walk.moves
    at = moves.writer.bindings.position(operation)
    for _ in range(3):
        values = tuple(
            other if sort == moves.sort and index != at else value
            for index, (sort, value) in enumerate(
                zip(operation.arguments, walk.arguments(operation, 0.5), strict=True)
            )
        )
        if walk.take(spelling, values, itself=float(itself)):
            return True
    return False


def _edges(moves: Moves, new_walk: NewWalk) -> Iterator[History]:
    for spelling in moves.firsts(moves.mutators) * bool(moves.shrinkers):
        sorts = spelling.operation.arguments
        if not 0 < sorts.count(INT) <= 2:
            continue
        walk = new_walk(f"edges {spelling.code.text}", largest=16)
        places = [(0, 0), (0, 1), (0, -1), (1, 0), (-1, -1)]  # So many sizes, plus so much.
        places += [(1, -1), (1, 1), (-1, 0)] * (sorts.count(INT) == 1)
        for chosen in product(places, repeat=sorts.count(INT)) if walk.create([16]) else ():
            walk.observed = False
            while walk.size < 2 and walk.grow(moves.growers[:1]):
                pass
            while walk.size > 6 and walk.shrink(moves.shrinkers[:1]):
                pass
            walk.observed = True
            numbers = iter([sizes * walk.size + more for sizes, more in chosen])
            values = zip(sorts, walk.arguments(spelling.operation, 0.3), strict=True)
            arguments = tuple(next(numbers) if sort == INT else value for sort, value in values)
            walk.take(spelling, arguments, None if spelling.unchecked else lambda _: True)
        yield walk.steps


def _rounds(moves: Moves, new_walk: NewWalk) -> Iterator[History]:
    """This makes the deepest trees in a structure that joins elements, such as disjoint sets."""
    if moves.key is None or moves.evaluator.algebra.sizes.get(moves.key, 16) < 16:
        return
    for spelling in moves.firsts(moves.mutators):
        sorts = spelling.operation.arguments
        if sorts.count(moves.key) != 2 or len(sorts) != 3:
            continue
        for by_first in (True, False):
            walk = new_walk(f"rounds {by_first}", largest=64)
            if not walk.create([64]):
                return
            singles = [
                e for e in moves.keyed(moves.growers) if e.operation is not spelling.operation
            ]
            for walk.element in range(16):
                walk.attempt(singles[:1], tries=1)
            for width in (1, 2, 4, 8):
                for start in range(0, 16, 2 * width):
                    ends = (
                        (start, start + width)
                        if by_first
                        else (start + width - 1, start + 2 * width - 1)
                    )
                    pair = iter(ends)
                    walk.observed = False  # A look may shorten the paths.
                    walk.take(
                        spelling, tuple(next(pair) if s == moves.key else walk.state for s in sorts)
                    )
            yield [*walk.steps, SWEEP]


def _repeats(moves: Moves, new_walk: NewWalk) -> Iterator[History]:
    for turn, spelling in enumerate(moves.keyed(moves.firsts(moves.mutators))):
        walk = new_walk(f"repeats {turn}", largest=24)
        if not walk.create([24]):
            return
        walk.element, walk.observed = 1, False
        count = 4 if turn else 20
        if not all(walk.grow(moves.growers[:1]) for _ in range(count)):
            return
        walk.observed = True
        walk.attempt([spelling])
        yield walk.steps


def _overflows(moves: Moves, new_walk: NewWalk) -> Iterator[History]:
    mutators = moves.keyed(moves.mutators)
    keeping = [e for e in mutators if e not in moves.shrinkers and not e.operation.constructor]
    for capacity in (2, 3, 4):
        walk = new_walk(f"overflow {capacity}", 40)
        if not (walk.create([capacity]) and walk.grow()):
            return
        for turn in range(14):
            for _ in range(1 + turn % 3):
                walk.attempt(keeping, held=1)
                if walk.size < capacity - 1:
                    walk.grow()
            if not walk.grow() and not walk.overflow():
                return
            if walk.size > capacity:
                return
            walk.steps.append(SWEEP)
        yield walk.steps


def _forks(moves: Moves, new_walk: NewWalk) -> Iterator[History]:
    if any(each.style in ("does", "gives") for each in moves.growers):
        return
    chosen = moves.firsts([*moves.keyed(moves.mutators), *moves.shrinkers])[:8]
    for size in (33, 66) if chosen else ():
        walk = new_walk(f"forks {size}", largest=2 * size)
        walk.in_order, walk.observed = 1, False
        if not (walk.create([2 * size]) and all(walk.grow(moves.growers[:1]) for _ in range(size))):
            return
        walk.in_order, walk.observed, start = 0, True, walk.state
        for spelling in chosen:
            if walk.attempt([spelling]):
                walk.steps.append(BACK)
                walk.state = start
                if walk.attempt([spelling]):
                    walk.steps += [BACK, SWEEP]
                    walk.state = start
        yield walk.steps
