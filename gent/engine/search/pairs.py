"""Each modifier after each: with the same values where they fit, and with others."""

from collections.abc import Mapping, Sequence

from ..oracles.base import Expected
from ..programs import Call, Step
from ..sorts import Draws
from .base import Search
from .walker import Walker


def try_pairs(search: Search, pairs: Mapping[str, Sequence[str]]) -> list[str]:
    """Each of the search's starts ends with a modifier. Gives the pairs that were never made."""
    spellings, missed = search.system.spellings, []
    for first, seconds in pairs.items():
        calls = [[step for step in each if isinstance(step, Call)] for each in search.starts]
        starts = [each for each in calls if each[-1].method.operation == first]
        for second in seconds:
            is_made = False
            for turn in range(3 * len(starts)):
                if is_made or not search.has_left():
                    break
                program: list[Step] = []
                draws = Draws(f"{first} {second} {turn}", 3)
                draws.affinity = 0.7
                with search.trial(program) as run:
                    walker = Walker(search, run, program, draws)
                    if walker.start_from(starts[-1 - turn % len(starts)]):
                        methods = search.allowed(spellings[second])
                        is_made = walker.attempt(
                            methods, lambda e: e.expected is not Expected.REFUSAL, 6
                        )
                        if not is_made:  # An entry's own `raises` is inside its domain.
                            walker.run.refusal = None
                            walker.attempt(methods, lambda e: e.has_case, 6)
                            is_made = walker.run.refusal is not None
                        reads = search.session.observations.readers.get(walker.subject.sort, [])
                        walker.glance(search.allowed(reads), 2)
            if not is_made:
                missed.append(f"{first}, then {second}")
    return missed
