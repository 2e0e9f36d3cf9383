"""Large objects and long runs. Representations change at the constants in a class's own code.

An object is grown past each such constant, and past twice and four times it, and is then brought
back down. Around each of those sizes it gets a burst of mixed calls.
"""

from collections.abc import Sequence
from itertools import count

from ..programs import Step
from ..sorts import Draws, Sort
from .base import Search
from .climbing import Climb
from .insides import constants_of
from .operands import mismatch_sizes
from .runs import repeat_each_call, run_long
from .walker import Walker

_USUAL = (8, 16, 32, 64, 128)  # Where tables and buffers tend to change, whatever the code says.
_LOW = 300  # Marks up to this are in every climb.
_LARGEST = 10_000
_WORK_FOR_AN_ELEMENT = 70


def grow_large(search: Search, largest: int = _LARGEST, beyond: int = 0) -> str:
    """`beyond` is a size to go past even if the class names none so large."""
    named = {sort: _named_sizes(search, sort, largest) for sort in search.sorts}
    usual, peak = search.budget.work, 0
    for sort in search.sorts:
        mismatch_sizes(search, sort)
    search.budget = search.budget.extended(search.work)  # The climbs are not to pay.
    for sort in search.sorts:
        repeat_each_call(search, sort)
    for sort, sizes in named.items():
        marks = sorted({*(each for each in sizes if each > _LOW), beyond // 2, beyond} - {0})
        if marks:  # A high climb has a budget of its own.
            work = _WORK_FOR_AN_ELEMENT * marks[-1]
            search.budget = search.budget.extended(work)
            before = search.work
            peak = max(peak, _climb(search, sort, marks, 6 * search.seed, work))
            search.overhead += max(0, before + work - search.work)
    for number in count():
        if not search.has_left() or not named:
            break
        sort = list(named)[number // 2 % len(named)]
        if number % 2:
            run_long(search, sort, named[sort], number // 2)
            continue
        marks = sorted({*_USUAL, *(size for size in named[sort] if size <= _LOW)})
        if number >= 2 * len(named):  # The later climbs are lower, so that there are more of them.
            marks = [each for each in marks if each <= marks[-1] >> number // 2 % 3]
        way = number // 2 + search.seed
        peak = max(peak, _climb(search, sort, marks, way, min(usual / 3, 200 * marks[-1])))
    return f"objects of up to size {peak:,}" if peak else "long runs of each call"


def _climb(search: Search, sort: Sort, marks: Sequence[int], way: int, work: float) -> int:
    draws, program = Draws(f"{search.seed} climb {way} {marks[-1]}", 3 * marks[-1]), list[Step]()
    search.overhead += 20
    with search.trial(program) as run:
        return Climb(Walker(search, run, program, draws), sort, marks, way).go(work)
    return 0


def named_by(search: Search, sort: Sort) -> list[int]:
    """The integers in a new object of the sort, and in its code."""
    program: list[Step] = []
    constants: list[int] = []
    with search.trial(program) as run:
        walker = Walker(search, run, program, Draws("sizes"))
        if walker.create(sort):
            constants = constants_of(walker.subject.real)
            walker.attempt(search.growers(sort))
            constants += constants_of(walker.subject.real)  # It may have made a node by now.
    return constants + sort.constants


def _named_sizes(search: Search, sort: Sort, largest: int) -> list[int]:
    constants = named_by(search, sort)
    if any(each.is_wait for each in search.system.methods):
        constants = [each for each in constants if each % 60]  # Those are minutes, in seconds.
    sizes = {each * factor for each in constants if each > 3 for factor in (1, 2, 4)}
    return sorted(each for each in sizes if each <= largest)
