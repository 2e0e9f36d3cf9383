"""The safe classes with their specs, and faults to seed in them. The faults are model-written."""

import inspect
from dataclasses import dataclass
from pathlib import Path

from benchmarks.overlapping import awaiting, threaded

HERE = Path(__file__).parent
SPECS: dict[type, str | Path] = {
    threaded.Stack: "bounded_stack",
    threaded.Cache: "lru_cache",
    threaded.Table: HERE / "set.congu",
    threaded.Channel: "blocking_queue",
    threaded.Gate: "semaphore",
    threaded.Latch: "lock",
    threaded.Account: HERE / "accounts.congu",
    awaiting.Limiter: "semaphore",
    awaiting.Pipe: "blocking_queue",
    awaiting.Ledger: HERE / "account.congu",
}


@dataclass(frozen=True)
class Fault:
    """It replaces a piece of a class's source. In the pieces, `|` stands for a new line."""

    name: str
    kind: type
    old: str = ""
    new: str = ""

    @property
    def option(self) -> str:
        return "tasks" if self.kind.__module__ == awaiting.__name__ else "threads"

    def module(self) -> str:
        source = inspect.getsource(self.kind)
        old, new = (each.replace("|", "\n        ") for each in (self.old, self.new))
        if old and source.count(old) != 1:
            raise ValueError(f"{self.name}: its piece is not in the class exactly once")
        imports = "import asyncio, threading, time\nfrom collections import OrderedDict, deque\n"
        return imports + source.replace(old, new)


def _unlocked(name: str, kind: type, lock: str, next_line: str) -> Fault:
    return Fault(name, kind, f"with self.{lock}:|    {next_line}", f"if True:|    {next_line}")


FAULTS = (
    _unlocked("push with no lock", threaded.Stack, "_lock", "if self._top =="),
    _unlocked("peek with no lock", threaded.Stack, "_lock", "return self._slots["),
    Fault(
        "check, then lock",
        threaded.Stack,
        "with self._lock:|    if not self._top:|        raise IndexError|",
        "if not self._top:|    raise IndexError|with self._lock:|",
    ),
    _unlocked("size during an eviction", threaded.Cache, "_guard", "return len"),
    _unlocked("get with no lock", threaded.Cache, "_guard", "if key not in"),
    Fault("resize outside the lock", threaded.Table, "|    self._grow()", "|self._grow()"),
    _unlocked("lookup during a resize", threaded.Table, "_lock", "return element in"),
    Fault("if for while", threaded.Channel, "while not self._items", "if not self._items"),
    Fault("no wake-up", threaded.Channel, "self._changed.notify_all()|    return", "return"),
    _unlocked("+= with no lock", threaded.Gate, "_lock", "self._permits += 1"),
    Fault(
        "lost wake-up", threaded.Latch, "|        self._freed.clear()", "|    self._freed.clear()"
    ),
    Fault(
        "locks in either order",
        threaded.Account,
        "theirs = other.total()|with self._lock:|    self._total = theirs",
        "with self._lock:|    self._total = self._total if other is self else other.total()",
    ),
    Fault("permit lost to a cancel", awaiting.Limiter, "not turn.cancelled()", "False"),
    Fault("permit made by a cancel", awaiting.Limiter, "not turn.cancelled()", "True"),
    Fault("cancelled waiter woken", awaiting.Limiter, "not turn.done()", "True"),
    Fault("if for while, in a task", awaiting.Pipe, "while not is_ready", "if not is_ready"),
    Fault(
        "element lost to a cancel",
        awaiting.Pipe,
        "return self._items.popleft()",
        "element = self._items.popleft()|await asyncio.sleep(0)|return element",
    ),
    Fault("update across an await", awaiting.Ledger, "async with self._lock", "if True"),
)
