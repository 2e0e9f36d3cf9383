"""Sources of scenarios in which callers wait, and another may wake them."""

from collections import Counter
from collections.abc import Hashable
from itertools import cycle

from ..programs import Call, Look, Program
from .drafting import DRAFTS, Draft, Drafter, Drafts, Source
from .interplay import Interplay, freed, waiting
from .linearizing import World
from .sections import by_caller, caller_positions


def waits(drafter: Drafter, callers: int) -> Source:
    """All callers wait but the last, which may wake them."""
    draws, changers, tried = drafter.draws, drafter.changers, Counter[Interplay]()
    blocked = [(each, [e.method for e in drafter.blocked(each)]) for each in drafter.starts]
    methods = [each for each in drafter.distinct if any(each in own for _, own in blocked)]
    while methods and changers:
        method = draws.pick(methods)
        places = [(start, own) for start, own in blocked if method in own]
        # Only the caller that holds a thing can give it up, so the last has to take it first.
        takes_hold = bool(caller_positions(method)) and draws.chance(0.5)
        length, goes_on = draws.pick([1, 2, 2, 2, 3]), draws.chance(0.15)
        drafts: Drafts = {}
        for _ in range(DRAFTS):
            start, alike = draws.pick(places[: 1 + draws.below(len(places))])
            plan = [[method], *([draws.pick(alike)] for _ in range(callers - 2))]
            if goes_on:  # One that is woken may wake the next.
                plan = [[*each, drafter.any_method()] for each in plan]
            plan.append([draws.pick(changers) for _ in range(length)])
            drafts |= drafter.drafts(plan, 1, changers, None if takes_hold else start)
        yield drafter.best(drafts, tried, shortlist=1)


def wakes(drafter: Drafter, callers: int) -> Source:
    """Callers wait for unlike things, and each call of the last changes which could go on."""
    draws, tried = drafter.draws, Counter[Hashable]()
    places = [each for each in drafter.starts if drafter.blocked(each)]
    while places and drafter.changers:
        yield None
        start = draws.pick(places[: 1 + draws.below(len(places))])
        if not (unlike := dict.fromkeys(drafter.blocked(start) + drafter.blocked(start))):
            continue
        shuffled = cycle(draws.shuffled(unlike))
        waiters = [[by_caller(next(shuffled), each)] for each in range(1, callers + 1)]
        if caller_positions(waiters[0][0].method):  # Caller 0 holds it, and lets go afterwards.
            yield drafter.finished(Draft([start], waiters))
        section = [*waiters[:-1], []]
        for number in range(draws.pick([2, 2, 2, 3])):
            if not (options := _stirring(drafter, section, (start.state,))):
                break
            best = min(options, key=tried.__getitem__)
            section = options[best]
            tried[best] += 1
            if number and draws.chance(1 / tried[best]):  # `waits` covers a single call.
                yield drafter.finished(Draft([start], section))


def crowds(drafter: Drafter, callers: int) -> Source:
    """Every caller waits, and one call of caller 0 lets several of them go on."""
    draws, tried = drafter.draws, Counter[Hashable]()
    leads: dict[Hashable, Program] = {}  # After each of these, some call frees a caller.
    blocking = list({e.method: None for start in drafter.starts for e in drafter.blocked(start)})
    while blocking and drafter.changers:
        yield None
        if leads and draws.chance(0.5):
            history = drafter.with_a_call_doubled(draws.pick(list(leads.values())))
        else:
            history = [(), *drafter.walk(2 + draws.below(5), grows=False, spread=2)][-1]
        if (start := drafter.foresee(history)) is None:
            continue
        world, method = (start.state,), draws.pick(blocking)
        waiters = [drafter.draw(method, world, caller=each + 1) for each in range(callers)]
        if not all(drafter.model.predict(world, each).blocks for each in waiters):
            continue
        for call in [drafter.draw(each, world) for each in drafter.changers]:
            kind = call.method, method
            if count := freed(drafter.model, world, call, waiters):
                if len(history) <= len(leads.get(kind, history)):
                    leads[kind] = history
                tried[kind, count] += 1
                if count > 1 and draws.chance(1 / tried[kind, count]):
                    yield Draft([start], [[each] for each in waiters]).program((call, Look(0)))


def _stirring(
    drafter: Drafter, callers: list[list[Call]], world: World
) -> dict[Hashable, list[list[Call]]]:
    """Ways to give the last caller one more call, which frees another or holds it up again."""
    options: dict[Hashable, list[list[Call]]] = {}
    for _ in range(DRAFTS):
        longer = callers.copy()
        drafter.extend(longer, len(callers), [drafter.draws.pick(drafter.changers)], world)
        if longer != callers and (turns := waiting(drafter.model, world, longer))[-1] != turns[-2]:
            options[turns, *(each.method for each in longer[-1])] = longer
    return options
