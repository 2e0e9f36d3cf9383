"""A call of the program's, read as calls of the spec's operations on the model's values."""

import reprlib
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from gent.engine.oracles.base import Expected, Prediction
from gent.engine.sorts import LeftOut, ListOf, NotOfSort, Sort
from gent.monitoring.bulk import Recording, can_record, items_of
from gent.monitoring.elements import LiveElements
from gent.monitoring.live import LiveSpec
from gent.monitoring.patterns import Key, Pattern
from gent.monitoring.tracks import Track


@dataclass(frozen=True, eq=False)
class Member:
    """A method or a property of the monitored class, with the bindings that call it."""

    name: str
    function: Callable[..., Any]
    patterns: Sequence[Pattern]
    positions: dict[str, int]
    only_reads: bool

    @cached_property
    def takes_iterables(self) -> bool:
        return any(each.iterables for each in self.patterns)


@dataclass
class Reading:
    pattern: Pattern
    reals: list[Any]
    values: list[Any] = field(default_factory=list)  # The same, in the model's form.
    prediction: Prediction = field(init=False)
    is_foreign: bool = False  # An argument has a type that no suite gives, and may be rejected.
    presumed: str = ""  # What the reading takes for granted, though the spec does not say it.


class Call(NamedTuple):
    member: Member
    receiver: Any
    given: dict[Key, Any]
    track: Track | None

    def show(self) -> str:
        shown = (
            f"{key}={reprlib.repr(value)}" if isinstance(key, str) else reprlib.repr(value)
            for key, value in self.given.items()
        )
        suffix = "" if self.member.name == "__init__" else f".{self.member.name}"
        return f"{type(self.receiver).__name__}{suffix}({', '.join(shown)})"

    def record_iterators(self) -> bool:
        """Put a Recording in place of each iterator whose items a binding needs to know."""
        keys = {
            key
            for pattern in self.member.patterns
            for key in pattern.iterables
            if can_record(self.given.get(key)) and pattern.match(self.receiver, self.given)
        }
        for key in keys:
            self.given[key] = Recording(self.given[key])
        return bool(keys)


class Reader:
    def __init__(
        self, live: LiveSpec, patterns: Sequence[Pattern], tracked: Callable[[Any], Track | None]
    ) -> None:
        """`tracked` gives an object's track, if that is up to date."""
        self.live, self.tracked = live, tracked
        self._creator = next((each for each in patterns if not each.method.sorts), None)
        # The ways to read the call that adds one item: for a dict, a new key or any key.
        adding = [each for each in patterns if _adds_an_item(each)]
        first = next((each for each in adding if each.method.constructor), None)
        self._adders = [
            each.method
            for each in adding
            if first and (each.name, each.places) == (first.name, first.places)
        ]

    def readings(self, call: Call) -> Iterator[Reading]:
        if call.track and call.track.lost and call.member.name != "__init__":
            return  # Another thread has come between.
        built: dict[tuple[int, bool], Any] = {}
        for pattern in call.member.patterns:
            if (reals := pattern.match(call.receiver, call.given)) is None:
                continue
            reading = Reading(pattern, reals)
            values = reading.values
            try:
                for at, (sort, real) in enumerate(zip(pattern.method.sorts, reals, strict=True)):
                    if at == pattern.receiver and call.track:
                        values.append(call.track.state)
                        reading.presumed = reading.presumed or call.track.presumed
                    elif sort.is_object:
                        values.append(self._state(call, reading, real, built))
                    else:
                        values.append(self._value(reading, sort, real))
            except NotOfSort:
                continue
            reading.prediction = self.live.predict(pattern.method, tuple(values))
            yield reading

    def presume(self, call: Call) -> Any:
        """The state after a call with no binding, if it adds the items of its one argument."""
        if len(call.given) != 1:
            return None
        (real,) = call.given.values()
        if isinstance(real, str | bytes):
            return None
        if call.member.name == "__init__":
            return self._filled(None, real)
        if call.track and not (call.member.patterns or call.member.only_reads):
            return self._filled(call.track.state, real)
        return None

    def _value(self, reading: Reading, sort: Sort, real: Any) -> Any:
        if isinstance(sort, LiveElements | LeftOut):
            return sort.from_python(real)
        if isinstance(real, Recording):
            reading.is_foreign, real = True, real.recorded()
        elif isinstance(sort, ListOf) and not isinstance(real, Collection):
            raise NotOfSort  # To see its items would use them up.
        try:
            value = sort.from_python(real)
            is_listed = value in self.live.listed.get(sort, [value])
            reading.is_foreign |= not is_listed or type(sort.to_python(value)) is not type(real)
        except Exception:
            raise NotOfSort from None
        return value

    def _state(self, call: Call, reading: Reading, real: Any, built: dict[Any, Any]) -> Any:
        pattern = reading.pattern
        if isinstance(real, self.live.subclass):
            track = self.tracked(real)
            if track is None or pattern.is_reversed:
                raise NotOfSort
            reading.presumed = reading.presumed or track.presumed
            return track.state
        key = (id(real), pattern.is_reversed)
        if key not in built and pattern.method.gives_object:
            built[key] = self._filled(None, real, pattern.is_reversed)
        if built.get(key) is None:
            raise NotOfSort
        reading.is_foreign = True
        if not pattern.is_conventional or isinstance(real, str):
            reading.presumed = f"{call.show()} takes the items in order"
        return built[key]

    def _filled(self, state: Any, real: Any, is_reversed: bool = False) -> Any:
        """The state with the items added one by one. With no state, those of a new object."""
        if not self._adders or isinstance(real, self.live.subclass):
            return None
        sorts = self._adders[0].sorts[1:]
        if (rows := items_of(real, len(sorts))) is None:
            return None
        if state is None and self._creator:
            state = self.live.predict(self._creator.method, ()).state
        for row in reversed(rows) if is_reversed else rows:
            if state is None:
                break
            try:
                values = (state, *[s.from_python(e) for s, e in zip(sorts, row, strict=True)])
            except NotOfSort:
                return None
            predictions = (self.live.predict(each, values) for each in self._adders)
            state = next((e.state for e in predictions if e.expected is Expected.ACCEPTANCE), None)
        return state


def _adds_an_item(pattern: Pattern) -> bool:
    method = pattern.method
    return method.gives_object and method.objects == [0] and len(method.sorts) in (2, 3)
