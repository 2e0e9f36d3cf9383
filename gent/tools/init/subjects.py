"""The class that `gent init` is asked about, and what its own words say that it is."""

import inspect
import re
from collections import abc
from functools import cached_property
from typing import Any

from gent.binding.guarding import attempt
from gent.binding.imports import load_implementation
from gent.binding.inspection import (
    declared_class,
    instance_attributes,
    required_parameters,
    signature,
)
from gent.common.errors import error
from gent.common.names import identifier, snake_case
from gent.engine.guards.wall import walled
from gent.language.spec.finder import Finder, library
from gent.tools.init.sorts import USUAL_PARAMETERS

# What classes say for a word in the name of a library spec.
_SYNONYMS = {
    "mapping": {"dict", "map"},
    "sequence": {"list"},
    "bag": {"multiset"},
    "priority": {"heap"},
    "queue": {"fifo"},
    "stack": {"lifo"},
    "fifo": {"lri"},
    "expiring": {"ttl"},
    "bijection": {"bidict"},
    "rational": {"fraction"},
}
# These share their qualifiers with commoner specs: an ordered dict is no `ordered_multimap`.
RARE_NOUNS = ("bijection", "multimap", "trie")
_COMMON_NOUNS = ("map", "mapping", "dict", "set", "list", "vector")
# Members that say such a word by being there.
_TELLTALES = {
    "enqueue": "queue",
    "inv": "bijection",
    "inverse": "bijection",
    "getlist": "multimap",
    "getall": "multimap",
    "most_common": "counter",
    "separator": "path",
}


class Subject:
    """`factory` is what `impl` names. Most often that is `owner`, the class of its objects."""

    def __init__(self, impl: str) -> None:
        self.impl, self.factory = impl, load_implementation(impl).target
        self.owner = _class_made_by(self.factory, impl)

    @cached_property
    def name(self) -> str:
        """The class's name, unless the library has it: a spec beside a file would hide that one."""
        name = identifier(self.impl.replace(":", ".").rpartition(".")[2])
        name = name[0].upper() + name[1:]
        finder = Finder()
        taken = {
            each.text
            for path in library().values()
            if name in path.read_text(encoding="utf-8")
            for spec in finder.load(path).specifications
            for each in (spec.name, *(sort.name for sort in spec.sorts))
        }
        return f"My{name}" if name in {*taken, *USUAL_PARAMETERS} else name

    def says_it_is(self, spec: str) -> bool:
        """Whether it has the words that set the spec apart: `lru`, or `stack` if that is all."""
        if noun(spec) == "queue" and self._takes_priorities:
            return spec in ("stable_priority_queue", "task_queue")
        words = qualifiers(spec) or [noun(spec)]
        if noun(spec) in RARE_NOUNS:
            words.append(noun(spec))
        return all(map(self.says, words))

    def says(self, word: str) -> bool:
        return not self._words.isdisjoint({word, *_SYNONYMS.get(word, ())})

    @cached_property
    def is_read_only_mapping(self) -> bool:
        """Whether it is made from a dict, and refuses an assignment."""
        if not (issubclass(self.owner, abc.Mapping) and self.holds({"a": "b"})):
            return False
        with attempt(), walled():
            self.factory({"a": "b"})["a"] = "c"
            return False
        return True

    def holds(self, items: dict[str, str]) -> bool:
        """Whether an object that is made from these items has them."""
        with attempt(), walled():
            return dict(self.factory(dict(items))) == items
        return False

    @cached_property
    def _takes_priorities(self) -> bool:
        methods = inspect.getmembers(self.owner, inspect.isfunction)
        return any("priority" in signature(method).parameters for _, method in methods)

    @cached_property
    def _words(self) -> set[str]:
        """Those of its name, its bases' names, its docstring's first line, and its telltales."""
        names = " ".join(snake_case(each.__name__) for each in self.owner.__mro__)
        summary = str(self.owner.__doc__ or "").strip().partition("\n")[0]
        words = set(re.findall("[a-z]+", f"{names} {summary}".lower()))
        words |= {part for word in words for part in _parts(word)}
        words -= {"counter", "value"}  # Most classes that say these mean something else.
        *before, last = snake_case(self.owner.__name__).split("_")
        if last in _COMMON_NOUNS:
            # A `HashTrieMap` is a map, however it is stored.
            words -= set(RARE_NOUNS) & set(before)
        if {"value", "item"} & set(before):
            words.discard("sorted")  # The library's mappings are sorted by key.
        if self.is_read_only_mapping:
            words.add("persistent")
        members = {each.strip("_") for each in (*dir(self.owner), *instance_attributes(self.owner))}
        words |= {word for name, word in _TELLTALES.items() if name in members}
        if "max" in words:
            words.discard("heap")  # The library's heaps give the least first.
        return words


def _parts(word: str) -> list[str]:
    """The two words of a compound such as `lrucache`, if the library's names have both."""
    known = {each for spec in library() for each in spec.split("_")}.union(*_SYNONYMS.values())
    for at in range(1, len(word)):
        if word[:at] in known and word[at:] in known:
            return [word[:at], word[at:]]
    return []


def noun(spec: str) -> str:
    return spec.rpartition("_")[2]


def qualifiers(spec: str) -> list[str]:
    return [each for each in spec.split("_")[:-1] if each not in ("mutable", "by")]


def _class_made_by(factory: Any, impl: str) -> type:
    if declared := declared_class(factory):
        return declared
    if inspect.ismodule(factory):
        classes = [
            name
            for name, value in inspect.getmembers(factory, inspect.isclass)
            if value.__module__.startswith(factory.__name__) and not name.startswith("_")
        ]
        hint = f"Name one of its classes: {', '.join(classes)}." if classes else ""
        raise error(f"`{impl}` is a module, and `gent init` takes a class", hint=hint)
    with attempt(), walled():
        if not (needed := required_parameters(factory)):
            return type(factory())
        if len(needed) == 1 and needed[0].name in ("iterable", "items", "elements"):
            return type(factory([]))
    hint = "Annotate its result, or name the class."
    raise error(f"gent cannot tell which class `{impl}` makes", hint=hint)
