"""Which Python object stands for each sort."""

import enum
import inspect
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from gent.binding.imports import Implementation, Imports, load_implementation
from gent.binding.inspection import declared_class
from gent.common.errors import error, nearest
from gent.language.spec.model import Sort, Spec

VARIANT = "given.Impl"


@dataclass
class Target:
    """One or more implementations of a sort, or of a spec's plain functions."""

    implementations: list[Implementation]
    expressions: list[str]
    owners: list[type | None] = field(default_factory=list)  # The class of each one's objects.
    persistent: bool = False

    @property
    def expression(self) -> str:
        return VARIANT if len(self.expressions) > 1 else self.expressions[0]

    @property
    def classes(self) -> list[tuple[Any, type | None]]:
        """For each implementation, what `Impl` names and the class of its objects."""
        pairs = zip(self.implementations, self.owners, strict=True)
        return [(each.target, owner) for each, owner in pairs]

    @property
    def title(self) -> str:
        return ", ".join(each.dotted for each in self.implementations)


def find_targets(spec: Spec, impls: Sequence[str], imports: Imports) -> dict[Sort | None, Target]:
    chosen: dict[Sort | None, list[Implementation]] = {}
    for written in dict.fromkeys(impls):
        name, _, dotted = (part.strip() for part in written.rpartition("="))
        sort = spec.main if name in ("", spec.name) else _named_sort(spec, name, written)
        # One class serves `Stack` whatever its elements are.
        alike = [
            s for s in spec.sorts_of_kind("data") if sort and s.name.startswith(f"{sort.name}[")
        ]
        for each in (sort, *alike):
            chosen.setdefault(each, []).append(load_implementation(dotted))
    if sum(len(each) > 1 for each in chosen.values()) > 1:
        raise error("only one sort may have several classes")
    for first, *others in list(chosen.values()):
        for sort in spec.sorts_of_kind("data"):
            if not others and sort not in chosen and (beside := _beside(spec, sort, first)):
                chosen[sort] = [beside]
    if spec.main and (main := chosen.get(spec.main)) and inspect.ismodule(main[0].target):
        chosen[None] = main
        if not any(hasattr(main[0].target, each.name) for each in spec.constructors(spec.main)):
            chosen[spec.main] = [_beside(spec, spec.main, each) or each for each in main]
    return {
        sort: Target(
            implementations,
            [imports.of_implementation(each) for each in implementations],
            [declared_class(each.target) for each in implementations],
        )
        for sort, implementations in chosen.items()
    }


def _named_sort(spec: Spec, name: str, written: str) -> Sort:
    sort = spec.sorts.get(name)
    if sort is None or sort.kind != "data":
        known = [each.name for each in spec.sorts_of_kind("data")]
        hint = nearest(name, known, f"The spec's are: {', '.join(known) or 'none'}.")
        raise error(f"`{name}` in `--impl {written}` is not a sort with constructors", hint=hint)
    return sort


def _beside(spec: Spec, sort: Sort, other: Implementation) -> Implementation | None:
    """The class with the sort's name in a module given as `--impl`, or an Enum beside a class."""
    name = sort.name.partition("[")[0]
    module = inspect.getmodule(other.target)
    found = getattr(module, name, None)
    if module is None or not inspect.isclass(found):
        return None
    if module is other.target or (spec.is_enumeration(sort) and issubclass(found, enum.Enum)):
        return Implementation(f"{module.__name__}.{name}", found, module.__name__, (name,))
    return None
