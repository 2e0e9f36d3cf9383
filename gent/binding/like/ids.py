"""Ids that a class makes up at random: which calls give one, and which parameters take one back."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any
from uuid import UUID

from gent.binding.like.trying import Bench, History, Way
from gent.engine.guards.limits import Overrun
from gent.engine.guards.wall import Blocked
from gent.engine.sorts import Opaque

_SHORTEST_TEXT, _LEAST_NUMBER = 6, 2**20  # Anything less may come twice by chance.
_TRIES = 40  # A draw from a short list would repeat in so many.


def id_givers(bench: Bench, ways: Sequence[Way], start: History) -> Iterator[Way]:
    """The changes that give another id on each new object."""
    for way in ways:
        if "changes" in way.effects and any(map(_may_be_an_id, way.results)):
            ids = set()
            with suppress(Exception, Overrun, Blocked):
                for _ in range(_TRIES):
                    result = bench.call(way, way.accepted[0], bench.build(start), start)
                    if not _may_be_an_id(result) or result in ids:
                        break
                    ids.add(result)
            if len(ids) == _TRIES:
                yield way


def id_takers(
    bench: Bench, ways: Sequence[Way], givers: Sequence[Way], start: History, ids: Opaque
) -> list[Way]:
    """A further way for each parameter that takes an id, and for others of the same name."""
    methods = [e for e in ways if e.parameters and next(iter(e.parameters.values())).is_object]
    names = {
        name
        for way in methods
        for name, sort in way.parameters.items()
        if not sort.is_object and any(bench.knows_its_id(way, name, e, start) for e in givers)
    }
    return [
        replace(way, parameters=way.parameters | dict.fromkeys(taken, ids), is_guessed=False)
        for way in methods
        if (taken := names.intersection(way.parameters))
    ]


def _may_be_an_id(result: Any) -> bool:
    if isinstance(result, str | bytes):
        return len(result) >= _SHORTEST_TEXT
    return isinstance(result, UUID) or (type(result) is int and result >= _LEAST_NUMBER)
