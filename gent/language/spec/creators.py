"""Giving every variable its value in a `new` entry, which has no state before it to read."""

from collections.abc import Mapping
from dataclasses import replace

from gent.common.errors import Span, error
from gent.language.spec.model import App, Case, Choice, Entry, Let, Operation, Term, Var
from gent.language.spec.terms import expanded, rewrite


def from_nothing(
    entry: Entry, this: Var, first: Mapping[Operation, Term | None], lets: Mapping[Operation, Let]
) -> Entry:
    """The entry with `this` gone from its terms. It reads each variable as its first value.

    A first value may read a variable that has none, which is then what the creator assigns.
    """

    def closed(term: Term, case: Case, reading: tuple[Operation, ...] = ()) -> Term:
        def replacement(part: Term) -> Term | None:
            if not (isinstance(part, App) and this in part.operands):
                return None
            variable = part.operation
            value = first.get(variable) or case.updates.get(variable)
            if value is None or variable in reading:
                message = f"`{entry.operation.name}` reads `{variable.name}` before it has a value"
                raise error(
                    message, case.span, "Use a parameter, or give the variable a first value."
                )
            return closed(value, case, (*reading, variable))

        return rewrite(expanded(term, lets), replacement)

    def complete(case: Case) -> Case:
        updates = {}
        for variable in () if case.exception or case.blocks else first:
            value = case.updates.get(variable) or first[variable]
            if value is None:
                raise _unassigned(entry.operation, variable, case.span)
            updates[variable] = closed(value, case)
        choices = [Choice(each, among and closed(among, case)) for each, among in case.choices]
        condition = closed(case.condition, case)
        return case._replace(condition=condition, choices=tuple(choices), updates=updates)

    cases = tuple(map(complete, entry.cases))
    return replace(entry, requires=closed(entry.requires, entry.cases[0]), cases=cases)


def _unassigned(creator: Operation, variable: Operation, span: Span) -> Exception:
    name = variable.name
    hint = f"Assign it in a `new` entry, or declare it as `{name}: {variable.result.name} = ...;`."
    return error(f"`{creator.name}` gives `{name}` no value", span, hint)
