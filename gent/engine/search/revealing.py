"""Calls that tell a state from its near misses, as the W-method does for state machines.

A near miss is the state after nearly the same history. If no observer tells it from the right
one, a class could be in it unnoticed until later calls, such as an eviction or a wait, show it.
All of this is worked out on the oracle, with no call on the class.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from ..methods import Method
from ..observing import spread
from ..oracles.base import Expected
from ..programs import Call, Look, Program, Step
from ..running import Session
from ..sorts import Sort

_NEAR_MISSES = 3
_PAIRS = 12  # Of states, in the search for calls that tell two apart.


def revealing_calls(session: Session, program: Program, number: int) -> list[list[Step]]:
    """Ways to go on with one of the program's objects."""
    planner = _Planner(session)
    calls = [each for each in program if isinstance(each, Call) and each.method.gives_object]
    sort = next((each.method.result for each in reversed(calls) if each.target == number), None)
    state = planner.state_after(calls, number)
    if sort is None or state is None or len(calls) > 12:
        return []
    found: dict[tuple[Any, ...], None] = {}
    misses = (
        each
        for each in planner.near_misses(calls, number, sort)
        if planner.look_alike(sort, state, each)
    )
    for miss in islice(misses, _NEAR_MISSES):
        if path := planner.telling(sort, state, miss):
            found[path] = None
    return [
        [
            *(Call(method, _placed(method, args, number), number) for method, args in path),
            Look(number),
        ]
        for path in found
    ]


def _placed(method: Method, args: Sequence[Any], value: Any) -> tuple[Any, ...]:
    at = method.objects[0]
    return (*args[:at], value, *args[at + 1 :])


class _Planner:
    def __init__(self, session: Session) -> None:
        self.session, self.oracle = session, session.oracle
        self.firsts = [each[0] for each in session.system.spellings.values()]

    def state_after(self, calls: Sequence[Call], number: int) -> Any:
        states: dict[int | None, Any] = {}
        for call in calls:
            if all(each in states for each in call.uses):
                values = [
                    states[a] if s.is_object else a
                    for s, a in zip(call.method.sorts, call.args, strict=True)
                ]
                state = self.oracle.predict(call.method, tuple(values)).state
                if state is not None:
                    states[call.target] = state
        return states.get(number)

    def near_misses(self, calls: list[Call], number: int, sort: Sort) -> Iterator[Any]:
        """The history with a call left out, moved, given another value, or added."""
        variants = []
        for at in reversed(range(len(calls))):
            before, after = calls[:at], calls[at + 1 :]
            variants += [before + after, [*before, *after, calls[at]]]
            for place, each in enumerate(calls[at].method.sorts):
                if not each.is_object:
                    args = list(calls[at].args)
                    args[place] = next((v for v in each.small(3) if v != args[place]), args[place])
                    variants.append([*before, calls[at]._replace(args=tuple(args)), *after])
        right = self.state_after(calls, number)
        states = [self.state_after(each, number) for each in variants]
        states += [
            self._predict(*move, right).state for move in islice(self._moves(sort, right), 12)
        ]
        seen = {self.oracle.same_as(right)}
        for state in states:
            if state is not None and self.oracle.same_as(state) not in seen:
                seen.add(self.oracle.same_as(state))
                yield state

    def look_alike(self, sort: Sort, one: Any, other: Any) -> bool:
        for method, before, after, prediction in self.session.observations.of_state(sort, one):
            theirs = self.oracle.predict(method, (*before, other, *after))
            if _outlook(prediction) != _outlook(theirs):
                return False
        return True

    def telling(self, sort: Sort, right: Any, miss: Any) -> tuple[Any, ...]:
        """The fewest calls after which the two behave apart. None if there seem to be none."""
        pending: list[tuple[Any, Any, tuple[Any, ...]]] = [(right, miss, ())]
        seen = set()
        for one, other, path in islice(pending, _PAIRS):
            for move in self._moves(sort, one):
                mine, theirs = self._predict(*move, one), self._predict(*move, other)
                if mine.expected is Expected.FORBIDDEN:
                    continue
                if _outlook(mine) != _outlook(theirs):
                    return (*path, move)
                if mine.state is None or theirs.state is None:
                    continue
                pair = self.oracle.same_as(mine.state), self.oracle.same_as(theirs.state)
                if pair[0] != pair[1] and pair not in seen:
                    seen.add(pair)
                    if not self.look_alike(sort, mine.state, theirs.state):
                        return (*path, move)
                    pending.append((mine.state, theirs.state, (*path, move)))
            if len(seen) > 3 * _PAIRS:
                break
        return ()

    def _moves(self, sort: Sort, state: Any) -> Iterator[tuple[Method, tuple[Any, ...]]]:
        relevant = self.oracle.relevant(state)
        changes = [e for e in self.firsts if e.result is e.owner is sort and len(e.objects) == 1]
        for method in sorted(changes, key=lambda each: len(each.sorts)):
            pools = [
                [None]
                if s.is_object
                else list(
                    dict.fromkeys(
                        [
                            *s.small(1)[1:2],
                            *relevant.get(s, s.small(1))[-1:],
                            *relevant.get(s, ())[:2],
                        ]
                    )
                )
                for s in method.sorts
            ]
            yield from ((method, args) for args in spread(pools, 3, 0))

    def _predict(self, method: Method, args: Sequence[Any], state: Any) -> Any:
        return self.oracle.predict(method, _placed(method, args, state))


def _outlook(prediction: Any) -> Any:
    """What a caller can see of a call."""
    return prediction.expected, prediction.shown
