"""The attributes and items of arguments and constants, found without running the user's code."""

import ast
import enum
import inspect
from collections.abc import Iterator
from contextlib import suppress

from gent.binding.contracts.points.meanings import Bound, Known, Meaning, Part, Several, number
from gent.binding.contracts.points.operators import Operators
from gent.binding.contracts.points.readings import LONGEST
from gent.binding.contracts.routines import constructor_of
from gent.binding.inspection import member
from gent.engine.sorts.annotated import Collections, Constructed, Ints, Records, Texts
from gent.engine.sorts.annotated.points import fields
from gent.language.spec.model import INT, Prim, Var

_CONSTANTS = (int, float, str, bytes, tuple, frozenset)


class Parts(Operators):
    def _attribute(self, owner: Meaning, name: str) -> Meaning | None:
        match owner:
            case Part(path, Constructed(kind=kind) as sort):
                sorts, found = dict(fields(sort, path)), member(kind, name)
                if (stored := f"{path}.{dict(_stored(kind)).get(name)}".lstrip(".")) in sorts:
                    return Part(stored, sorts[stored])
                if inspect.isfunction(found) or isinstance(found, property):
                    return Bound(found, owner)
                # An attribute often starts as the argument of the same name.
                if (guess := f"{path}.{name.lstrip('_')}".lstrip(".")) in sorts:
                    self.is_approximate = True
                    return Part(guess, sorts[guess])
                if type(found) in _CONSTANTS and name.isupper():
                    return Known(found)
            case Known(enum.EnumType() as kind) if name in kind.__members__:
                return Known(kind.__members__[name])
            case Known(value):
                found = inspect.getattr_static(value, name, None)
                if found is not None and not inspect.isdatadescriptor(found):
                    return Known(found)
        return None

    def _item(self, owner: Meaning, index: Meaning) -> Meaning | None:
        key = index.value if isinstance(index, Known) and type(index.value) in (int, str) else None
        inner = f"{getattr(owner, 'path', '')}[{key!a}]"
        match owner:
            case Part(path, Records() as sort) if inner in dict(fields(sort, path)):
                return Part(inner, dict(fields(sort, path))[inner])
            case Part(path, Collections(is_sequence=True) | Texts() as sort) if type(key) is int:
                count = self._ranged(f"{path} length", LONGEST)
                is_there = Prim(">", (count, number(max(key, -key - 1))))
                self.ranges[Var(inner, INT)] = self._presence[inner] = is_there
                if isinstance(sort, Collections):
                    return Part(inner, sort.item)
                return Part(inner, sort if sort.kind is str else Ints())
            case Part(_, Collections(item=Records(fields=(keys, values))) as sort) if (
                sort.display is dict and keys.name == type(key).__name__
            ):
                self.ranges[Var(inner, INT)] = self._text_test(owner, "holds", key)
                return Part(inner, values)
            case Several(items) if type(key) is int and -len(items) <= key < len(items):
                return items[key]
            case Known(value) if key is not None and type(value) in (list, tuple, dict, str):
                with suppress(LookupError, TypeError):
                    return Known(value[key])
        if size := self._length(owner):
            self.cases.append(Prim("<", (self.integer(index), size)))
        return None


def _stored(kind: type) -> Iterator[tuple[str, str]]:
    """Each attribute that the constructor sets to one of its parameters, and that parameter."""
    constructor = constructor_of(kind)
    if not constructor.statements:  # A dataclass's, say.
        yield from ((each.name, each.name) for each in constructor.parameters)
    for statement in constructor.statements:
        match statement:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                pairs = list(zip(targets, values, strict=False))
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                pairs = [(target, value)]
            case _:
                pairs = []
        for target, value in pairs:
            if isinstance(target, ast.Attribute) and isinstance(value, ast.Name):
                yield target.attr, value.id
