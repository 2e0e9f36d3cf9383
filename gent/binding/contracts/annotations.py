"""The sort of values that an annotation stands for."""

import collections
import enum
import inspect
import sys
import types
import typing
from collections import abc
from contextlib import suppress
from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from inspect import Parameter
from typing import Any

from gent.binding.contracts.calls import changers_of
from gent.binding.contracts.naming import Naming
from gent.binding.contracts.own_values import GivenValues, OwnValues
from gent.binding.contracts.routines import Routine, constructor_of
from gent.binding.contracts.scopes import (
    QUALIFIERS,
    NoValues,
    Scope,
    TooDeep,
    evaluated,
    is_required,
    names_for,
)
from gent.binding.contracts.sources import package_of
from gent.binding.inspection import annotations
from gent.engine.sorts import annotated
from gent.engine.sorts.annotated import AnnotatedSort, Collections, Records, Samples, Unions

_DISPLAYS: dict[Any, type] = {
    **dict.fromkeys([list, abc.Sequence, abc.MutableSequence, abc.Iterable], list),
    **dict.fromkeys([abc.Collection, abc.Reversible, abc.Iterator, collections.deque], list),
    **dict.fromkeys([set, abc.Set, abc.MutableSet, frozenset], set),
    **dict.fromkeys([dict, abc.Mapping, abc.MutableMapping, collections.OrderedDict], dict),
    tuple: tuple,
}
_EMPTY: dict[type, str] = {list: "[]", set: "set()", dict: "{}", tuple: "()"}
_SAMPLES = {
    complex: ("0j", "1 + 0j", "1j", "-1.5 + 2j"),
    bytearray: ("bytearray()", "bytearray(b'a')", "bytearray([0, 255])", "bytearray(b'abc')"),
}
_Reading = abc.Callable[[], AnnotatedSort]


class SortReader:
    """Reads for one function or class, all of whose integers, say, are of one sort."""

    def __init__(self, naming: Naming, given: GivenValues) -> None:
        self.naming, self.given = naming, given
        self.scalars: dict[type, AnnotatedSort] = {}
        self._known: dict[Any, AnnotatedSort | NoValues] = {}

    def parameters(self, routine: Routine, scope: Scope | None = None) -> dict[str, AnnotatedSort]:
        """By `name`, `*name` or `name=`. One with a default and no values is left out."""
        scope = (scope or Scope({}))._replace(names=names_for(routine))
        found: dict[str, AnnotatedSort] = {}
        in_order = True
        for each in routine.parameters:
            is_starred = each.kind is Parameter.VAR_POSITIONAL
            if not in_order and (is_starred or each.kind is Parameter.POSITIONAL_ONLY):
                continue
            try:
                sort = self._of_parameter(routine, each, scope)
            except NoValues as lack:
                if each.default is each.empty and not is_starred:
                    option = f"--value '{routine.title}.{each.name}=[...]'"
                    message = f"no values for `{each.name}`, since {lack}; give some with {option}"
                    raise (lack if scope.depth else NoValues(message)) from None
                in_order = False
                continue
            if is_starred:
                found[f"*{each.name}"] = sort
            elif in_order and each.kind is not Parameter.KEYWORD_ONLY:
                found[each.name] = sort
            else:
                found[f"{each.name}="] = sort
        return found

    def constructed(self, kind: type, scope: Scope | None = None) -> annotated.Constructed:
        name = self.naming.of_class(kind)
        if name is None or inspect.isabstract(kind) or getattr(kind, "_is_protocol", False):
            raise NoValues(f"`{kind.__name__}` has no class that gent can construct")
        return annotated.Constructed(kind, name, self.parameters(constructor_of(kind), scope))

    def _of_parameter(self, routine: Routine, parameter: Parameter, scope: Scope) -> AnnotatedSort:
        annotation = parameter.annotation
        if routine.owner and routine.kind == "constructor" and not routine.statements:
            # A dataclass's own annotations are as they were written.
            fields = (annotations(base) for base in routine.owner.__mro__)
            written = (each[parameter.name] for each in fields if parameter.name in each)
            annotation = next(written, annotation)
        if annotation is Parameter.empty and type(parameter.default) in (int, float, bool, str):
            annotation = type(parameter.default)

        def read() -> AnnotatedSort:
            sort = self.read(annotation, scope)
            if parameter.kind is Parameter.VAR_POSITIONAL:
                return Collections(tuple, sort)
            return Unions.of(annotated.NONE, sort) if parameter.default is None else sort

        return self._with_own(self.given.for_target(f"{routine.title}.{parameter.name}"), read)

    def _with_own(self, own: OwnValues | None, read: _Reading) -> AnnotatedSort:
        if own is None:
            return read()
        samples = annotated.Given(*own.texts)
        try:
            return samples if own.only else Unions.of(read(), samples)
        except NoValues:
            return samples

    def read(self, annotation: Any, scope: Scope) -> AnnotatedSort:
        own = self.given.for_type(annotation)
        return self._with_own(own, lambda: self._read(annotation, scope))

    def _read(self, annotation: Any, scope: Scope) -> AnnotatedSort:
        if annotation is Parameter.empty:
            raise NoValues("it has no annotation")
        if isinstance(annotation, str | typing.ForwardRef):
            value = evaluated(annotation, scope.names)
            if inspect.isclass(value) and not typing.get_args(value):
                return self._read(value, scope)
            deeper = scope.inside(None, [])._replace(variables=scope.variables)
            return self._once(annotation, deeper, lambda: self.read(value, deeper))
        origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
        if annotation is None or annotation is type(None):
            return annotated.NONE
        if annotation in (Any, object, abc.Hashable, typing.Hashable):
            return self.read(int, scope)  # Nearly all code can hash, order and add those.
        if annotation is typing.Self:
            return self.read(scope.names.get("Self"), scope)
        if isinstance(annotation, typing.TypeVar):
            return self._of_variable(annotation, scope)
        if isinstance(annotation, typing.NewType):
            return self.read(annotation.__supertype__, scope)
        if type(annotation).__name__ == "InitVar":
            return self.read(annotation.type, scope)
        if getattr(origin, "__name__", "") in QUALIFIERS:
            return self.read(arguments[0], scope)
        if origin is typing.Literal:
            return Samples(*map(self.naming.of_constant, arguments))
        if origin is abc.Callable and arguments:
            return annotated.Callbacks(self.read(arguments[-1], scope))
        if origin in (typing.Union, types.UnionType):
            return self._any_of(arguments, lambda each: self.read(each, scope))
        kind = origin or annotation
        is_bare = annotation is tuple or annotation is typing.Tuple  # noqa: UP006
        if kind is tuple and ... not in arguments and not is_bare:
            return Records(*(self.read(each, scope) for each in arguments))
        if inspect.isclass(kind) and kind in _DISPLAYS:
            return self._collection(kind, [each for each in arguments if each is not ...], scope)
        if inspect.isclass(kind) and (simple := self._of_simple_class(kind)):
            return simple
        inside = scope.inside(kind, [self.read(each, scope) for each in arguments])
        return self._once(kind, inside, lambda: self._of_definition(kind, inside))

    def _once(self, key: Any, scope: Scope, read: _Reading) -> AnnotatedSort:
        """A recursive type would otherwise be read many times over at each level."""
        key = (key, id(scope.names.get("__spec__")), *scope[1:])
        if key not in self._known:
            try:
                self._known[key] = read()
            except NoValues as lack:
                self._known[key] = lack
        if isinstance(found := self._known[key], NoValues):
            raise found
        return found

    def _of_variable(self, variable: Any, scope: Scope) -> AnnotatedSort:
        if sort := dict(scope.variables).get(variable):
            return sort
        bound = next(iter(variable.__constraints__), variable.__bound__)
        is_loose = bound is None or getattr(bound, "_is_protocol", False)
        return self.read(int if is_loose else bound, scope)

    def _any_of(self, options: Any, read: abc.Callable[[Any], AnnotatedSort]) -> AnnotatedSort:
        sorts, lacks = [], []
        for each in options:
            try:
                sorts.append(read(each))
            except NoValues as lack:
                lacks.append(lack)
        if not sorts:
            raise lacks[-1]
        return Unions.of(*sorts)

    def _collection(self, kind: type, arguments: list[Any], scope: Scope) -> AnnotatedSort:
        display = _DISPLAYS[kind]
        wrapper: Any = None
        if kind is abc.Iterator:
            wrapper = (iter, "iter")
        elif kind in (frozenset, collections.deque, collections.OrderedDict):
            wrapper = (kind, str(self.naming.of_class(kind)))
        try:
            parts = [self.read(each, scope) for each in arguments or (int, int)]
        except TooDeep:
            return Samples(f"{wrapper[1]}([])" if wrapper else _EMPTY[display])
        return Collections(display, Records(*parts) if display is dict else parts[0], wrapper)

    def _of_simple_class(self, kind: type) -> AnnotatedSort | None:
        if kind is bool:
            return annotated.BOOL
        if kind in _SAMPLES:
            return Samples(*_SAMPLES[kind])
        if issubclass(kind, enum.Enum) and len(kind) and self.naming.of_class(kind):
            return Samples(*map(self.naming.of_constant, kind))
        if kind in self.scalars:
            return self.scalars[kind]
        if kind in (int, float):
            self.scalars[kind] = annotated.Ints() if kind is int else annotated.Floats()
        elif kind in (str, bytes):
            self.scalars[kind] = annotated.Texts(kind)
        elif kind in (Decimal, Fraction):
            self.scalars[kind] = annotated.Decimals(kind, str(self.naming.of_class(kind)))
        elif kind in (date, datetime, timedelta):
            self.scalars[kind] = annotated.Moments(kind, str(self.naming.of_class(kind)))
        return self.scalars.get(kind)

    def _of_definition(self, kind: Any, scope: Scope) -> AnnotatedSort:
        """An alias, a TypedDict or a class of the user's."""
        if type(kind).__name__ == "TypeAliasType":
            return self.read(kind.__value__, scope)
        if not inspect.isclass(kind) or package_of(kind) in sys.stdlib_module_names:
            raise NoValues(f"gent has no values for `{getattr(kind, '__name__', 'its type')}`")
        home = vars(sys.modules[kind.__module__])
        if issubclass(kind, dict) and hasattr(kind, "__required_keys__"):
            return self._typed_dict(kind, scope._replace(names=home))
        # Subclasses in other modules would depend on what happens to be imported.
        family = [each for each in home.values() if inspect.isclass(each) and kind in each.__mro__]
        makeable = [each for each in dict.fromkeys([kind, *family]) if _is_python(each)]
        if not makeable:
            raise NoValues(f"gent has no values for `{kind.__name__}`")
        if len(makeable) > 1 and not inspect.isfunction(constructor_of(kind).body):
            makeable = [each for each in makeable if each is not kind]  # It only names the family.
        return self._any_of(makeable, lambda each: self._objects(each, scope))

    def _objects(self, kind: type, scope: Scope) -> AnnotatedSort:
        """Only a class with contracts has its methods called, to reach its later states."""
        new, methods = self.constructed(kind, scope), []
        for each in changers_of(kind) if scope.has_pasts else ():
            with suppress(NoValues):
                parameters = self.parameters(each, scope._replace(has_pasts=False))
                methods.append(annotated.Invocations(each.name, parameters))
        if not methods:
            return new
        return Unions(new, annotated.Used(new, Collections(list, Unions(*methods))))

    def _typed_dict(self, kind: Any, scope: Scope) -> AnnotatedSort:
        fields = {}
        for key, annotation in annotations(kind).items():
            home = sys.modules.get(getattr(annotation, "__forward_module__", None) or "")
            own = scope._replace(names=vars(home)) if home else scope  # It may be inherited.
            if is_required(annotation, own.names, by_default=key in kind.__required_keys__):
                fields[key] = self.read(annotation, own)
            else:
                fields[key] = annotated.ABSENT
                with suppress(NoValues):
                    fields[key] = Unions.of(annotated.ABSENT, self.read(annotation, own))
        return annotated.TypedDicts(fields)


def _is_python(kind: type) -> bool:
    """Whether the class is written in Python, so that its constructor can be read."""
    if inspect.isfunction(constructor_of(kind).body) or kind.__init__ is object.__init__:  # type: ignore[misc]
        return True
    return any(map(inspect.isfunction, vars(kind).values()))
