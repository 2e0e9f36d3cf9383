"""Sources of scenarios: a state to start from, a few calls for each caller, and calls after."""

from collections import Counter, defaultdict
from itertools import combinations_with_replacement, count, islice

from ..methods import Method
from .drafting import DRAFTS, Drafter, Drafts, Source
from .interplay import Interplay
from .paths import Path, Paths, single_calls

_WATCHED = 60  # Single calls, between one rare path and the next.


def pairs(drafter: Drafter) -> Source:
    """Every two methods in turn, and two reads every third turn. A lively pattern recurs."""
    methods = list(combinations_with_replacement(drafter.distinct, 2))
    methods.sort(key=_likelihood, reverse=True)
    tried: Counter[Interplay] = Counter()
    known: list[Drafts] = [{} for _ in methods]
    for turn in count():
        before = tried.total()
        for (one, other), drafts in zip(methods, known, strict=True):
            if one.gives_object or other.gives_object or turn % 3 == 0:
                drafts |= drafter.drafts([[one], [other]], 2 * DRAFTS)
                due = {e: draft for e, draft in drafts.items() if tried[e] <= e.liveliness}
                yield drafter.best(due, tried)
        if turn % 3 == 0 and tried.total() == before:
            return


def triples(drafter: Drafter) -> Source:
    """One change against two calls, which may see two of its steps in the wrong order."""
    draws, tried = drafter.draws, Counter[Interplay]()
    while drafter.changers:
        drafts: Drafts = {}
        for _ in range(DRAFTS):
            two = [draws.pick(drafter.distinct), draws.pick(drafter.distinct)]
            drafts |= drafter.drafts([[draws.pick(drafter.changers)], two], 1)
        yield drafter.best(drafts, tried)


def rare_paths(drafter: Drafter) -> Source:
    """Each rare way through a method's code, such as one that resizes, against every method."""
    paths, calls = Paths(drafter), single_calls(drafter)
    tried: defaultdict[Path, Counter[Interplay]] = defaultdict(Counter)
    while True:
        watched = list(islice(calls, _WATCHED))
        for start, call in watched:
            paths.watch(start, call)
        if path := paths.next_due():
            start, call = path.visit()
            for other in drafter.distinct:
                drafts = drafter.drafts([[], [other]], 2 * DRAFTS, start=start, first=call)
                yield drafter.best(drafts, tried[path], shortlist=1)
        elif watched:
            yield None
        else:
            return


def larger(drafter: Drafter, callers: int) -> Source:
    """Up to three methods for each caller, from a few."""
    draws, tried = drafter.draws, Counter[Interplay]()
    while True:
        few = [drafter.any_method() for _ in range(2 + draws.below(4))]
        lengths = [draws.pick([1, 1, 2, 2, 3]) for _ in range(callers)]
        plan = [[draws.pick(few) for _ in range(length)] for length in lengths]
        drafts = drafter.drafts(plan, DRAFTS // 2, few + drafter.changers)
        yield drafter.best(drafts, tried, shortlist=1)


def _likelihood(pair: tuple[Method, Method]) -> tuple[int, bool]:
    """Of a race. Changes race more than reads, and a method most of all with itself."""
    one, other = pair
    return sum(each.gives_object for each in pair), one is other
