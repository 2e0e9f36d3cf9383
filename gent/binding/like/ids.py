"""Ids that a class makes up at random: which calls give one, and which parameters take one back."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, product
from typing import Any, NamedTuple
from uuid import UUID

from gent.binding.like.trying import Bench, History, Way, rows_for
from gent.engine.guards.limits import Overrun
from gent.engine.guards.wall import Blocked
from gent.engine.search.insides import insides
from gent.engine.sorts import Opaque
from gent.engine.sorts.opaque import fields_of, picked

_SHORTEST_TEXT, _LEAST_NUMBER = 6, 2**20  # Anything less may come twice by chance.
_TRIES = 40  # A draw from a short list would repeat in so many.
_FAILURES = (Exception, Overrun, Blocked)


class Giver(NamedTuple):
    """A call that gives a new id, after this history."""

    way: Way
    row: tuple[Any, ...]
    history: History
    path: str  # Python that picks the id out of the result.

    def give(self, bench: Bench, subject: Any) -> Any:
        return picked(bench.call(self.way, self.row, subject, self.history), self.path)


def id_givers(bench: Bench, ways: Sequence[Way], histories: Sequence[History]) -> Iterator[Giver]:
    """The changes whose result is an id, or holds one, that is new for each object."""
    for way in (each for each in ways if each.effects & {"changes", "hidden"}):
        parts = (part for each in way.results for part in [("{}", each), *fields_of(each)])
        paths = dict.fromkeys(path for path, value in parts if _may_be_an_id(value))
        rows = dict.fromkeys(way.accepted)
        options = (Giver(way, row, e, path) for path, e, row in product(paths, histories, rows))
        if giver := next((each for each in options if _is_random(bench, each)), None):
            yield giver


def id_takers(bench: Bench, ways: Sequence[Way], givers: Sequence[Giver], ids: Opaque) -> list[Way]:
    """A further way for each method with parameters that take ids, or have the names of such."""
    methods = [e for e in ways if e.parameters and next(iter(e.parameters.values())).is_object]
    names = {name for way, each in product(methods, givers) for name in _taking(bench, way, each)}
    return [
        replace(way, parameters=way.parameters | dict.fromkeys(taken, ids), is_guessed=False)
        for way in methods
        if (taken := names.intersection(way.parameters))
    ]


def _may_be_an_id(value: Any) -> bool:
    if isinstance(value, str | bytes):
        return len(value) >= _SHORTEST_TEXT
    return isinstance(value, UUID) or (type(value) is int and value >= _LEAST_NUMBER)


def _is_random(bench: Bench, giver: Giver) -> bool:
    seen = set()
    with suppress(*_FAILURES):
        for _ in range(_TRIES):
            value = giver.give(bench, bench.build(giver.history))
            if not _may_be_an_id(value) or value in seen:
                break
            seen.add(value)
    return len(seen) == _TRIES


def _taking(bench: Bench, way: Way, giver: Giver) -> Sequence[str]:
    """One parameter, or else two, with which the call knows its object's ids from another's."""
    _, *others = way.parameters.items()
    names = [name for name, sort in others if way.is_guessed or not sort.is_object]
    options = [*combinations(names, 1), *combinations(names, 2)]
    for taken, row in product(options, rows_for(list(way.parameters.values()))):
        with suppress(*_FAILURES):
            pair = [bench.build(giver.history), bench.build(giver.history)]
            own, _ = ({name: giver.give(bench, each) for name in taken} for each in pair)
            if len({_fate(bench, way, row, each, own) for each in pair}) == 2:
                return taken
    return ()


def _fate(bench: Bench, way: Way, row: Any, subject: Any, ids: dict[str, Any]) -> Any:
    """Only what chance has no part in: the kind of result, and whether the object changed."""
    arguments = dict(zip(way.parameters, bench.arguments(way, row, subject, ()), strict=True))
    before = insides(subject).fingerprint
    try:
        result = bench.apply(way, list((arguments | ids).values()))
    except Exception as error:
        return type(error)
    return type(result), bool(result), insides(subject).fingerprint == before
