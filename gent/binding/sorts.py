"""The sort that a refinement line names, and how the user's values of it are read."""

from collections.abc import Mapping
from typing import Any

from gent.common.errors import error, nearest
from gent.engine import sorts as engine
from gent.language.spec.model import Spec
from gent.language.spec.scopes import value_sort
from gent.language.spec.sorts import BOOL, INT, SCALARS, Sort, as_held
from gent.language.syntax import tree


def named_sort(spec: Spec, written: tree.SortName) -> Sort:
    name = written.name
    sort = {"int": INT, "bool": BOOL, **spec.sorts}.get(name.text)
    sort = sort or value_sort(name, tuple(named_sort(spec, each) for each in written.arguments))
    if sort is None or sort.kind == "data":
        own = [each.name for each in spec.sorts_of_kind("parameter")]
        hint = nearest(
            name.text, [*own, "int", *SCALARS], f"The spec has {', '.join(['int', *own])}."
        )
        raise error(f"`{name.text}` is not a parameter sort or a built-in one", name.span, hint)
    return as_held(sort)


def converter(sort: Sort, given: Mapping[Sort, list[Any]]) -> engine.Sort:
    """An engine's sort that reads the user's values. `given` has those of parameter sorts."""
    if sort.kind not in engine.BUILT_IN:
        return engine.Elements(sort.name, given=given.get(sort, ()))
    parts: list[Any] = [converter(each, given) for each in sort.parts]
    return engine.BUILT_IN[sort.kind](*(parts or [sort.name]))
