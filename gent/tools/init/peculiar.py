"""Lines for kinds of collection that no library spec can be bound to as it stands."""

import inspect
from collections import abc
from collections.abc import Iterator

from gent.binding.guarding import attempt
from gent.binding.inspection import is_switched_off, member
from gent.engine.guards.wall import walled
from gent.language.spec.model import Spec
from gent.tools.init.subjects import Subject, noun

_WITH_ENTRY = "is Impl({**m, k: v})"
_FROM_A_DICT = (
    f"entry(m, k, v) {_WITH_ENTRY} unchecked;",
    f"put(m, k, v) {_WITH_ENTRY} unchecked;",
    "remove(m, k) is Impl({each: m[each] for each in m if each != k}) unchecked;",
)
_ONLY_IN_PLACE = "hidden putInverse, removeValue, popOr, popItem, clear, removeInView;"
_FROM_A_LIST = (
    "add(b, e) is Impl([*b, e]);",
    "remove(b, e) is Impl([x for x in b if x != e] + [x for x in b if x == e][1:]) unchecked;",
)
_LASTING = "[getattr(operator, name) for name in operator.__all__]"


def peculiar_lines(subject: Subject, parent: str, spec: Spec) -> Iterator[str]:
    owner = subject.owner
    # A read-only collection has no method that changes it, so each change makes a new one.
    if parent in ("persistent_map", "bijection") and _is_read_only_mapping(subject):
        if _holds(subject, {"a": "c", "b": "c"}) == (parent == "persistent_map"):
            yield from _FROM_A_DICT
            if parent == "bijection":
                yield _ONLY_IN_PLACE
    if parent == "bag" and subject.says_it_is(parent) and _is_read_only(owner):
        yield from _FROM_A_LIST
    if subject.says("weak"):
        yield "import operator;  // A mock would be dropped at once, and these functions last."
        for sort in spec.sorts_of_kind("parameter"):
            yield f"{sort.name} in {_LASTING};"
    missing = member(owner, "__missing__")
    if noun(parent) == "mapping" and inspect.isfunction(missing) and not is_switched_off(missing):
        yield "get(m, k) is m[k] unchecked;  // `__missing__` answers for an absent key."


def _is_read_only(owner: type) -> bool:
    return not any(member(owner, name) for name in ("__setitem__", "set", "add"))


def _is_read_only_mapping(subject: Subject) -> bool:
    owner = subject.owner
    return issubclass(owner, abc.Mapping) and _is_read_only(owner) and _holds(subject, {"a": "b"})


def _holds(subject: Subject, items: dict[str, str]) -> bool:
    """Whether an object that is made from these items has them."""
    with attempt(), walled():
        return dict(subject.factory(dict(items))) == items
    return False
