"""A draft in the state notation: an entry for each public method, for the user to fill in."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from inspect import Parameter
from typing import Any

from gent.common.errors import error
from gent.common.names import Names, snake_case
from gent.tools.init.members import Member, attributes, members
from gent.tools.init.sampling import Trouble, trouble_in
from gent.tools.init.sorts import Sorts, as_value, optional, term_for
from gent.tools.init.subjects import Subject

# The words of the language, which cannot name an operation or a variable.
_KEYWORDS = (
    "specification refinement module core parameter extends end sorts constructors observers others"
    " domains axioms properties objectives if iff when else and or not true false is in also does"
    " gives returns raises refuses unchecked hidden optional otherwise equality fixture Impl"
    " state operations invariants new let requires choose blocks do del now wait for None clock"
    " len min max abs sum"
).split()
_NAMES = {
    "__len__": "size",
    "__getitem__": "get_item",
    "__setitem__": "set_item",
    "__delitem__": "del_item",
    "__iter__": "iterate",
    "__bool__": "is_true",
}
_EMPTY: dict[str, Any] = {
    "list()": [],
    "set()": [],
    "dict()": {},
    "deque()": [],
    "OrderedDict()": {},
}
_ADVICE = (
    "// TODO: in place of each `requires false`, say what the call does, as in",
    "//   take(N: int) if N <= count returns N do count := count - N otherwise raises ValueError;",
)


class Draft:
    def __init__(self, subject: Subject) -> None:
        self.subject, self.sorts = subject, Sorts(subject.name, subject.owner.__name__)
        self.names = Names([*_KEYWORDS, subject.name])
        self.variables: list[str] = []
        self.entries: list[str] = []
        self.lines: list[str] = []
        self.left_out: list[str] = []
        creator, *others = members(subject)
        if all(each.form.kind == "function" for each in others):
            raise error(f"`{subject.impl}` has no public method to call on an object")
        named = [(self._name(each), each) for each in (creator, *others)]
        for name, each in named:
            if each.form.kind == "function":
                self.left_out.append(each.form.name)
            else:
                self._add(name, each)

    @property
    def text(self) -> str:
        name, parameters = self.subject.name, ", ".join(self.sorts.parameters.values())
        lines = [f"// A draft for {self.subject.impl}. Its tests fail until it is filled in."]
        if self.left_out:
            lines.append(f"// Not called on an object: {', '.join(self.left_out)}.")
        lines += [
            f"specification {name}[{parameters}]" if parameters else f"specification {name}",
            "  state",
            "    // TODO: keep what later calls depend on, as in `items: dict[str, int] = {};`",
            *(f"    {line}" for line in self.variables),
            "  operations",
            *(f"    {line}" for line in (*_ADVICE, *self.entries)),
            "end specification",
            "",
            f"refinement {name}",
            *(f"  {line}" for line in (*self.lines, *self._advice_on_values())),
            "end refinement\n",
        ]
        return "\n".join(lines)

    def _name(self, member: Member) -> str:
        name = member.form.name
        if " = " in member.form.text and name not in _NAMES:
            name = f"set_{name}"
        return self.names.fresh(_NAMES.get(name, name.strip("_")))

    def _add(self, name: str, member: Member) -> None:
        form, inner, local = member.form, self.names.inner(), Names(_KEYWORDS)
        subject = local.fresh(self.subject.name[0].lower(), "x")
        declared, passed, given = [], {}, {}
        skipped: list[str] = []
        trouble = trouble_in(member, self.subject) if form.kind == "creator" else Trouble()
        # The spec's defaults must come last, and Python's need not.
        for each in sorted(form.parameters, key=lambda e: e.default is not e.empty):
            if each.name in trouble.left_out:
                skipped.append(each.name)
                continue
            sort = self.sorts.of(member.type_of(each))
            if each.default is None and sort != self.sorts.own:
                sort = optional(sort)
            default = term_for(each.default, sort)
            if each.default is not each.empty and default is None:
                skipped.append(each.name)
                continue
            variable = inner.fresh(snake_case(each.name).title().replace("_", "") or "X")
            declared.append(f"{variable}: {sort} = {default}" if default else f"{variable}: {sort}")
            given[each.name] = variable, as_value(sort)
            by_name = each.kind is each.KEYWORD_ONLY or (
                skipped and each.kind is not each.POSITIONAL_ONLY
            )
            argument = local.fresh(snake_case(each.name) or "x")
            passed[argument] = f"{each.name}={argument}" if by_name else argument
        arguments = sorted(passed.values(), key=lambda each: "=" in each)
        code = form.text.format(subject if form.has_receiver else "Impl", *arguments)
        if form.text.endswith("("):
            code += f"{', '.join(arguments)})"
        head = f"{name}({', '.join(declared)})"
        if form.kind == "creator":
            updates = ", ".join(self._variables(given))
            bounds = [
                f"{given[e][0]} >= {least}" for e, least in trouble.least.items() if e in given
            ]
            if trouble.refusal:
                self.entries.append(f"// TODO: say which arguments it takes. {trouble.refusal}.")
                bounds = ["false"]
            entry = f"new {head} requires {' and '.join(bounds)}" if bounds else f"new {head}"
            entry += f" do {updates};" if updates else ";"
            self.lines.append(f"{name}({', '.join(passed)}) is {code};")
        else:
            entry = f"{head} requires false;"
            self.lines.append(f"{name}({', '.join([subject, *passed])}) does {code};")
        if about := "".join(filter(str.isprintable, member.about)):
            self.entries.append(f"// {about}")
        remarks = "; ".join(self._remarks(member, skipped))
        self.entries.append(f"{entry}  // {remarks}" if remarks else entry)

    def _remarks(self, member: Member, skipped: list[str]) -> Iterator[str]:
        if member.form.has_receiver:
            if member.result not in (Parameter.empty, None, "None"):
                yield f"returns {self._shown(member.result)}"
            if member.changes:
                yield "changes the object"
        if member.raises:
            yield f"raises {', '.join(member.raises)}"
        if skipped:
            yield f"may also be given {', '.join(dict.fromkeys(skipped))}"

    def _variables(self, given: dict[str, tuple[str, str]]) -> Iterator[str]:
        """Declare those that the constructor plainly sets. Yields the creator's updates."""
        names = Names([*self.names.taken, *(variable for variable, _ in given.values())])
        for name, annotation, value in attributes(self.subject.owner):
            name, text = name.strip("_") or "value", ast.unparse(value)
            if text in given and given[text][1] != self.sorts.own:
                variable = names.fresh(name, f"the_{name}")
                self.variables.append(f"{variable}: {given[text][1]};")
                yield f"{variable} := {given[text][0]}"
                continue
            first: Any = _EMPTY.get(text.rpartition(".")[2], Parameter.empty)
            with suppress(ValueError):
                first = ast.literal_eval(value)
            if annotation is Parameter.empty and first not in (None, Parameter.empty):
                annotation = set if text == "set()" else type(first)
            if annotation is not Parameter.empty:
                variable = names.fresh(name, f"the_{name}")
                self.variables.append(self._declaration(variable, annotation, first))

    def _declaration(self, variable: str, annotation: Any, first: Any) -> str:
        sort = self._shown(annotation)
        if term := term_for(first, sort):
            return f"{variable}: {self.sorts.of(annotation)} = {term};"
        return f"// {variable}: {sort} = ...;"

    def _shown(self, annotation: Any) -> str:
        """A sort for a comment, which adds no parameter to the spec."""
        return as_value(Sorts(self.sorts.own, self.sorts.own_class).of(annotation))

    def _advice_on_values(self) -> Iterator[str]:
        for kind, sort in self.sorts.parameters.items():
            if kind != sort:
                yield f"// TODO: give real values for {sort}, in place of mocks: `{sort} in [...];`"
