"""Locks and clocks that wait inside the scheduler, and putting them where the class finds them.

Conditions, events, semaphores and queues are Python code on top of these. In a thread that is not
scheduled, each stand-in does what the real thing does, so one that outlives a test does no harm.
"""

import _thread
import queue
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from types import BuiltinMethodType, CellType, FunctionType, ModuleType
from typing import Any


class _Local(threading.local):
    thread: Any = None  # The scheduled thread that this is.


local = _Local()


def _note_handover() -> None:
    if local.thread:
        local.thread.note_handover()


class Clock:
    """Virtual time, as seconds on from when it was made."""

    now = 0.0

    def reader(self, real: Callable[[], float], unit: int = 1) -> Callable[[], float]:
        start = real()

        def read() -> float:
            self.now += 1e-6  # Code that watches the clock must see it move.
            return start + (self.now if unit == 1 else int(self.now * unit))

        return read

    def sleep(self, seconds: float) -> None:
        if local.thread:
            local.thread.wait_until(lambda: False, max(seconds, 1e-6))
        else:
            self.now += seconds
            time.sleep(min(seconds, 0.001))


class Lock:
    def __init__(self, real: Any = None) -> None:
        self._real: Any = real or _thread.allocate_lock()
        self._is_held = False  # For a fingerprint to see.

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if not (blocking and local.thread):
            if not self._real.acquire(blocking, timeout):
                return False
        else:
            while not self._real.acquire(False):
                seconds = None if timeout < 0 else timeout
                if not local.thread.wait_until(lambda: not self._real.locked(), seconds):
                    return False
        self._is_held = True
        _note_handover()
        return True

    def release(self) -> None:
        self._is_held = False
        self._real.release()
        _note_handover()

    def locked(self) -> bool:
        return bool(self._real.locked())

    def __enter__(self) -> bool:
        return self.acquire()

    def __exit__(self, *_: object) -> None:
        self.release()

    def _at_fork_reinit(self) -> None:
        self._real._at_fork_reinit()


class SimpleQueue(queue.SimpleQueue[Any]):
    def put(self, item: Any, block: bool = True, timeout: float | None = None) -> None:
        super().put(item)
        _note_handover()

    def get(self, block: bool = True, timeout: float | None = None) -> Any:
        if block and local.thread and self.empty():
            local.thread.wait_until(self.qsize, timeout)
            block = False
        return super().get(block, timeout)


_RLock: Any = threading._PyRLock  # type: ignore[attr-defined]
_NATIVE_LOCKS = (_thread.LockType, _thread.RLock)


class StandIns:
    """Replaces locks and clocks, under whatever name, in all that some objects can reach."""

    def __init__(self, undo: ExitStack) -> None:
        self.clock, self._undo = Clock(), undo
        self._locks: list[Any] = []  # Those that stand for locks which were made beforehand.
        clocks: dict[str, Any] = {"sleep": self.clock.sleep}
        for name in ("time", "monotonic", "perf_counter"):
            clocks[name] = self.clock.reader(getattr(time, name))
            clocks[f"{name}_ns"] = self.clock.reader(getattr(time, f"{name}_ns"), 10**9)
        locks = {"allocate_lock": Lock, "RLock": _RLock}
        self._for: dict[int, Any] = {id(threading.Lock): Lock, id(queue.SimpleQueue): SimpleQueue}
        for module, names in ((time, clocks), (_thread, locks)):
            self._for |= {id(getattr(module, name)): new for name, new in names.items()}
            self._for[id(module)] = ModuleType(module.__name__)
            vars(self._for[id(module)]).update(vars(module) | names)
        self._times = [id(time), *(id(getattr(time, name)) for name in clocks)]

    def install(self, roots: Iterable[Any], has_clock: bool) -> None:
        for module in (threading, queue):
            for name, value in list(vars(module).items()):
                if id(value) in self._for:
                    self._replace(value, partial(setattr, module, name))
        if has_clock:  # The suite fakes time for the class.
            for each in self._times:
                del self._for[each]
        seen, pending = {}, list(roots)
        while pending:
            holder = pending.pop()
            if id(holder) not in seen:
                seen[id(holder)] = holder
                for value, put in _contents(holder):
                    if not (put and self._replace(value, put)):
                        pending.append(value)

    def unlock(self) -> None:
        """Free the locks that outlive an object, which an abandoned call may have left held."""
        for lock in self._locks:
            lock._at_fork_reinit()

    def _replace(self, value: Any, put: Callable[[Any], None]) -> bool:
        if type(value) is BuiltinMethodType and type(value.__self__) in _NATIVE_LOCKS:
            new = getattr(self._lock_for(value.__self__), value.__name__, None)
        elif type(value) in _NATIVE_LOCKS:
            new = self._lock_for(value)
        else:
            new = self._for.get(id(value))
        if new is not None:
            with suppress(AttributeError, TypeError):  # The holder may be read-only.
                put(new)
                self._undo.callback(put, value)
        return new is not None

    def _lock_for(self, real: Any) -> Any:
        if id(real) not in self._for:
            self._locks.append(Lock(real) if type(real) is _thread.LockType else _RLock())
            self._for[id(real)] = self._locks[-1]
        return self._for[id(real)]


@contextmanager
def standing_in(namespace: dict[str, Any], has_clock: bool) -> Iterator[StandIns]:
    """The stand-ins, for the code that a namespace's names lead to."""
    with ExitStack() as undo:
        stand_ins = StandIns(undo)
        stand_ins.install([namespace], has_clock)
        yield stand_ins


def _contents(holder: Any) -> Iterator[tuple[Any, Callable[[Any], None] | None]]:
    """What an object holds, each with a way to replace it. It calls none of the user's code."""
    kind = type(holder)
    if kind is dict:
        if _is_users(holder.get("__name__")):
            for key, value in list(holder.items()):
                if type(key) is not str or not key.startswith("__"):
                    yield value, partial(holder.__setitem__, key)
    elif kind is list:
        yield from ((each, partial(holder.__setitem__, at)) for at, each in enumerate(holder[:256]))
    elif kind is tuple:
        yield from ((each, None) for each in holder[:256])
    elif kind is CellType:
        with suppress(ValueError):  # It is empty.
            yield holder.cell_contents, partial(setattr, holder, "cell_contents")
    elif kind is FunctionType:
        for each in (holder.__globals__, holder.__closure__, holder.__kwdefaults__, vars(holder)):
            yield each, None
        for at, each in enumerate(holder.__defaults__ or ()):
            yield each, partial(_set_default, holder, at)
    elif kind is property:
        yield (holder.fget, holder.fset), None
    elif issubclass(kind, type):
        if _is_users(holder.__module__):
            yield holder.__bases__, None
            for name, value in list(vars(holder).items()):
                yield value, partial(type.__setattr__, holder, name)
    elif kind.__dictoffset__ and (issubclass(kind, ModuleType) or _may_hold_locks(kind)):
        with suppress(AttributeError, TypeError):
            yield (kind, object.__getattribute__(holder, "__dict__")), None


def _set_default(function: Any, at: int, value: Any) -> None:
    function.__defaults__ = (*function.__defaults__[:at], value, *function.__defaults__[at + 1 :])


def _may_hold_locks(kind: type) -> bool:
    is_standard = kind.__module__ in ("threading", "queue", "functools", "builtins", "types")
    return kind is not threading.Thread and (is_standard or _is_users(kind.__module__))


def _is_users(module: object) -> bool:
    if not isinstance(module, str):
        return True
    package = module.partition(".")[0]
    is_tool = package in ("pytest", "_pytest") or module.startswith(__name__.rsplit(".", 2)[0])
    return not is_tool and package not in sys.stdlib_module_names
