"""Classes are read in the same way on every version of Python."""

import sys

import pytest

import gent
from gent import api
from gent.binding.inspection import accepts, declared_class

# Names that only a type checker has. Before 3.14 that needs the import from __future__.
DEFERRED = """
    from dataclasses import dataclass, field
    from typing import TYPE_CHECKING

    if TYPE_CHECKING:
        import decimal
        from collections.abc import Iterable

    @dataclass
    class Pile:
        items: Iterable[int] = field(default_factory=list)

        def push(self, item: decimal.Decimal) -> None:
            self.items.append(item)

        def pop(self, hint: Iterable | None = None) -> decimal.Decimal:
            return self.items.pop()

        def peek(self) -> decimal.Decimal:
            return self.items[-1]

        def __len__(self) -> int:
            return len(self.items)

    class Till:
        total: decimal.Decimal

        def ring(self, amount: int, notes: Iterable[str], tip: int | None) -> None:
            self.total = amount

    def make(items: Iterable[int] = ()) -> Pile:
        return Pile(list(items))
"""


@pytest.fixture
def deferred(project):
    future = "" if sys.version_info >= (3, 14) else "    from __future__ import annotations\n"
    project.write("deferred.py", future + DEFERRED)
    return __import__("deferred")


def test_deferred_annotations_are_tested(project, deferred):
    project.test("stack", "deferred.Pile", depth="quick").assert_passed()
    assert declared_class(deferred.make) is deferred.Pile


def test_deferred_annotations_are_drafted(deferred):
    assert api.init("deferred.Pile").extends == "stack"
    draft = api.init("deferred.Till").text
    assert "ring" in draft and "total" in draft and "ForwardRef" not in draft


def test_deferred_annotations_are_monitored(deferred):
    pile = gent.monitor("stack", deferred.Pile)()
    pile.push(item=3)
    assert pile.pop() == 3


def test_an_enumeration_is_not_made_by_calling_it_with_nothing():
    from http import HTTPMethod

    assert [accepts(HTTPMethod, count) for count in range(3)] == [False, True, False]
