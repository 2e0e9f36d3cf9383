"""What a spec's text mentions: its terms, its constants, and the variables that a term reads."""

from typing import Any

from gent.language.spec.model import INT, App, Const, Machine, Operation, Sort, Spec, Term
from gent.language.spec.sorts import TEXT
from gent.language.spec.terms import calls, subterms


def spec_terms(spec: Spec) -> list[Term]:
    """Every term in the spec, at any depth, once."""
    invariants = [each.formula for one in spec.machines.values() for each in one.invariants]
    terms = [*spec.terms, *invariants]
    return list(dict.fromkeys(part for term in terms for part in subterms(term)))


def constants(spec: Spec, sort: Sort = INT) -> list[Any]:
    """The spec's constants of a sort: numbers nearest zero first, and text shortest first."""
    return constants_among(spec_terms(spec), sort)


def constants_among(terms: list[Term], sort: Sort) -> list[Any]:
    found = {each.value for each in terms if isinstance(each, Const) and each.sort == sort}
    if sort.kind in TEXT:
        return sorted(found, key=lambda text: (len(text), text))
    return sorted(found, key=lambda number: (abs(number), number < 0))


def reads(spec: Spec, machine: Machine, *terms: Term) -> list[Operation]:
    """The variables that the terms depend on, through `let`s and other entries."""
    found = list(dict.fromkeys(call.operation for call in calls(*terms)))
    for operation in found:
        inner: tuple[App, ...] = ()
        if operation in spec.lets:
            inner = calls(spec.lets[operation].value)
        elif operation in spec.entries:
            inner = calls(*spec.entries[operation].terms)
        elif not operation.hidden and machine.sort in operation.arguments:
            return list(machine.variables)  # Axioms define it, and may read anything.
        found += dict.fromkeys(call.operation for call in inner if call.operation not in found)
    return [each for each in found if each.hidden and each in machine.variables]
