"""Gathering the specs that a spec needs, and resolving the names of their sorts."""

from dataclasses import dataclass, field

from gent.common import resources
from gent.common.errors import counted, error, nearest
from gent.language.spec.finder import Finder
from gent.language.spec.sorts import BOOL, COMPOUNDS, INT, SCALARS, Sort, as_held, compound
from gent.language.syntax import tree

_BUILT_IN = {"int": INT, "bool": BOOL, "boolean": BOOL}
_PYTHON_NAMES = {"float": "real", "string": "str", "frozenset": "set", "Mapping": "dict"}
_MOST_INSTANCES = 500


@dataclass(eq=False)
class Scope:
    """One spec with its parameters filled in, and the sorts that its names stand for."""

    syntax: tree.Specification
    sorts: dict[str, Sort] = field(default_factory=dict)
    parameters: list[Sort] = field(default_factory=list)
    parents: list["Scope"] = field(default_factory=list)
    main: Sort | None = None

    @property
    def is_parameter(self) -> bool:
        return self.main is not None and self.main.kind != "data"


class Scopes:
    def __init__(self, finder: Finder) -> None:
        self.finder = finder
        self.all: list[Scope] = []  # A parent comes before its child.
        self._opened: dict[tuple[int, tuple[Sort, ...], Sort | None], Scope] = {}
        self._extending: list[tree.Specification] = []

    def open(
        self, spec: tree.Specification, given: tuple[Sort, ...] = (), main: Sort | None = None
    ) -> Scope:
        """The spec's scope. `given` fills its parameters, and `main` stands for its own sort."""
        if any(spec is each for each in self._extending):
            raise error(f"`{spec.name.text}` is defined in terms of itself", spec.name.span)
        if len(self._opened) > _MOST_INSTANCES:
            raise error(f"`{spec.name.text}` is instantiated without end", spec.name.span)
        self._extending.append(spec)
        try:
            scope = Scope(spec)
            self._bind_parameters(scope, given)
            key = (id(spec), tuple(scope.parameters), main)
            if key in self._opened:
                return self._opened[key]
            for parent in spec.parents:
                self._inherit(scope, parent, main, () if spec.parameters else given)
        finally:
            self._extending.pop()
        self._declare_sorts(scope, main)
        if spec.parents and not spec.parameters:
            key = (id(spec), tuple(scope.parameters), main)
            if key in self._opened:
                return self._opened[key]
        self._opened[key] = scope
        self.all.append(scope)
        return scope

    def sort(self, scope: Scope, reference: tree.SortName) -> Sort:
        sort = self.argument_sort(scope, reference)
        if sort != as_held(sort):
            hint = "Write `list[...]`. A result of that sort may be any iterable."
            raise error("only an argument can be an `iterable`", reference.name.span, hint)
        return sort

    def argument_sort(self, scope: Scope, reference: tree.SortName) -> Sort:
        """A sort that may have iterables in it."""
        name = reference.name
        if name.text in _BUILT_IN and name.text not in scope.sorts:
            return _BUILT_IN[name.text]
        given = tuple(self.argument_sort(scope, argument) for argument in reference.arguments)
        known = scope.sorts.get(name.text)
        if known and (not given or (known == scope.main and list(given) == scope.parameters)):
            return known
        spec = self.finder.find(name)
        if spec is None and (built_in := value_sort(name, given)):
            return built_in
        if spec is None:
            names = [*scope.sorts, *_BUILT_IN, *SCALARS, *COMPOUNDS, *self.finder.known_names(name)]
            hint = f"Declare it under `sorts`, or as a parameter: `{scope.syntax.name.text}"
            hint = nearest(name.text, names, f"{hint}[{name.text}]`.")
            if name.text in _PYTHON_NAMES:
                hint = f"Write `{_PYTHON_NAMES[name.text]}`."
            raise error(f"there is no sort called `{name.text}`", name.span, hint)
        other = self.open(spec, tuple(map(as_held, given)))
        if given and len(given) != len(other.parameters):
            has = counted(len(other.parameters), "parameter")
            raise error(f"`{name.text}` has {has}, not {len(given)}", name.span)
        found = other.sorts.get(name.text)
        if found is None:
            raise error(f"`{name.text}` describes plain functions, and is no sort", name.span)
        scope.sorts.setdefault(name.text, found)
        return found

    def _bind_parameters(self, scope: Scope, given: tuple[Sort, ...]) -> None:
        for index, name in enumerate(scope.syntax.parameters):
            actual = given[index] if index < len(given) else _BUILT_IN.get(name.text)
            spec = None if name.text in _BUILT_IN else self.finder.find(name, but=scope.syntax)
            if spec is None or _is_no_parameter(spec):
                sort = actual or Sort(name.text, "parameter")
            else:
                own = Sort((spec.sorts[0].name if spec.sorts else name).text, "parameter")
                plain = actual is None or actual == own or has_constructors(spec)
                if not plain and actual and actual.kind == "data":
                    message = f"`{name.text}` has operations, so `{actual.name}` cannot fill it"
                    raise error(message, name.span, "Use a parameter sort or `int`.")
                parameter = self.open(spec, main=None if plain else actual)
                scope.sorts |= parameter.sorts
                sort = parameter.main or own
            scope.sorts[name.text] = sort
            scope.parameters.append(sort)

    def _inherit(
        self, scope: Scope, parent: tree.SortName, main: Sort | None, given: tuple[Sort, ...]
    ) -> None:
        spec = self.finder.find(parent.name, but=scope.syntax)
        if spec is None:
            hint = nearest(parent.name.text, self.finder.known_names(parent.name))
            raise error(f"there is no spec called `{parent.name.text}`", parent.name.span, hint)
        explicit = tuple(self.sort(scope, argument) for argument in parent.arguments)
        # Several parents describe the one sort.
        shared = main or (scope.main if scope.main and not _shares(scope, spec) else None)
        inherited = self.open(spec, explicit or given or tuple(scope.parameters), shared)
        scope.parents.append(inherited)
        scope.sorts = inherited.sorts | scope.sorts
        scope.parameters += inherited.parameters[len(scope.parameters) :]
        scope.main = scope.main or inherited.main

    def _declare_sorts(self, scope: Scope, main: Sort | None) -> None:
        spec = scope.syntax
        formal = [name.text for name in spec.parameters]
        is_default = all(
            sort.name == name or sort.name in scope.sorts
            for name, sort in zip(formal, scope.parameters, strict=False)
        )
        suffix = "" if is_default else f"[{', '.join(sort.name for sort in scope.parameters)}]"
        built = {
            each.result.name.text
            for each in spec.signatures
            if each.section == "constructors" and each.result
        }
        own: list[Sort] = []
        for index, declared in enumerate(spec.sorts):
            name = declared.name.text
            if name in _BUILT_IN:
                raise error(f"`{name}` is built in", declared.name.span)
            if scope.main and name == spec.name.text:
                continue
            if name in built or (index == 0 and (formal or spec.members)):
                sort = Sort(name + suffix, "data")
            else:
                sort = Sort(name, "parameter")
            own.append(scope.sorts.setdefault(name, main if main and index == 0 else sort))
        named = [sort for sort in own if sort.name.partition("[")[0] == spec.name.text]
        scope.main = scope.main or next(iter(named or _likely_main(spec, scope, own)), None)
        if scope.main:
            scope.sorts.setdefault(spec.name.text, scope.main)


def value_sort(name: tree.Name, parts: tuple[Sort, ...]) -> Sort | None:
    """The built-in sort that a name stands for, where no spec has taken the name."""
    if name.text not in SCALARS and name.text not in COMPOUNDS:
        return None
    count = COMPOUNDS.get(name.text, 0)
    is_wrong = not parts if count is None else count != len(parts)
    if is_wrong:
        example = "[int]" if count == 1 else "" if count == 0 else "[str, int]"
        takes = "sorts" if count is None else counted(count, "sort")
        hint = f"Write it as in `{name.text}{example}`."
        raise error(f"`{name.text}` takes {takes}", name.span, hint)
    return compound(name.text, *parts) if parts else SCALARS[name.text]


def _likely_main(spec: tree.Specification, scope: Scope, own: list[Sort]) -> list[Sort]:
    """The spec's own sorts, with those first whose constructors take arguments."""
    composite = [
        scope.sorts.get(each.result.name.text)
        for each in spec.signatures
        if each.section == "constructors" and each.result and each.arguments
    ]
    return sorted(own, key=lambda sort: (sort.kind != "data", sort not in composite))


def _is_no_parameter(spec: tree.Specification) -> bool:
    """A parameter that is called `Graph`, `Lock` or `value` does not mean the library's spec."""
    has_common_name = bool(spec.members) or spec.name.text == "ValueLaws"
    return has_common_name and resources.in_library(spec.name.span.source.path)


def _shares(scope: Scope, spec: tree.Specification) -> bool:
    return bool(spec.parents) or any(sort.name.text in scope.sorts for sort in spec.sorts)


def has_constructors(spec: tree.Specification) -> bool:
    return bool(spec.members) or any(each.section == "constructors" for each in spec.signatures)
