"""The user's own values for a sort: from `Sort in`, `Sort also` and `Sort from`."""

import ast
from collections.abc import Iterable, Sequence
from copy import copy
from functools import cache
from importlib import import_module
from typing import Any

from .base import Draws, Sort

_DRAWN = 100


@cache
def _spelled_kind(kind: Any) -> type:
    return type(kind.__name__, (kind,), {"python": None, "place": 0})


def spelled(value: Any, python: Any, place: int) -> Any:
    """A model's value that remembers which of several equal Python values it stands for.

    1, 1.0 and True are one key to a spec, but a class may tell them apart.
    """
    kind: Any = type(value)
    twin = _spelled_kind(kind)(value)
    twin.python, twin.place = python, place
    return twin


class _Listing(Sort):
    """Goes before a sort's own class, and changes only where its values come from."""

    is_plain = False
    label: str  # Of the user's list, in a script.

    def to_python(self, value: Any) -> Any:
        return value.python if hasattr(value, "place") else super().to_python(value)

    def to_ast(self, value: Any) -> ast.expr:
        if hasattr(value, "place"):
            return ast.parse(f"{self.label}[{value.place}]", mode="eval").body
        return super().to_ast(value)


class _Only(Sort):
    """Goes before a sort's own class too, and keeps it to the listed values."""

    def small(self, count: int) -> Sequence[Any]:
        return self.listed[: count + 1]

    def draw(self, draws: Draws) -> Any:
        return self.listed[(draws.offset + draws.below(draws.spread + 1)) % len(self.listed)]

    large = draw

    def near(self, value: Any, draws: Draws) -> Any:
        return value if self.allows(value) else draws.pick(self.listed)

    def shrink(self, value: Any) -> Iterable[Any]:
        return self.listed[: min(self.measure(value), 4)]

    def measure(self, value: Any) -> int:
        return self.listed.index(value) if self.allows(value) else super().measure(value)

    def allows(self, value: Any) -> bool:
        return value in self.listed


def with_values(sort: Sort, values: Iterable[Any], label: str, only: bool) -> Sort:
    """A built-in sort with the user's values, in place of its own or beside them."""
    listed = []
    for place, real in enumerate(values):
        value = sort.from_python(real)
        is_usual = repr(sort.to_python(value)) == repr(real) or isinstance(value, bool)
        listed.append(value if is_usual else spelled(value, real, place))
    changed: Any = copy(sort)
    if any(hasattr(each, "place") for each in listed):
        changed.__class__ = type(type(sort).__name__, (_Listing, type(sort)), {})
    changed.listed, changed.label = listed, label
    return only_these(changed, listed) if only else changed


def only_these(sort: Sort, values: Sequence[Any]) -> Sort:
    """The sort, with no other values than these, which are in the model's form."""
    changed = copy(sort)
    changed.__class__ = type(type(sort).__name__, (_Only, type(sort)), {})
    changed.listed, changed.count = list(values), len(values)
    changed.constants, changed.has_text, changed.is_restricted = [], False, True
    return changed


def drawn_from(strategy: Any) -> list[Any]:
    """Values of a Hypothesis strategy, the same on every run."""
    from unittest.mock import patch

    hypothesis: Any = import_module("hypothesis")
    providers: Any = import_module("hypothesis.internal.conjecture.providers")
    values: list[Any] = []
    settings = hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=_DRAWN,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )

    def keep(value: Any) -> None:
        if not any(type(each) is type(value) and each == value for each in values):
            values.append(value)

    # Hypothesis also draws constants from whichever modules happen to be loaded, and no setting
    # turns that off. Its public `fuzz_one_input` does not, but gives no small number or plain text.
    with patch.object(providers, "_get_local_constants", providers.Constants):
        constants: Any = providers.CONSTANTS_CACHE
        constants.cache.clear()
        hypothesis.seed(0)(settings(hypothesis.given(strategy)(keep)))()
        constants.cache.clear()
    return values
