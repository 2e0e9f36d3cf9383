"""Which library specs a class looks like, judged by its bases, its methods and its name."""

import inspect
from collections import abc
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from gent.binding.guarding import attempt
from gent.binding.inspection import has_attribute, required_parameters, signature
from gent.common.names import snake_case
from gent.engine.guards.wall import walled


class Shape:
    """A class, and the factory that makes its objects, which is most often the class itself."""

    def __init__(self, owner: type, factory: Any) -> None:
        self.owner, self.factory = owner, factory
        self.words = {
            word for each in owner.__mro__ for word in snake_case(each.__name__).split("_")
        }

    def has(self, *wanted: str) -> bool:
        """Whether it has each of these. `a|b` is either."""
        return all(any(has_attribute(self.owner, n) for n in each.split("|")) for each in wanted)

    def is_called(self, *words: str) -> bool:
        return not self.words.isdisjoint(words)

    @property
    def needs(self) -> list[inspect.Parameter]:
        """The arguments without which no object can be made."""
        return required_parameters(self.factory)

    def hides_its_needs(self) -> bool:
        """Whether it is written in C, has no signature, and cannot be made without arguments."""
        with suppress(ValueError):
            signature(self.factory)
            return False
        with attempt(), walled():
            self.factory()
            return False
        return True


def likely_specs(shape: Shape) -> list[str]:
    """The names of library specs, the most exact first."""
    kinds = (_mappings, _sets, _sequences, _others)
    return list(dict.fromkeys(name for kind in kinds for name in kind(shape)))


def _is_sorted(shape: Shape) -> bool:
    return shape.has("bisect_left|irange") or shape.is_called("sorted")


def _mappings(shape: Shape) -> Iterator[str]:
    if shape.is_called("lru") and shape.has("put|__setitem__"):
        yield "lru_cache"
    if shape.has("most_common") or shape.is_called("bag", "multiset"):
        yield "bag"
    if shape.has("add", "getall|getlist"):
        yield "multimap"
    if not (issubclass(shape.owner, abc.Mapping) or shape.has("__getitem__", "keys")):
        return
    if not shape.has("__setitem__"):
        yield "persistent_map"
        return
    if shape.has("inverse|inv"):
        yield "bijection"
    if _is_sorted(shape):
        yield "sorted_mapping"
    if shape.has("move_to_end") or shape.is_called("ordered"):
        yield "ordered_mapping"
    yield "mutable_mapping"


def _sets(shape: Shape) -> Iterator[str]:
    is_mutable = issubclass(shape.owner, abc.MutableSet)
    if issubclass(shape.owner, abc.Set) and not is_mutable and not shape.has("clear"):
        yield "persistent_set"
    elif is_mutable or (shape.has("add", "discard|remove") and shape.is_called("set")):
        if _is_sorted(shape):
            yield "sorted_set"
        if shape.has("__getitem__", "index"):
            yield "ordered_set"
        yield "mutable_set"


def _sequences(shape: Shape) -> Iterator[str]:
    if shape.has("appendleft", "popleft"):
        yield "deque"
    if not (issubclass(shape.owner, abc.Sequence) or shape.has("__getitem__", "index", "__len__")):
        return
    if _is_sorted(shape) and shape.has("add"):
        yield "sorted_list"
    elif shape.has("__setitem__"):
        yield "mutable_sequence"
    else:
        yield "persistent_vector" if shape.has("append") else "sequence"


def _others(shape: Shape) -> Iterator[str]:
    if shape.has("find", "union"):
        yield "union_find"
    bounded = "bounded_" if len(shape.needs) == 1 else ""
    if shape.is_called("heap", "priority") or shape.has("pop_min"):
        if not shape.is_called("max"):  # The library's gives the least element first.
            yield "priority_queue"
    elif shape.is_called("stack", "lifo"):
        yield f"{bounded}stack"
    elif shape.is_called("queue", "fifo", "ring") or shape.has("enqueue", "dequeue"):
        yield f"{bounded}queue"
    elif shape.has("push", "pop"):
        yield f"{bounded}stack"
