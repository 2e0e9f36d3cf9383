"""The search that is steered by what the class is seen to do.

Churn and fresh walks reach marks, and variations go back to the rare ones. The budget grows with
the lines that are seen to run, since a class with more of them has more places to go wrong.
"""

from itertools import count

from ..programs import Step
from ..sorts import Draws, Strings
from ..sorts.text import few_letters
from .base import Search
from .churn import Churn, Effects
from .marks import MarkingWalker, Marks
from .scale import named_by
from .seams import seams_among
from .variations import disturb, start_afresh, vary

_SHARES = {"afresh": 0.12, "churn": 0.35, "variation": 0.53, "disturbance": 0.12}
_SIZES = (1, 2, 3, 4, 5, 7, 9, 13, 24)
_EXTENSIVE = 60  # With so many lines, a class gets the whole budget.
_LEAST_SHARE = 0.15
_AT_A_SEAM = {"afresh": 0.25, "variation": 0.04}  # The share of histories.


def search_steered(search: Search) -> str:
    if not search.sorts:
        return ""
    marks, effects, calls = Marks(search), Effects(), search.session.calls
    constants = named_by(search, search.sorts[0])
    marks.named = {each + step for each in constants for step in (-1, 0, 1)}
    seams, words = seams_among(constants), _words(search)
    spent = dict.fromkeys(_SHARES, 0.0)
    spent_on_size = dict.fromkeys([*_SIZES, *(each + 1 for each in seams[:2])], 0)
    with marks.watcher.watching():
        for number in count():
            share = (marks.extent / _EXTENSIVE) ** 2
            if not search.has_left(min(max(share, _LEAST_SHARE), 1)):
                break
            ways = [each for each in spent if each != "disturbance" or effects.traces]
            way, before = min(ways, key=spent.__getitem__), search.work
            # Each size gets the same work, so there are many small walks for each large one.
            size = min(spent_on_size, key=spent_on_size.__getitem__)
            search.overhead += 20
            draws, program = Draws(f"{search.seed} steered {number}"), list[Step]()
            draws.letters = few_letters(draws)
            if words and draws.chance(0.5):
                draws.letters = _alphabet(words, draws)
            draws.offset = draws.pick((0, draws.below(30)))
            with search.trial(program) as run:
                walker = MarkingWalker(marks, run, program, draws)
                if way == "churn" and size - 1 in seams:
                    walker.follow(size - 1)
                elif way in _AT_A_SEAM and seams and draws.chance(_AT_A_SEAM[way]):
                    walker.follow(draws.pick(seams))
                if way == "churn":
                    Churn(walker, effects, size).go(draws.pick(search.sorts))
                elif way == "variation" and (history := marks.pick(draws)):
                    vary(walker, effects, history)
                elif way == "disturbance" and (history := marks.pick_a_change(draws)):
                    disturb(walker, effects, history)
                else:
                    start_afresh(walker, effects)
            spent[way] += (search.work - before) / _SHARES[way]
            if way == "churn":
                spent_on_size[size] += (search.work - before) * (3 if size == 1 else 1)
    return f"{number:,} steered histories of {search.session.calls - calls:,} calls in all"


def _words(search: Search) -> list[str]:
    """The short texts that the spec names, such as separators and wildcards."""
    sorts = {sort for each in search.system.methods for sort in each.sorts}
    texts = {text for sort in sorts if isinstance(sort, Strings) for text in sort.constants}
    words = {each.decode(errors="ignore") if type(each) is bytes else each for each in texts}
    return sorted(each for each in words if 0 < len(each) < 4)


def _alphabet(words: list[str], draws: Draws) -> list[str]:
    """A letter, two of the words, and what these make side by side."""
    one, other = draws.pick(words), draws.pick(words)
    return ["a", "a", one, other, one + other, one + "a"]
