"""The names of a state spec: its variables, lets and entries, and how terms refer to them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from gent.common.errors import GentError, Span, counted, error, nearest
from gent.language.spec.model import App, Let, Operation, Term, Var
from gent.language.spec.scopes import Scope
from gent.language.spec.sizes import limit_size
from gent.language.spec.sorting import Sorter
from gent.language.spec.sorts import Sort
from gent.language.spec.values import functions
from gent.language.syntax import tree


@dataclass(eq=False)
class Member:
    """One name as declared. Its operation exists once its result's sort has been worked out."""

    scope: Scope
    syntax: tree.Member
    this: Var
    parameters: tuple[Var, ...]
    declared: tuple[Sort, ...]  # The parameters' sorts as written.
    sort: Sort | None = None  # Of a variable.

    @property
    def name(self) -> str:
        return self.syntax.name.text

    @property
    def is_creator(self) -> bool:
        return isinstance(self.syntax, tree.Entry) and self.syntax.new

    @property
    def is_constructor(self) -> bool:
        """Whether it stands for the new state. An entry with no result does, changed or not."""
        if not isinstance(self.syntax, tree.Entry):
            return False
        cases = self.syntax.cases
        changes = self.syntax.new or any(case.updates for case in cases)
        return changes or not any(case.result for case in cases)

    def takes(self, count: int) -> bool:
        written = () if isinstance(self.syntax, tree.Declaration) else self.syntax.parameters
        return sum(each.value is None for each in written) <= count <= len(written)


class MemberSorter(Sorter):
    """For terms inside a state spec, where its own names need not be given the object."""

    def __init__(
        self,
        operations: Iterable[Operation],
        members: Mapping[str, Sequence[Member]],
        resolve: Callable[[Member, Span], Operation],
        this: Var,
        lets: Mapping[Operation, Let],
    ) -> None:
        super().__init__(operations, {})
        self.members, self.resolve, self.this, self.lets = members, resolve, this, lets

    def whole(self, expression: tree.Expression, wanted: Sort | None = None) -> Term:
        """A term that is a part of no other."""
        term = self.term(expression, wanted)
        limit_size(term, expression.span, self.lets)
        return term

    def variable(self, name: tree.Name) -> Operation:
        """The state variable that an update names."""
        own = [each for group in self.members.values() for each in group if each.this == self.this]
        variables = {each.name: each for each in own if each.sort}
        if name.text not in variables:
            hint = nearest(
                name.text, variables, f"Declare it under `state`, as in `{name.text}: int = 0;`."
            )
            raise error(f"`{name.text}` is not a state variable", name.span, hint)
        return self.resolve(variables[name.text], name.span)

    def _name(self, name: tree.Name, wanted: Sort | None) -> Term:
        own = [each for each in self.members.get(name.text, ()) if each.this == self.this]
        readable = [each for each in own if each.takes(0) and not each.is_constructor]
        constants = [each for each in self.operations.get(name.text, ()) if not each.arguments]
        # An entry `open()` leaves the bare name to a variable, a let or a constant.
        readable.sort(key=lambda each: isinstance(each.syntax, tree.Entry))
        if readable and not (constants and isinstance(readable[0].syntax, tree.Entry)):
            operation = self.resolve(readable[0], name.span)
            return App(operation, (self.this, *operation.defaults))
        if own and not constants:
            return self._call(tree.Call(name, (), name.span), wanted)
        return super()._name(name, wanted)

    def _how_to_declare(self, name: str, wanted: Sort | None) -> str:
        if name == "self":
            return "A state spec has no `self`. Name the variable alone."
        hint = "Make it a parameter or a `let`, or declare it under `state`."
        return nearest(name, [*self.variables, *self.members, *self.operations], hint)

    def _call(self, call: tree.Call, wanted: Sort | None) -> Term:
        name = call.name.text
        if name not in self.members:
            if name not in self.operations and name not in functions():
                known = [*self.members, *self.operations, *sorted(functions())]
                hint = nearest(name, known, "Define it with `let`.")
                if name[0].isupper():
                    hint += " For a record such as a dataclass, write a tuple of its fields."
                raise error(f"there is no operation called `{name}`", call.name.span, hint)
            return super()._call(call, wanted)
        failures = []
        for member, is_implicit in self._readings(call):
            try:
                return self._member_call(call, member, is_implicit)
            except GentError as failure:
                failures.append(failure)
        if name in self.operations:
            return super()._call(call, wanted)
        takes = counted(len(self.members[name][0].parameters), "argument")
        miscounted = error(f"`{name}` takes {takes}, not {len(call.arguments)}", call.span)
        return self._builtin_instead(call, failures[0] if failures else miscounted)

    def _readings(self, call: tree.Call) -> list[tuple[Member, bool]]:
        """The members that the call may mean, each with whether the object is left unsaid."""
        count, named = len(call.arguments), self.members[call.name.text]
        own = [each for each in named if each.this == self.this and not each.is_creator]
        readings = [(each, True) for each in own if each.takes(count)]
        return readings + [
            (each, False) for each in named if each.takes(count if each.is_creator else count - 1)
        ]

    def _member_call(self, call: tree.Call, member: Member, is_implicit: bool) -> Term:
        sorts = [each.sort for each in member.parameters]
        if not is_implicit and not member.is_creator:
            sorts.insert(0, member.this.sort)
        self.arguments(call, sorts, ())  # A call that does not fit is no use of the member.
        if member.is_constructor and member.this == self.this:
            hint = "Name the terms that the two share with `let`."
            raise error(f"`{member.name}` gives no value to use in its own spec", call.span, hint)
        operation = self.resolve(member, call.span)
        arguments = self.arguments(call, sorts, operation.defaults)
        return App(operation, (self.this, *arguments) if is_implicit else arguments)
