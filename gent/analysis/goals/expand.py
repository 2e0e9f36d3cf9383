"""Expanding a spec into families of goals."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from gent.analysis.goals.boundaries import Point, axiom_points, condition_points
from gent.analysis.goals.entries import of_entry
from gent.analysis.goals.minterms import assignments, is_exhaustive, letters
from gent.analysis.goals.model import Family, Goal
from gent.common import limits
from gent.common.errors import error
from gent.common.names import Names, snake_case
from gent.language.spec.formulas import branched
from gent.language.spec.model import Axiom, Domain, Prim, Sort, Spec, Term, Var
from gent.language.spec.show import show, show_axiom, show_domain
from gent.language.spec.terms import calls, equal, variables


def expand(spec: Spec) -> tuple[Family, ...]:
    names, total, families = Names(), 0, []
    for family in _families(spec):
        name = names.fresh(*family.name.split())
        goals = tuple(replace(goal, id=f"{name}.{goal.id}") for goal in family.goals)
        families.append(replace(family, name=name, goals=goals))
        total += len(goals)
        if total > limits.GOALS:
            message = f"with this, the spec has more than the limit of {limits.GOALS:,} goals"
            raise error(message, family.span, "Split the spec, or its largest axioms.")
    return tuple(families)


def _families(spec: Spec) -> Iterator[Family]:
    """The families, each with the names that it would like, separated by spaces."""
    yield from (of_entry(spec, e) for e in spec.entries.values() if not e.operation.hidden)
    yield from (_of_axiom(axiom) for axiom in spec.axioms if not axiom.of_parameter)
    for operation, domain in spec.domains.items():
        if not operation.of_parameter:
            yield _of_domain(domain)
    # With no axiom and no domain, nothing says which states are equal and which are not.
    for sort in spec.sorts_of_kind("data") if spec.axioms or spec.domains else ():
        if sort not in spec.machines:  # Equal variables need not make equal objects.
            yield from _of_equality(spec, sort)


def _of_axiom(axiom: Axiom) -> Family:
    formula = branched(axiom.formula)
    goals = _minterm_goals("axiom", formula, True) + _boundary_goals(axiom_points(formula))
    return Family(
        _axiom_names(axiom),
        "axiom",
        show_axiom(axiom),
        axiom.span,
        formula,
        variables(formula),
        goals,
        axiom,
        is_exhaustive(formula),
    )


def _of_domain(domain: Domain) -> Family:
    formula = branched(domain.condition)
    goals = _minterm_goals("domain", formula, True) + _minterm_goals("domain", formula, False)
    return Family(
        f"{snake_case(domain.call.operation.key)}_domain",
        "domain",
        show_domain(domain),
        domain.span,
        formula,
        variables(domain.call),
        goals + _boundary_goals(condition_points(formula)),
        domain,
        is_exhaustive(formula),
    )


def _of_equality(spec: Spec, sort: Sort) -> Iterator[Family]:
    x, y, z = (Var(name, sort) for name in "XYZ")
    laws = {
        "reflexive": equal(x, x),
        "symmetric": Prim("if", (equal(y, x), equal(x, y))),
        "transitive": Prim("if", (equal(x, z), Prim("and", (equal(x, y), equal(y, z))))),
    }
    span = spec.constructors(sort)[0].span
    for law, formula in laws.items():
        name = f"{snake_case(sort.name)}_equality_is_{law}"
        goals = _minterm_goals("equality", formula, True)
        yield Family(name, "equality", show(formula), span, formula, variables(formula), goals)


def _minterm_goals(kind: str, formula: Term, holds: bool) -> tuple[Goal, ...]:
    return tuple(
        Goal(letters(each), kind, tuple(each.items()), holds)
        for each in assignments(formula, holds)
    )


def _boundary_goals(points: Iterable[Point]) -> tuple[Goal, ...]:
    seen: Counter[str] = Counter()
    goals: dict[object, Goal] = {}
    for name, assignment, holds in points:
        if (literals := tuple(assignment.items())) not in goals:
            seen[name] += 1
            goals[literals] = Goal(f"{name}{seen[name]}", "boundary", literals, holds)
    return tuple(goals.values())


def _axiom_names(axiom: Axiom) -> str:
    """Names that come from what the axiom says, so that they stay put when others are added."""
    if axiom.label:
        return snake_case(axiom.label)
    conclusion, condition = axiom.formula, None
    if isinstance(conclusion, Prim) and conclusion.symbol == "if":
        conclusion, condition = conclusion.operands
    found = calls(conclusion) or calls(axiom.formula)
    if not found:
        return "axiom"
    inner = [call for call in calls(*found[0].operands) if call.operation.gives_state]
    name = "_after_".join(snake_case(call.operation.name) for call in [found[0], *inner[:2]])
    if not inner:
        name += "_holds" if len(found) == 1 else f"_and_{snake_case(found[1].operation.name)}"
    if condition is None:
        return name
    kept = [
        word if word.isdigit() else snake_case(word)
        for word in spelled(show(condition))
        if word != "and"
    ]
    longer = ["_".join([name, "if", *kept[:length]]) for length in (3, 6)] if kept else []
    return " ".join([*longer, name])


def spelled(formula: str) -> list[str]:
    """A formula as words for a name, without its one-letter variables."""
    words = {"!=": "differs", "<=": "at_most", ">=": "at_least", "=": "equal", "<": "below"}
    for symbol, word in (words | {">": "above"}).items():
        formula = formula.replace(symbol, word)
    return [word for word in re.findall(r"\w+", formula) if len(word) > 1 or word.isdigit()]
