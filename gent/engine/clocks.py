"""Time that passes only when a test says so.

Each object gets a clock of its own, which starts at midnight. Objects that are made from it share
that clock.
"""

import gc
import math
import sys
import threading
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from functools import partial
from types import CellType, FunctionType
from typing import Any, ClassVar

_START = 86_400.0  # Not zero, which no real clock shows and which a class may take for "never".
_FIRST_DAY = datetime(2030, 1, 1, tzinfo=UTC)
_MONOTONIC = ("monotonic", "monotonic_ns", "perf_counter", "perf_counter_ns", "sleep")
# These measure how long they really wait, so they keep real time.
_REAL_TIME = (
    *("asyncio", "anyio", "concurrent", "multiprocessing", "queue", "selectors", "socket"),
    *("subprocess", "threading", "_pytest", "pytest_timeout", "hypothesis"),
    __name__.rpartition(".")[0],
)


class CutShort:
    """What a wait gives if it has ended early, since timers kept going off."""


class Clock:
    """What a refinement's `clock` is: call it for the time in seconds."""

    running: ClassVar["Clock | None"] = None  # That of the latest call.

    def __init__(self) -> None:
        self.now = _START
        self.take_over()

    def __call__(self) -> float:
        return self.now

    def sleep(self, seconds: float) -> None:
        if seconds < 0:
            raise ValueError("sleep length must be non-negative")
        self.move_to(self.now + seconds)

    async def wait(self, seconds: float) -> CutShort | None:
        """As `sleep`, but asyncio's timers go off on the way."""
        from .awaiting import pass_time

        return await pass_time(self, seconds)

    def move_to(self, instant: float) -> None:
        self.now = max(self.now, instant)
        self.take_over()

    def take_over(self) -> float:
        """A call on this clock's object comes next. Gives the time."""
        Clock.running = self
        return self.now


class FakedTime(Clock):
    """A clock that the modules `time` and `datetime` go by, until `restore_time`."""

    def take_over(self) -> float:
        _faking.follow(self)
        return super().take_over()


def run_by_the_clock(main: Awaitable[Any]) -> Any:
    """As `asyncio.run`, on a loop whose timers go by the clocks that `main` makes."""
    from .awaiting import Loop

    try:
        with closing(Loop(most_stops=math.inf)) as loop:
            return loop.wait_for(main)
    finally:
        Clock.running = None


def restore_time() -> None:
    Clock.running = None
    _faking.stop()


def seconds_preparing() -> float:
    """How long it has taken to find where `time` is held, which grows with the process's heap."""
    return _faking.seconds_looking


class _Faking:
    """time-machine fakes the time of day. It leaves the monotonic clocks and `sleep` alone."""

    def __init__(self) -> None:
        self.clock: Clock | None = None
        self.thread = 0
        self.seconds_looking = 0.0
        self._shown = _START
        self._undo = ExitStack()
        self._places: list[tuple[Callable[[Any], None], Any, Any]] = []
        self._modules = 0  # How many there were when the places were found.

    def follow(self, clock: Clock) -> None:
        if self.clock is None:
            self._start()
        self.clock = clock
        if clock.now != self._shown:
            # One float would round, and objects on two clocks would no longer agree on midnight.
            seconds, rest = divmod(_nanoseconds(clock.now) - _nanoseconds(self._shown), 10**9)
            self._traveller.shift(seconds)
            self._traveller.shift((rest + 0.25) / 10**9)
            self._shown = clock.now

    def stop(self) -> None:
        self._undo.close()
        self.clock = None

    def _start(self) -> None:
        import time_machine

        self._traveller = self._undo.enter_context(time_machine.travel(_FIRST_DAY, tick=False))
        self._shown, self.thread = _START, threading.get_ident()
        if self._modules != len(sys.modules):
            started = time.perf_counter()
            self._modules, self._places = len(sys.modules), list(_places())
            self.seconds_looking += time.perf_counter() - started
        for assign, real, fake in self._places:
            assign(fake)
            self._undo.callback(assign, real)


class _Fake:
    """Stands for one function of `time`. It is no function, so that a class does not bind it."""

    def __init__(self, name: str) -> None:
        self.__name__, self.real = name, getattr(time, name)

    def __call__(self, *args: Any) -> Any:
        clock, caller = _faking.clock, sys._getframe(1).f_globals.get("__name__", "")
        if clock is None or f"{caller}.".startswith(_REAL_PREFIXES):
            return self.real(*args)
        if self.__name__ == "sleep":
            # Another thread that polls would otherwise make time race.
            return (clock.sleep if threading.get_ident() == _faking.thread else self.real)(*args)
        return _nanoseconds(clock.now) if self.__name__.endswith("_ns") else clock.now


def _nanoseconds(seconds: float) -> int:
    return int(seconds) * 10**9 + round(seconds % 1 * 10**9)


_REAL_PREFIXES = tuple(f"{each}." for each in _REAL_TIME)
_faking = _Faking()
_FAKES = {id(getattr(time, name)): _Fake(name) for name in _MONOTONIC}


def _places() -> Iterator[tuple[Callable[[Any], None], Any, Any]]:
    """Wherever those functions are held: how to assign there, what is there, and its fake."""
    gc.unfreeze()  # The collector does not list frozen objects, and `gent test` freezes modules.
    reals = [each.real for each in _FAKES.values()]
    holders = {id(each): each for each in gc.get_referrers(*reals)}
    for fake in _FAKES.values():
        holders.pop(id(vars(fake)), None)
    for owner in gc.get_referrers(*holders.values()):
        if type(owner) is FunctionType and id(owner.__defaults__) in holders:
            defaults: Any = owner.__defaults__
            faked = tuple(_FAKES.get(id(each), each) for each in defaults)
            yield partial(setattr, owner, "__defaults__"), defaults, faked
    for kind in (each for each in gc.get_objects() if issubclass(type(each), type)):
        for name, member in vars(kind).items():
            function = member.__func__ if type(member) is staticmethod else member
            if id(function) in _FAKES:  # Unlike its dict, this clears the class's caches.
                yield partial(type.__setattr__, kind, name), member, _FAKES[id(function)]
    for holder in holders.values():
        if type(holder) is CellType:
            real = holder.cell_contents
            yield partial(setattr, holder, "cell_contents"), real, _FAKES[id(real)]
        elif type(holder) is not _Fake:
            names = holder if type(holder) is dict else getattr(holder, "__dict__", {})
            for name, real in list(names.items()) if type(names) is dict else ():
                if id(real) in _FAKES:
                    yield partial(names.__setitem__, name), real, _FAKES[id(real)]
