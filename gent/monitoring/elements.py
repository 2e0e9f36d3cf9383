"""The program's own values as the elements of a spec's parameter."""

import copy
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import Any

from gent.engine.model import Open
from gent.engine.model.terms import drop_unused
from gent.engine.sorts import NotOfSort, Sort
from gent.monitoring.footprints import ATOMS, footprint

_UNSEEN = "<a new value>"  # The model makes up a number for a value that the class may choose.


class Element(int):
    """The number by which the model knows a value. It is free again once nothing holds this."""

    value: Any
    original: Any  # What the program gave, where `value` is a copy of that.
    marks: list[Any] | None = None  # How the value looked, if a change to it would matter.


def ordered_by(is_below: Callable[[Any, Any], Any]) -> type[Element]:
    """Elements that compare as their values do, so that the model can sort and bisect them."""

    def below(one: Any, other: Any) -> bool:
        try:
            return one is not other and bool(is_below(one.value, other.value))
        except Exception:
            raise Open from None

    comparisons = {
        "__lt__": below,
        "__gt__": lambda one, other: below(other, one),
        "__le__": lambda one, other: not below(other, one),
        "__ge__": lambda one, other: not below(one, other),
    }
    return type("OrderedElement", (Element,), comparisons)


class LiveElements(Sort):
    """Equal values are one element."""

    def __init__(self, name: str, kinds: Collection[type] = ()) -> None:
        """With `kinds`, values of other types are not of the sort."""
        super().__init__(name)
        self.kinds, self.element = kinds, Element
        # Where the spec has operations on the values: what to do when one of them has changed.
        self.on_change: Callable[[], None] | None = None
        self.hashable: dict[Any, Element] = {}
        self.unhashable: dict[int, Element] = {}
        self.tokens: set[type] = set()  # The types of those of which only the identity matters.
        self._spare: list[int] = []

    def __len__(self) -> int:
        return len(self.hashable) + len(self.unhashable)

    def __bool__(self) -> bool:
        return True

    def small(self, count: int) -> Sequence[Any]:
        return ()

    def known(self) -> list[Element]:
        return [*self.hashable.values(), *self.unhashable.values()]

    def stranger(self) -> Element:
        """An element that no state holds."""
        return self._element(object())

    def to_python(self, value: Any) -> Any:
        return value.value if isinstance(value, Element) else _UNSEEN

    def from_python(self, real: Any) -> Any:
        if self.kinds and type(real) not in self.kinds:
            raise NotOfSort
        try:
            element = self._element(real)
        except Exception:
            raise NotOfSort from None
        if self.on_change and type(real) not in ATOMS:
            marks = footprint(element.value).marks
            if element.marks not in (None, marks):
                self.on_change()
            element.marks = marks
        return element

    def matches(self, real: Any, value: Any) -> bool:
        if not isinstance(value, Element):
            return False
        try:
            if real is value.value or real == value.value:
                return True
        except Exception:
            return True  # An array, say. Nothing shows that it is wrong.
        with suppress(NotOfSort):
            self.from_python(real)  # It may be what breaks the parameter's axioms.
        return False

    def has_changed(self) -> bool:
        """Whether the program has changed a value since it gave it."""
        for each in self.known():
            if each.marks is not None and each.marks != footprint(each.value).marks:
                return True
            with suppress(Exception):
                if each.original is not each.value and each.original != each.value:
                    return True
        return False

    def forget(self) -> None:
        """Let go of the values that no state holds."""
        count = len(self) + len(self._spare)
        drop_unused(self.hashable)
        drop_unused(self.unhashable)
        self._spare = sorted(set(range(count)).difference(self.known()), reverse=True)

    def _element(self, real: Any) -> Element:
        try:
            found, is_hashable = self.hashable.get(real), True
        except TypeError:
            found, is_hashable = None, False
        if found is None:  # A set equals a frozenset, though only one of them has a hash.
            others = self.unhashable.values() if is_hashable else self.known()
            found = next((each for each in others if each.value == real), None)
        if found is None:
            value = real if is_hashable else _snapshot(real)
            found = self.element(self._spare.pop() if self._spare else len(self))
            found.value, found.original = value, real
            kind: Any = type(real)
            if kind.__eq__ is object.__eq__ and not self.on_change:
                self.tokens.add(kind)
            if is_hashable:
                self.hashable[real] = found
            else:
                self.unhashable[int(found)] = found
        return found


def _snapshot(value: Any) -> Any:
    """The program may change a value after taking it out, while an equal one is still inside."""
    for copier in (copy.deepcopy, copy.copy):
        with suppress(Exception):
            if (copied := copier(value)) == value:
                return copied
    raise TypeError("the value has no equal copy")
