"""Variations: a history that reached a rare mark is run again, a little changed, and taken on."""

from collections.abc import Sequence

from ..programs import Call, Step
from ..sorts import Strings
from .churn import Churn, Effects
from .echoes import Echoes
from .marks import History, MarkingWalker

_REMEMBERED = 12  # The latest calls of a history, whose values the new ones take up.


def start_afresh(walker: MarkingWalker, effects: Effects) -> None:
    """From a new object, or from the witness of one of the spec's goals."""
    draws, search = walker.draws, walker.search
    draws.spread = draws.pick((1, 2, 2, 3, 3, 5, 12))
    starts = search.starts if draws.chance(0.3) else ()
    if starts and len(start := draws.pick(starts)) < 60:
        walker.start_from(start)
    if walker.current is not None or walker.create(draws.pick(search.sorts)):
        _go_on(_echoes(walker, effects, walker.program), draws.pick((10, 20, 40)), [])


def vary(walker: MarkingWalker, effects: Effects, history: History) -> None:
    draws, calls = walker.draws, _calls_of(history)
    cut = len(calls)
    if draws.chance(0.5):
        cut = max(1, cut - 1 - draws.below(draws.pick((1, 3, 8))))
    if echoes := _replay(walker, effects, history, cut):
        _go_on(echoes, 2 + draws.below(10) + len(calls) // 6, calls[cut:])


def disturb(walker: MarkingWalker, effects: Effects, history: History) -> None:
    """A read leaves its trace, the history's last change is made, and the answer is then turned."""
    calls = _calls_of(history)
    echoes = _replay(walker, effects, history, len(calls) - 1)
    if echoes and echoes.fits(calls[-1]):
        echoes.choose_a_read_to_watch(is_keen=True)
        watched = echoes.watched
        if watched and echoes.again(calls[-1]):
            echoes.again(watched)
            if echoes.turn_the_answer(watched, is_keen=True):
                echoes.again(watched)


def _calls_of(history: History) -> list[Call]:
    return [each for each in history.program[: history.length] if type(each) is Call]


def _replay(walker: MarkingWalker, effects: Effects, history: History, cut: int) -> Echoes | None:
    """Make so many of the history's calls again, a little altered."""
    draws, run, calls = walker.draws, walker.run, _calls_of(history)
    draws.spread, draws.offset, draws.letters = history.spread, history.offset, history.letters
    walker.follow(history.seam or walker.seam)
    if walker.search.session.banned and walker.search.session.bans(calls):
        return None
    accepted = []
    for call in _altered(walker, calls[:cut]):
        if all(each in run.objects for each in call.uses):
            walker.program.append(call)
            if call.play(run):
                accepted.append(call)
    if not run.objects:
        return None
    walker.current = history.current if history.current in run.objects else [*run.objects][-1]
    walker.previous = history.previous if history.previous in run.objects else None
    return _echoes(walker, effects, accepted + calls[cut:])


def _altered(walker: MarkingWalker, calls: list[Call]) -> list[Call]:
    """Often shorter, so that a mark's histories lose the calls that it does not need."""
    draws = walker.draws
    if draws.chance(0.5):
        calls = [each for each in calls[:-4] if each.method.gives_object] + calls[-4:]
        if draws.chance(0.4) and len(calls) > 4:
            at = 1 + draws.below(len(calls) - 1)
            del calls[at : at + 1 + draws.below(len(calls) // 3)]
    if calls and draws.chance(0.15):
        at = draws.below(len(calls)) if draws.chance(0.6) else 0
        calls[at] = walker.with_other_values(calls[at])
    return calls


def _echoes(walker: MarkingWalker, effects: Effects, steps: Sequence[Step]) -> Echoes:
    walker.draws.size, walker.draws.affinity = min(walker.size, 60) + 1, 0.2
    echoes = Echoes(walker, effects)
    for step in (*steps[:1], *steps[1:][-_REMEMBERED:]):
        if type(step) is Call:
            echoes.remember(step)
    return echoes


def _go_on(echoes: Echoes, steps: int, ending: list[Call]) -> None:
    """Make the calls of `ending`, with something new before them, and then so many changes."""
    walker, draws = echoes.walker, echoes.draws
    watchfulness = draws.pick((0, 0.3, 0.6, 1))
    if draws.chance(0.45 if echoes.effects.traces else 0.15):
        echoes.choose_a_read_to_watch()
    if ending := [each for each in ending if echoes.fits(each)]:
        is_as_it_was = echoes.watched and draws.chance(0.7)
        for call in ending if is_as_it_was else _interrupt(echoes, ending):
            echoes.again(call)
        if watchfulness and not echoes.watched:
            echoes.read_again()
    for _ in range(steps):
        if not _come_back(echoes):
            return
        if walker.previous is not None and draws.chance(0.3):
            _turn_to_the_other(walker)
        if echoes.watched:
            echoes.change_under_watch(echoes.watched)
        elif echoes.change() and draws.chance(watchfulness):
            draws.pick((echoes.read, echoes.read_again))()
    if not _come_back(echoes):
        return
    if draws.chance(0.25):
        Churn(walker, echoes.effects, max(walker.size, 2)).reveal()
    elif draws.chance(0.15):
        walker.look()
    else:
        echoes.read_again()
        echoes.read()
        echoes.read()


def _turn_to_the_other(walker: MarkingWalker) -> None:
    """An object and the one that it was made from may share a part, which either can change."""
    other = walker.run.objects.get(walker.previous)  # type: ignore[arg-type]
    if other and other.sort is walker.subject.sort:
        walker.current, walker.previous = walker.previous, walker.current


def _come_back(echoes: Echoes) -> bool:
    """If a call has given an object of another sort, look at it and return to the first."""
    walker = echoes.walker
    if walker.subject.sort is not echoes.sort:
        walker.look()
        walker.current = walker.previous
    return walker.current is not None and walker.subject.sort is echoes.sort


def _interrupt(echoes: Echoes, ending: list[Call]) -> list[Call]:
    """Do something new at the start of the ending. Gives what is left of it."""
    draws, (first, *rest) = echoes.draws, ending
    if draws.chance(0.5) and (halves := _halves(first, draws.random())):
        echoes.again(halves[0])
        if rest and draws.chance(0.6):
            echoes.again(draws.pick(rest))
        else:
            echoes.read()
        return [halves[1], *rest]
    if draws.chance(0.25):
        return [echoes.varied(first), *rest]
    for _ in range(draws.pick((1, 1, 2, 3))):
        if draws.chance(0.4):
            echoes.read()
        else:
            echoes.change()
    return ending


def _halves(call: Call, share: float) -> list[Call]:
    """A change that takes one text, as two that each take a piece."""
    if len(call.method.values) != 1 or not call.method.gives_object:
        return []
    at, sort = call.method.values[0]
    text = call.args[at]
    if not isinstance(sort, Strings) or len(text) < 2:
        return []
    cut = 1 + int(share * (len(text) - 1))
    pieces = (text[:cut], text[cut:])
    return [Call(call.method, (*call.args[:at], each, *call.args[at + 1 :])) for each in pieces]
