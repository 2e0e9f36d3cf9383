"""Walks that choose each call, for rules about what must be refused.

A forbidden call may wrongly have been let through by any event since it became forbidden. Each
such pair is a suspicion. A walk attempts the call with the most new suspicions, or else makes a
call that is itself new or that raises some. It thinks more than it calls, which suits slow systems.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

from ..methods import Method
from ..observing import spread
from ..oracles.base import Expected, Prediction
from ..programs import Step
from ..sorts import Draws
from .base import Search
from .walker import Walker

_LONGEST = 100
_MOST_CALLS = 32  # That one walk chooses among.
_RECENT = 12  # Events that are suspected.
_WORK_FOR_A_CHOICE = 300

Weights = Mapping[Any, float]  # What a call would check, and how much each of those things counts.


class Option(NamedTuple):
    """A call, but for its objects. The walk's own object takes each of their places."""

    method: Method
    values: tuple[Any, ...]

    def on(self, subject: Any) -> tuple[Any, ...]:
        objects = self.method.objects
        return tuple([subject if at in objects else e for at, e in enumerate(self.values)])

    def take(self, walker: Walker) -> bool:
        """Make the call. If it gives an object of another sort, the walk stays with its own."""
        before = walker.current
        accepted = walker.call(self.method, self.on(before))
        if self.method.result is not self.method.owner:
            walker.current = before
        return accepted

    def seen_from(self, other: "Option") -> tuple[Any, ...]:
        """Its operation, and which of its arguments the other call has too."""
        return self.method.operation, *(each in other.values for each in self.values)


def options(walker: Walker, width: int = 2, turn: int = 0) -> list[Option]:
    """The moves of the walker's object, on about `width` values of each sort."""
    oracle, subject = walker.oracle, walker.subject
    relevant, found = oracle.relevant(subject.state), []
    methods = [each for each in walker.search.methods_of(subject.sort) if oracle.is_move(each)]
    for method in methods:
        pools: list[Sequence[Any]] = []
        for sort in method.sorts:
            if sort.is_object:
                pools.append([None] if sort is subject.sort else [])
            else:
                named = [*relevant.get(sort, ())[:4], *sort.constants[:2]]
                pools.append(list(dict.fromkeys([*sort.small(width), *named])))
        most = max(4, _MOST_CALLS // len(methods))
        found += [Option(method, values) for values in spread(pools, most, turn)]
    return found


def probe_refusals(search: Search) -> str:
    tried: Counter[Any] = Counter()
    calls = search.session.calls
    for number in count():
        if not search.has_left() or not search.sorts:
            break
        search.overhead += _WORK_FOR_A_CHOICE
        program: list[Step] = []
        with search.trial(program) as run:
            walker = Walker(search, run, program, Draws(f"{search.seed} probe {number}"))
            sort = search.sorts[number % len(search.sorts)]
            if walker.create(sort):
                turn = number // len(search.sorts)
                Probe(walker, options(walker, (2, 2, 3, 2, 4)[turn % 5], turn), tried).go(_LONGEST)
    return f"{number:,} guided walks of {search.session.calls - calls:,} calls in all"


class _Outlook(NamedTuple):
    """What the oracle expects of each option after some events."""

    events: list[Option]
    predictions: dict[Option, Prediction]
    since: dict[tuple[Option, Any], int]  # The event from which a rule has forbidden an option.


class Probe:
    def __init__(self, walker: Walker, choices: Sequence[Option], tried: Counter[Any]) -> None:
        self.walker, self.search, self.options, self.tried = walker, walker.search, choices, tried
        self.refused: Counter[Any] = Counter()  # Allowed calls that the class would not take.
        self.views = {one: {each: each.seen_from(one) for each in choices} for one in choices}

    def go(self, steps: int) -> None:
        walker = self.walker
        now = self._outlook(walker.subject.state, [], {})
        for _ in range(steps):
            if not self.search.has_left():
                return
            work = self.search.work
            checks = self._checks(now)
            worths = self._worths(now, checks)
            self.search.overhead += _WORK_FOR_A_CHOICE - (self.search.work - work)
            if max(worths.values(), default=0) < 0.002:
                return
            option = max(worths, key=lambda each: worths[each] * (1 + 0.3 * walker.draws.random()))
            self.tried.update(checks[option].keys())
            if option.take(walker):
                self.refused[option] = 0
                now = self._outlook(walker.subject.state, [*now.events, option], now.since)
            elif now.predictions[option].expected is not Expected.REFUSAL:
                self.refused.update([option, (option, len(now.events))])

    def _outlook(self, state: Any, events: list[Option], since: Mapping[Any, int]) -> _Outlook:
        outlook = _Outlook(events, {}, {})
        for option in self.options:
            prediction = self.search.oracle.predict(option.method, option.on(state))
            if prediction.expected is not Expected.FORBIDDEN or prediction.questions:
                outlook.predictions[option] = prediction
            if prediction.expected is Expected.REFUSAL:
                for rule in prediction.rules or [None]:
                    outlook.since[option, rule] = since.get((option, rule), len(events) - 1)
        return outlook

    def _checks(self, now: _Outlook) -> dict[Option, Weights]:
        checks: dict[Option, Weights] = dict(self._suspicions(now))
        for option, prediction in now.predictions.items():
            if option not in checks:
                rules = prediction.rules
                checks[option] = {
                    **{(option.method, rule): 1 / len(rules) for rule in rules},
                    (option, *rules): 0.2,
                    (option, "after", *now.events[-1:]): 0.1,
                }
        return checks

    def _suspicions(self, outlook: _Outlook) -> Iterator[tuple[Option, Weights]]:
        events = outlook.events
        for option, prediction in outlook.predictions.items():
            if prediction.expected is not Expected.REFUSAL:
                continue
            rules, view = prediction.rules or [None], self.views[option]
            start = max(0, min(outlook.since[option, each] for each in rules))
            what, since = (option.method, *rules), [view[each] for each in events[start:]]
            times = min(events.count(option), 5)
            weights: dict[Any, float] = {
                what: 2,
                **{(what, each): 2 for each in since[-_RECENT:]},
                # A permission that has been taken away is the likeliest to linger.
                (what, "cause", *since[:1], times > 0): 3 if times else 1,
                (what, "last", *since[-1:]): 0.5,
                (what, "accepted before", times): 0.3,
                (what, "last two", *(view[each] for each in events[-2:])): 0.1,
                (what, option): 0.2,
            }
            # With several rules against it, a call is refused even if one is not enforced.
            share = 0.15 ** (len(rules) - 1) if prediction.rules else 0.02
            yield option, {key: share * weight for key, weight in weights.items()}

    def _worths(self, now: _Outlook, checks: Mapping[Option, Weights]) -> dict[Option, float]:
        worths = {option: self._worth(weights) for option, weights in checks.items()}
        allowed = {o: p for o, p in now.predictions.items() if p.expected is not Expected.REFUSAL}
        at_stake = max((worths[each] for each in worths if each not in allowed), default=0)
        for option, prediction in allowed.items():
            if prediction.state is not None:
                then = self._outlook(prediction.state, [*now.events, option], now.since)
                raised = max((self._worth(each) for _, each in self._suspicions(then)), default=0)
                worths[option] += max(0, raised - at_stake)
            refusals = self.refused[option] + 4 * self.refused[option, len(now.events)]
            worths[option] *= 0.7**refusals
        return worths

    def _worth(self, weights: Weights) -> float:
        tried = self.tried.get
        return sum([weight / (1 + tried(key, 0)) ** 3 for key, weight in weights.items()])
