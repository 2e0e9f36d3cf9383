"""One call, or a few, again and again: a counter wraps, or gains a digit, in any object."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import product, repeat
from typing import Any

from ..methods import Method
from ..programs import Call, Step
from ..sorts import Draws, NotOfSort, Sort
from .base import Search
from .walker import Walker

_FEW = 8  # Each value of a sort that has so few gets runs of its own.
_SHORT, _LAPS = 12, 140


def repeat_each_call(search: Search, sort: Sort) -> None:
    """A short run of each change, which goes on for as long as it leads to new states."""
    changes = search.changes(sort)
    singles = [each for each in changes if len(each.objects) == 1]
    sorts = {s for each in (*search.creators(sort), *changes) for s in each.sorts}
    few = {each: each.small(each.count) for each in sorts if each.count and each.count <= _FEW}
    turns = max(map(len, few.values()), default=1)
    done: set[Method] = set()  # Those whose runs take no such value.
    for turn, method in product(range(turns), singles):
        if method in done or not search.has_left(0.7):
            continue
        draws, program = Draws(f"{search.seed} repeat {turn} {method.operation}"), list[Step]()
        with search.trial(program) as run:
            walker = Walker(search, run, program, draws)
            for each, values in few.items():
                walker.fixed[each] = partial(values.__getitem__, turn % len(values))
            if walker.create(sort) and _begin(walker, method, changes):
                _go_round(walker, [method], _SHORT, search.budget.work // 10, until_same=True)
        if not any(few.keys() & each.method.sorts for each in program if isinstance(each, Call)):
            done.add(method)


def run_long(search: Search, sort: Sort, sizes: Sequence[int], number: int) -> None:
    """`sizes` are those that the class's code names, which some of the runs go past."""
    methods = search.changes(sort)
    search.overhead += 20
    if not methods:
        return
    draws, program = Draws(f"{search.seed} run {number}", 4), list[Step]()
    cycle = [methods[(number + search.seed) % len(methods)]]
    if number >= len(methods) or len(methods) > 8:
        cycle += [draws.pick(methods) for _ in range(draws.below(3))]
    laps = draws.pick([35, 35, 110, *(each + 2 for each in sizes if 10 < each < 1100)])
    with search.trial(program) as run:
        walker = Walker(search, run, program, draws)
        draws.offset = draws.below(8)
        if not walker.create(sort):
            return
        for _ in range(draws.below(5)):
            walker.attempt(search.growers(sort) or methods)
        _go_round(walker, cycle, laps, search.budget.work // 8)


def repeat_cycles(search: Search) -> str:
    """Each two changes in turn, many times over. The second takes up the values of the first."""
    pairs = [
        (sort, [first, second])
        for sort in search.sorts
        for first in search.growers(sort)
        for second in search.changes(sort)
        if first is not second and len(first.objects) == len(second.objects) == 1
    ]
    pairs = Draws(f"{search.seed} cycles").shuffled(pairs)
    done = 0
    for sort, cycle in pairs:
        if not search.has_left():
            break
        draws, program = Draws(f"{search.seed} cycle {done}", 3), list[Step]()
        draws.affinity, done = 0.9, done + 1
        with search.trial(program) as run:
            walker = Walker(search, run, program, draws)
            walker.largest = _LAPS
            if walker.create(sort):
                _alternate(walker, *cycle)
    return (
        f"{done} of {len(pairs)} cycles of two changes, each up to {_LAPS} times" if pairs else ""
    )


def _alternate(walker: Walker, first: Method, second: Method) -> None:
    search = walker.search
    reads, stop = search.reads(first.owner), search.work + search.budget.work // 8
    for _ in range(_LAPS):
        walker.fixed = {}
        if search.work > stop or not search.has_left() or not walker.attempt([first], tries=6):
            break
        made: Any = walker.program[-1]
        values = {sort: made.args[at] for at, sort in first.values}
        if (sort := search.oracle.result_of(first)) and any(sort is e for _, e in second.values):
            with suppress(NotOfSort):
                values[sort] = sort.from_python(walker.run.result)
        walker.fixed = {sort: repeat(value).__next__ for sort, value in values.items()}
        if not walker.attempt([second], tries=1):
            walker.fixed = {}
            walker.attempt([second])
        walker.glance(reads, 1)
    walker.look()


def _begin(walker: Walker, method: Method, changes: Sequence[Method]) -> bool:
    """Make the call once, after other changes if it needs them."""
    others = [each for each in changes if each.constructor and each is not method] or changes
    for _ in range(4):
        if walker.attempt([method]):
            return True
        walker.attempt(others)
    return False


def _go_round(
    walker: Walker, cycle: Sequence[Method], laps: int, work: int, until_same: bool = False
) -> None:
    search = walker.search
    reads = [each for each in search.methods_of(walker.subject.sort) if not each.gives_object]
    stop, stuck = search.work + work, 0
    for lap in range(laps):
        before = walker.subject.state
        moved = [walker.attempt([each], tries=2) for each in cycle]
        stuck = 0 if any(moved) else stuck + 1
        if stuck > 3 or search.work > stop or not search.has_left():
            break
        walker.glance(reads, 0 if until_same else 2 if lap < 40 else 1)
        _compare_with_previous(walker, reads)
        if until_same and walker.subject.state == before:
            break
    walker.look()


def _compare_with_previous(walker: Walker, reads: Sequence[Method]) -> None:
    """Where each call gives a new object, what holds between the old one and the new."""
    pairs = [each for each in reads if len(each.objects) == len(each.sorts) == 2]
    if pairs and walker.previous is not None and walker.size < 40:
        method = walker.draws.pick(pairs)
        if method.sorts[0] is method.sorts[1] is walker.run.objects[walker.previous].sort:
            walker.call(method, (walker.previous, walker.current))
            if walker.draws.chance(0.3):
                walker.call(method, (walker.current, walker.previous))
