"""Lines for kinds of collection that no library spec can be bound to as it stands."""

import inspect
from collections.abc import Iterator

from gent.binding.inspection import is_switched_off, member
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
_GIVE_A_NEW_MAP = ("set", "insert", "put", "assoc")
_CHANGE_A_BAG = ("__setitem__", "set", "add")
_LASTING = "[getattr(operator, name) for name in operator.__all__]"


def peculiar_lines(subject: Subject, parent: str, spec: Spec) -> Iterator[str]:
    owner = subject.owner
    # A read-only collection has no method that changes it, so each change makes a new one.
    is_frozen = subject.is_read_only_mapping and not _has_any(owner, *_GIVE_A_NEW_MAP)
    if parent in ("persistent_map", "bijection") and is_frozen:
        if subject.holds({"a": "c", "b": "c"}) == (parent == "persistent_map"):
            yield from _FROM_A_DICT
            if parent == "bijection":
                yield _ONLY_IN_PLACE
    if parent == "bag" and subject.says_it_is(parent) and not _has_any(owner, *_CHANGE_A_BAG):
        yield from _FROM_A_LIST
    if subject.says("weak"):
        yield "import operator;  // A mock would be dropped at once, and these functions last."
        for sort in spec.sorts_of_kind("parameter"):
            yield f"{sort.name} in {_LASTING};"
    missing = member(owner, "__missing__")
    if noun(parent) == "mapping" and inspect.isfunction(missing) and not is_switched_off(missing):
        yield "get(m, k) is m[k] unchecked;  // `__missing__` answers for an absent key."


def _has_any(owner: type, *names: str) -> bool:
    return any(member(owner, name) for name in names)
