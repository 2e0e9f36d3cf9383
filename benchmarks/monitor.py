"""What the monitor adds to each call, and how its memory goes with the number of calls.

python -m benchmarks.monitor
"""

import gc
import time
import tracemalloc
import warnings
from collections import deque
from collections.abc import Callable
from itertools import count
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.catalogue import HERE
from benchmarks.processes import markdown
from benchmarks.subjects.array_stack import ArrayStack
from benchmarks.subjects.binary_heap import BinaryHeap
from gent.monitoring import Unfollowed, monitor, why_lost

CALLS = 3000
SIZES = (10, 100, 1000)
TABLE = HERE / "specs" / "table.congu"  # In the state notation.
KEYS = Random(0).sample(range(1, 2_000_000, 2), 5000)

Turn = Callable[[Any, int], object]  # Three calls that leave the size as it was.


class Job:
    """An element that is equal only to itself."""

    def __init__(self, key: int) -> None:
        self.key = key


def stack_turn(stack: Any, key: int) -> object:
    return stack.push(key), stack.peek(), stack.pop()


def set_turn(items: Any, key: int) -> object:
    return items.add(key), key in items, items.remove(key)


def any_set_turn(items: Any, key: int) -> object:
    return items.add(key), key in items, items.pop()


def dict_turn(table: Any, key: int) -> object:
    table[key] = key
    return table[key], table.pop(key)


def list_turn(items: Any, key: int) -> object:
    at = key % len(items)
    return items.insert(at, key), items[at], items.pop(key // 7 % len(items))


def queue_turn(items: Any, key: int) -> object:
    return items.append(key), items[0], items.popleft()


def oldest_turn(table: Any, key: int) -> object:
    table[key] = key
    return table[key], table.pop(next(iter(dict.keys(table))))


def pair_turn(heap: Any, key: int) -> object:
    return heap.push((key, "job")), heap.peek(), heap.pop()


def any_key_turn(table: Any, key: int) -> object:
    table[key] = [key]
    return table[key], table.pop(list(dict.keys(table))[key % dict.__len__(table)])


def by_value_turn(items: Any, key: int) -> object:
    middle = list.__getitem__(items, key % list.__len__(items))
    return items.append(key), middle in items, items.remove(middle)


def job_turn(items: Any, key: int) -> object:
    return items.add(job := Job(key)), job in items, items.pop()


def put(table: Any, key: int) -> object:
    return table.setdefault(key, key)


# A spec, which element leaves, the class, how to fill it, and its turn.
SUBJECTS: list[tuple[str | Path, str, type, Turn, Turn]] = [
    ("stack", "the newest", ArrayStack, lambda stack, key: stack.push(key), stack_turn),
    ("mutable_set", "the newest", set, lambda items, key: items.add(key), set_turn),
    ("mutable_mapping", "the newest", dict, put, dict_turn),
    ("priority_queue", "any", BinaryHeap, lambda heap, key: heap.push(key), stack_turn),
    ("mutable_set", "any", set, lambda items, key: items.add(key), any_set_turn),
    ("mutable_sequence", "any", list, lambda items, key: items.append(key), list_turn),
    ("queue", "the oldest", deque, lambda items, key: items.append(key), queue_turn),
    ("mutable_mapping", "the oldest", dict, put, oldest_turn),
    ("priority_queue", "any pair", BinaryHeap, lambda h, key: h.push((key, "job")), pair_turn),
    ("mutable_set", "any object", set, lambda items, key: items.add(Job(key)), job_turn),
    ("mutable_mapping", "any list", dict, lambda t, key: t.setdefault(key, [key]), any_key_turn),
    ("mutable_sequence", "any by value", list, lambda items, key: items.append(key), by_value_turn),
    (TABLE, "the oldest", dict, put, oldest_turn),
    (TABLE, "any list", dict, lambda table, key: table.setdefault(key, [key]), any_key_turn),
]


def drive(subject: Any, turn: Turn, calls: int) -> float:
    """CPU microseconds for each call."""
    keys = (KEYS[at % len(KEYS)] for at in count())
    start = time.process_time()
    for _ in range(calls // 3):
        turn(subject, next(keys))
    return (time.process_time() - start) / calls * 1e6


def filled(cls: type, fill: Callable[[Any, int], object], size: int) -> Any:
    subject = cls()
    for key in Random(1).sample(range(0, 2_000_000, 2), size):
        fill(subject, key)
    return subject


def peak_kilobytes(subject: Any, turn: Turn, calls: int) -> float:
    gc.collect()
    tracemalloc.start()
    drive(subject, turn, calls)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1000


def measure(spec: str | Path, cls: type, fill: Turn, turn: Turn) -> list[str]:
    monitored, costs = monitor(spec, cls), []
    for size in SIZES:
        watched = filled(monitored, fill, size)
        costs.append(drive(watched, turn, CALLS) - drive(filled(cls, fill, size), turn, CALLS))
        if reason := why_lost(watched):
            raise SystemExit(f"{spec} was not followed to the end: {reason}")
    peaks = [
        peak_kilobytes(filled(monitor(spec, cls), fill, SIZES[0]), turn, calls)
        for calls in (CALLS, 4 * CALLS)
    ]
    ratio = f"{costs[-1] / costs[0]:.1f}"
    return [*(f"{each:.0f}" for each in costs), ratio, *(f"{each:.0f}" for each in peaks)]


def main() -> None:
    warnings.simplefilter("ignore", Unfollowed)
    times = [f"µs at {size:,}" for size in SIZES]
    peaks = [f"kB after {calls:,} calls" for calls in (CALLS, 4 * CALLS)]
    rows = [
        (Path(spec).stem, leaving, *measure(spec, cls, fill, turn))
        for spec, leaving, cls, fill, turn in SUBJECTS
    ]
    print(markdown([("Spec", "Which element leaves", *times, "Ratio", *peaks), *rows]))


if __name__ == "__main__":
    main()
