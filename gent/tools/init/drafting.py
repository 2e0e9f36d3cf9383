"""A spec with a class's signatures, and TODO marks where its laws belong."""

import builtins
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

from gent.common.names import Names, snake_case
from gent.tools.init.members import Member, creator, members
from gent.tools.init.shapes import Shape

# The words of the language, which cannot name an operation or a variable.
_KEYWORDS = (
    "specification refinement module core parameter extends end sorts constructors observers others"
    " domains axioms properties objectives if iff when else and or not true false is in also does"
    " gives returns raises refuses unchecked hidden optional otherwise equality fixture Impl"
)
# A parameter sort for each type that mocks cannot stand in for, with values to use.
_POOLS = {
    "str": ("Text", '["", "a", "b", "ab", "é"]'),
    "bytes": ("Bytes", '[b"", b"a", b"b", b"ab"]'),
    "float": ("Number", "[0.0, 0.5, 1.0, -2.5]"),
}
_MOST_LAWS = 30


class _Variable(NamedTuple):
    name: str
    sort: str


class _Operation(NamedTuple):
    name: str
    member: Member
    arguments: list[str]  # Sorts, without the object's own.
    result: str


class Draft:
    def __init__(self, shape: Shape, impl: str, name: str) -> None:
        self.shape, self.impl, self.sort = shape, impl, name
        self.parameters: dict[str, str] = {}  # The sort for each Python type.
        self.left_out: list[str] = []
        self.names = {*_KEYWORDS.split()}
        found = [creator(shape), *members(shape)]
        arguments = [[self._sort(kind) for _, kind in each.parameters] for each in found]
        self.make, *others = filter(None, map(self._operation, found, arguments))
        self.modifiers = [each for each in others if each.result == self.sort]
        self.observers = [each for each in others if each.result != self.sort]
        self.operations = [self.make, *self.modifiers, *self.observers]

    @property
    def text(self) -> str:
        parameters = f"[{', '.join(self.parameters.values())}]" if self.parameters else ""
        left_out = f"// Left out, for want of a sort for the result: {', '.join(self.left_out)}."
        lines = [
            f"// A draft from the signatures of {self.impl}. It tests nothing until it has axioms.",
            "// Fill in each TODO, and let `gent check` show what is still open.",
            *([left_out] if self.left_out else []),
            f"specification {self.sort}{parameters}",
            f"  sorts {self.sort}",
            *_section("constructors", map(self._signature, [self.make, *self.modifiers])),
            *_section("observers", map(self._signature, self.observers)),
            *_section("domains", self._domains()),
            *_section("axioms", self._axioms()),
            "end specification",
            "",
            f"refinement {self.sort}",
            *(f"  {line}" for line in self._refinement()),
            "end refinement\n",
        ]
        return "\n".join(lines)

    def _sort(self, kind: str) -> str:
        if kind in ("int", "bool"):
            return kind
        if kind in ("Self", self.shape.owner.__name__):
            return self.sort
        if kind not in self.parameters:
            stem = _POOLS[kind][0] if kind in _POOLS else kind.title() if len(kind) > 2 else ""
            wish = re.sub(r"\W", "", stem) or {"K": "Key", "V": "Value"}.get(kind, "Element")
            # A parameter that is named like a spec would take on that spec's axioms.
            taken = {self.sort, *self.parameters.values()}
            is_plain = kind in _POOLS or wish in ("Key", "Value", "Element")
            self.parameters[kind] = Names(taken).fresh(wish if is_plain else f"Any{wish}")
        return self.parameters[kind]

    def _operation(self, member: Member, arguments: list[str]) -> _Operation | None:
        if member.changes or member.result == "Self":
            result = self.sort
        elif member.result in ("int", "bool") or member.result in self.parameters:
            result = self._sort(member.result)
        else:
            self.left_out.append(member.name)
            return None
        name = member.name
        while name in self.names:
            name += "_"
        self.names.add(name)
        return _Operation(name, member, arguments, result)

    def _on(self, operation: _Operation, subject: str, arguments: list[str]) -> list[str]:
        """The arguments, with the object first unless the operation makes it."""
        return arguments if operation is self.make else [subject, *arguments]

    def _signature(self, operation: _Operation) -> str:
        sorts = self._on(operation, self.sort, operation.arguments)
        arrow = "-->?" if operation.member.raises else "-->"
        is_predicate = operation.result == "bool" and not operation.member.raises
        signature = " ".join(sorts if is_predicate else [*sorts, arrow, operation.result])
        about = "".join(filter(str.isprintable, operation.member.about))
        return _commented(f"{operation.name}: {signature};", about)

    def _variables(self, *operations: _Operation) -> list[list[_Variable]]:
        """A variable for each argument of each operation, none of them used twice."""
        used = Counter([self.sort])

        def fresh(sort: str) -> _Variable:
            used[sort] += 1
            number = used[sort] if used[sort] > 1 else ""
            return _Variable(f"{self._initial(sort)}{number}", sort)

        return [list(map(fresh, each.arguments)) for each in operations]

    def _initial(self, sort: str) -> str:
        names = Names({*self.names, self.sort})
        sorts = [self.sort, "int", "bool", *self.parameters.values()]
        initials = {
            s: names.fresh("N" if s == "int" else s[0].upper(), s[:2].upper()) for s in sorts
        }
        return initials[sort]

    def _call(self, operation: _Operation, subject: str, variables: list[_Variable]) -> str:
        arguments = self._on(operation, subject, [each.name for each in variables])
        return f"{operation.name}({', '.join(arguments)})"

    def _declarations(self, variables: list[_Variable]) -> str:
        by_sort: dict[str, list[str]] = {self.sort: [self._initial(self.sort)]}
        for name, sort in dict.fromkeys(variables):
            by_sort.setdefault(sort, []).append(name)
        return " ".join(f"{', '.join(names)}: {sort};" for sort, names in by_sort.items())

    def _domains(self) -> Iterator[str]:
        raising = [each for each in self.operations if each.member.raises]
        partial = [(each, self._variables(each)[0]) for each in raising]
        if partial:
            yield self._declarations([each for _, variables in partial for each in variables])
            yield "// TODO: say when each of these calls is accepted."
        for operation, variables in partial:
            yield f"// {self._call(operation, self._initial(self.sort), variables)} if ...;"

    def _axioms(self) -> Iterator[str]:
        pairs = product(self.observers, [self.make, *self.modifiers])
        laws = [
            (observer, constructor, self._variables(constructor, observer))
            for observer, constructor in islice(pairs, _MOST_LAWS)
        ]
        yield self._declarations([each for *_, (inner, outer) in laws for each in (*inner, *outer)])
        if not laws:
            yield "// TODO: declare an observer, and say what it gives after each constructor."
            return
        yield "// TODO: say what each observer gives after each constructor."
        for observer, constructor, (inner, outer) in laws:
            state = self._call(constructor, self._initial(self.sort), inner)
            sign = "iff" if observer.result == "bool" else "="
            yield f"// {self._call(observer, state, outer)} {sign} ...;"
        if next(pairs, None):
            yield "// And so on for the other pairs."

    def _refinement(self) -> Iterator[str]:
        for operation in self.operations:
            member, names = operation.member, Names(_KEYWORDS.split())
            wishes = [snake_case(name) for name, _ in member.parameters]
            arguments = [names.fresh(wish) for wish in wishes]
            subject = names.fresh(self.sort[0].lower(), "x")
            parameters = ", ".join(self._on(operation, subject, arguments))
            code = member.code.format(subject, *arguments)
            # An exception of the user's own would need an import. Without `raises`, any will do.
            is_built_in = member.raises and all(hasattr(builtins, each) for each in member.raises)
            raises = f" raises {', '.join(member.raises)}" if is_built_in else ""
            verb = "does" if member.changes else "is"
            line = f"{operation.name}({parameters}) {verb} {code}{raises};"
            gives = member.changes and member.result not in ("", "None", "Self")
            yield _commented(line, "TODO: check its result with `returns TERM`." if gives else "")
        for kind, sort in self.parameters.items():
            if kind in _POOLS:
                yield f"{sort} in {_POOLS[kind][1]};"
            elif not kind:
                yield f"// TODO: {sort} is for arguments with no annotation. Put `int` for numbers."
            elif len(kind) > 2:
                yield f"// TODO: give real values for {sort}, in place of mocks: `{sort} in [...];`"


def _commented(line: str, comment: str) -> str:
    return f"{line}  // {comment}" if comment else line


def _section(title: str, lines: Iterator[str]) -> list[str]:
    body = [f"    {line}" for line in lines]
    return [f"  {title}", *body] if body else []
