"""Trying a call on a few small objects, to see which arguments it takes and what it does.

Use it behind the wall. A call that hangs, or would reach beyond the wall, is given up.
"""

import asyncio
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from gent.engine.guards.limits import Overrun
from gent.engine.guards.wall import Blocked, Wall
from gent.engine.methods import Code, state_after
from gent.engine.search.insides import insides
from gent.engine.sorts import NotOfSort, Sort

_PLACES = (1, 3, 4, 0)  # Among a sort's least values. For integers these are 1, 2, 3 and 0.
_MOST_CONSTANTS = 10


@dataclass(eq=False)
class Way:
    """One way to call a member, and what trying it has shown."""

    name: str
    kind: str
    code: str
    parameters: dict[str, Sort]
    is_guessed: bool = False
    accepted: list[tuple[Any, ...]] = field(default_factory=list)  # Arguments, in the model's form.
    refusals: int = 0
    misfits: int = 0  # Calls that raised as they do for an argument of a wrong type.
    effects: set[str] = field(default_factory=set)  # Of: changes, makes, grows and hidden.
    results: list[Any] = field(default_factory=list)
    function: Any = None  # The reference's.
    kept: set[str] = field(default_factory=set)  # The arguments that the reference holds on to.
    id_path: str = ""  # Python that picks a random id out of its result.
    stopped: str = ""  # Why it was given up.

    @property
    def awaits(self) -> bool:
        return self.code.startswith("await ")

    @property
    def fit(self) -> int:
        """From 0, if the sorts are surely wrong, to 3."""
        if self.accepted:
            return 2 if self.misfits else 3
        return 1 if self.refusals and not self.misfits else 0


History = Sequence[tuple[Way, tuple[Any, ...]]]  # It starts with a creator.


class Bench:
    """`namespace` has the names that the code uses."""

    def __init__(self, namespace: dict[str, Any], wall: Wall) -> None:
        self.namespace, self.wall = namespace, wall
        self.calls = 0
        self.uses_files = False
        self._functions: dict[Code, Any] = {}

    def try_out(
        self, way: Way, histories: Sequence[History], owner: Any, then: History = ()
    ) -> None:
        """After each of the histories. An object that it creates must take the calls of `then`."""
        sorts = list(way.parameters.values())
        needs_object = any(each.is_object for each in sorts)
        for history in histories if needs_object else [()]:
            for row in rows_for(sorts):
                try:
                    self._try(way, row, history, owner, then)
                except (Overrun, Blocked) as stop:
                    way.stopped = stop.advice if isinstance(stop, Blocked) else str(stop)
                    return
                except NotOfSort:
                    continue
                except (TypeError, AttributeError):
                    way.misfits += 1
                except (Exception, SystemExit):
                    way.refusals += 1
                finally:
                    self.uses_files |= bool(os.listdir(self.wall.folder))
                    if self.uses_files:
                        self.wall.empty()
                if way.misfits > 2 and not way.accepted:
                    return

    def build(self, history: History, subject: Any = None) -> Any:
        for way, row in history:
            try:
                result = self.call(way, row, subject, history[:1])
            except Exception:
                if subject is None:
                    raise NotOfSort from None
                continue
            if subject is None or "makes" in way.effects:
                subject = result if subject is None else state_after(subject, result)
        return subject

    def _try(self, way: Way, row: Any, history: History, owner: Any, then: History) -> None:
        subject = self.build(history)
        before = insides(subject)
        arguments = self.arguments(way, row, subject, history)
        result = self.apply(way, arguments)
        if owner:
            held = insides(subject, result).mutable
            way.kept |= {n for n, e in zip(way.parameters, arguments, strict=True) if id(e) in held}
        if isinstance(result, Iterator) and result is not subject:
            next(result, None)
        if subject is None and owner and isinstance(result, owner):
            way.effects.add("makes")
            for later, values in then:
                try:
                    self.call(later, values, result, ())
                except (TypeError, AttributeError):
                    raise
                except Exception:
                    continue
        elif subject is not None:
            after = insides(subject).fingerprint
            if after != before.fingerprint:
                way.effects.add("changes")
            if not before.is_whole:
                way.effects.add("hidden")
            if state_after(subject, result) is not subject:
                way.effects.add("makes")
                after = insides(result).fingerprint
            if len(after) > len(before.fingerprint):
                way.effects.add("grows")
        way.accepted.append(row)
        way.results.append(None if result is subject else result)

    def call(self, way: Way, row: Any, subject: Any, history: History) -> Any:
        return self.apply(way, self.arguments(way, row, subject, history))

    def arguments(self, way: Way, row: Any, subject: Any, history: History) -> list[Any]:
        """The first object is the subject. Any other is built by the history."""
        arguments = []
        for at, (sort, value) in enumerate(zip(way.parameters.values(), row, strict=True)):
            if not sort.is_object:
                arguments.append(sort.to_python(value))
            else:
                arguments.append(subject if at == 0 or not history else self.build(history))
        return arguments

    def apply(self, way: Way, arguments: Sequence[Any]) -> Any:
        code = Code(tuple(way.parameters), way.code)
        if code not in self._functions:
            self._functions[code] = code.compile(self.namespace, (), way.awaits)
        self.calls += 1
        result = self._functions[code](*arguments)
        return asyncio.run(result) if way.awaits else result


def rows_for(sorts: Sequence[Sort]) -> list[tuple[Any, ...]]:
    """A few arguments: alike, ascending, and then each word that the code mentions."""

    def value(sort: Sort, turn: int) -> Any:
        if sort.is_object:
            return 0
        pool = sort.small(8)
        return pool[_PLACES[turn % len(_PLACES)] % len(pool)]

    rows = [tuple(value(sort, turn) for sort in sorts) for turn in range(len(_PLACES))]
    rows += [tuple(value(s, turn + at) for at, s in enumerate(sorts)) for turn in (-1, 0)]
    for at, sort in enumerate(sorts):
        words = sort.constants[:_MOST_CONSTANTS] if sort.has_text else []
        rows += [(*rows[0][:at], word, *rows[0][at + 1 :]) for word in words]
    return list(dict.fromkeys(rows))
