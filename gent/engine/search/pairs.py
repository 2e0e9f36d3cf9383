"""Each modifier after each: with the same values where they fit, and with others."""

from collections.abc import Mapping, Sequence

from ..methods import Method
from ..oracles.base import Expected
from ..programs import Call, Program, Step
from ..sorts import Draws
from .base import Search
from .walker import Walker

_DRAWN_STARTS = 80


def try_pairs(search: Search, pairs: Mapping[str, Sequence[str]]) -> list[str]:
    """Each of the search's starts ends with a modifier. Gives the pairs that were never made."""
    missed = []
    calls = [[step for step in each if isinstance(step, Call)] for each in search.starts]
    for first, seconds in pairs.items():
        starts = [each for each in calls if each[-1].method.operation == first]
        turns = [*reversed(starts * 3), *[None] * _DRAWN_STARTS]
        for second in seconds:
            attempts = (
                _try_pair(search, first, second, start, Draws(f"{first} {second} {turn}", 3))
                for turn, start in enumerate(turns)
                if search.has_left()
            )
            if not any(attempts):
                missed.append(f"{first}, then {second}")
    return missed


def _try_pair(search: Search, first: str, second: str, start: Program | None, draws: Draws) -> bool:
    spellings, program, is_made = search.system.spellings, list[Step](), False
    draws.affinity = 0.7
    with search.trial(program) as run:
        walker = Walker(search, run, program, draws)
        if walker.start_from(start) if start else _walk_to(walker, spellings[first]):
            is_made = _make(walker, spellings[second])
            reads = search.session.observations.readers.get(walker.subject.sort, [])
            walker.glance(search.allowed(reads), 2)
    return is_made


def _walk_to(walker: Walker, methods: Sequence[Method]) -> bool:
    """For a call that no start ends with, as when it needs a value that the class makes."""
    sort = methods[0].owner
    if sort is None or not walker.create(sort):
        return False
    for _ in range(walker.draws.below(6)):
        walker.attempt(walker.search.changes(sort))
    return _make(walker, methods)


def _make(walker: Walker, methods: Sequence[Method]) -> bool:
    methods = walker.search.allowed(methods)
    if walker.attempt(methods, lambda each: each.expected is not Expected.REFUSAL, 6):
        return True
    walker.run.refusal = None
    walker.attempt(methods, lambda each: each.has_case, 6)  # Its own `raises` is inside its domain.
    return walker.run.refusal is not None
