"""Gaps in a spec that is otherwise right."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from gent.analysis.analyse import Analysis
from gent.analysis.goals.model import Family, Goal
from gent.analysis.model.evaluator import Missing, Value, is_call_of
from gent.common import resources
from gent.common.errors import Problem
from gent.language.spec.formulas import truth
from gent.language.spec.model import TRUE, Axiom, Domain, Entry, Operation, Prim, Spec, Term
from gent.language.spec.rules import Rule
from gent.language.spec.show import show
from gent.language.spec.terms import calls, conjunction, general_call, variables

_SMALL, _LARGER = 120, 60  # How many instances of each kind are tried.


def review(analysis: Analysis) -> list[Problem]:
    """Warnings about the user's own files, in the order of their places."""
    own = [each for each in analysis.spec.operations if not each.of_parameter]
    found = [warning for each in own for warning in _undetermined(analysis, each)]
    found += _without_a_domain(analysis.spec, own)
    for invariant, verdict in analysis.invariants.items():
        if verdict.status == "undecided":
            hint = (
                "No calls that gent tried break it. A proof may need another invariant beside it."
            )
            found.append(Problem("this invariant is undecided", invariant.span, hint, "warning"))
    for family in analysis.families:
        found += _never(analysis, family)
    for rules in analysis.evaluator.rules.by_operation.values():
        found += [warning for rule in rules for warning in _undefined_value(analysis, rule)]
    places = {
        each: (each.span.source.path, each.span.start)
        for each in found
        if each.span and not resources.in_library(each.span.source.path)
    }
    return sorted(places, key=places.__getitem__)


def _without_a_domain(spec: Spec, operations: list[Operation]) -> Iterator[Problem]:
    if spec.temporals:  # Those say when a call may be refused.
        return
    for operation in filter(spec.may_refuse, operations):
        hint = (
            "The class may then refuse any call of it, so a crash passes for a refusal.\n"
            f"Add `{show(general_call(operation))} if ...;` under `domains`, or write `-->`."
        )
        message = f"`{operation.name}` is partial, but has no domain"
        yield Problem(message, operation.span, hint, "warning")


def _instances(analysis: Analysis, terms: tuple[Term, ...]) -> Iterator[tuple[Value, ...]]:
    sorts, samples = [each.sort for each in terms], analysis.samples
    larger = islice(samples.scattered(sorts, "review"), _LARGER if sorts else 0)
    return chain(islice(samples.tuples(sorts), _SMALL), larger)


def _undetermined(analysis: Analysis, operation: Operation) -> Iterator[Problem]:
    evaluator, spec = analysis.evaluator, analysis.spec
    if operation.constructor or spec.is_defined_by_state(operation):
        return
    # An operation that a constraint speaks of is open on purpose.
    constrained = _mentioned(evaluator.rules.constraints)
    if operation in constrained and not evaluator.rules.of(operation):
        return
    for values in _instances(analysis, general_call(operation).operands):
        value = evaluator.apply(operation, *values)
        if value is Missing.OPEN and evaluator.gave_up_on(operation):
            call = evaluator.show_call(operation, values)
            hint = "Its rules are very costly there, or never end. Such a call is not tested."
            yield Problem(f"gent gave up working out `{call}`", operation.span, hint, "warning")
            return
        stuck = is_call_of(value, operation)
        if (value is Missing.OPEN or stuck) and not _waits_for_another(analysis, operation, values):
            call = evaluator.show_call(operation, values)
            hint = (
                "Any result passes there. If that is not what you mean, add an axiom or a domain."
            )
            if operation in constrained:
                hint = "Any result that satisfies the other axioms passes there."
            if operation not in _mentioned(spec.axioms):
                hint = f"No axiom mentions `{operation.name}`."
            yield Problem(f"no axiom determines `{call}`", operation.span, hint, "warning")
            return


def _mentioned(axioms: Iterable[Axiom]) -> set[Operation]:
    return {call.operation for axiom in axioms for call in calls(axiom.formula)}


def _waits_for_another(analysis: Analysis, operation: Operation, values: tuple[Value, ...]) -> bool:
    """Whether a rule applies, and only needs a value of another operation that is open."""
    call = general_call(operation)
    asked = analysis.evaluator.open_calls(call, dict(zip(variables(call), values, strict=True)))
    return any(each is not operation for each in asked)


def _never(analysis: Analysis, family: Family) -> Iterator[Problem]:
    if isinstance(family.source, Domain):
        goals = [goal for goal in family.goals if goal.kind == "domain" and goal.holds]
        message = f"`{family.source.call.operation.name}` can never be called"
        reason = f"`{show(family.formula)}` is never true"
    elif isinstance(family.source, Entry):
        yield from _unreachable_cases(analysis, family, family.source)
        return
    elif family.kind == "axiom":
        guard: Term = TRUE
        if isinstance(family.formula, Prim) and family.formula.symbol == "if":
            guard = family.formula.operands[1]
        goals = [g for g in family.goals if g.kind == "axiom" and truth(guard, dict(g.literals))]
        message = "this axiom can never apply"
        reason = f"`{show(guard)}` is never true where its terms are defined"
        reason = "One of its terms is always undefined" if guard == TRUE else reason
    else:
        return
    if lines := _disproof(analysis, goals, reason):
        least = next(_instances(analysis, family.variables), ())
        values = analysis.evaluator.show_values(dict(zip(family.variables, least, strict=False)))
        if values:
            lines.append(f"For example: {', '.join(f'{k} = {v}' for k, v in values.items())}.")
        yield Problem(message, family.span, "\n".join(lines), "warning")


def _unreachable_cases(analysis: Analysis, family: Family, entry: Entry) -> Iterator[Problem]:
    for at, case in enumerate(entry.cases):
        goals = [g for g in family.goals if g.kind == "case" and g.cases and at in g.cases]
        reason = "No call that is allowed meets its condition and no earlier one"
        if lines := _disproof(analysis, goals, reason):
            yield Problem("this case can never apply", case.span, "\n".join(lines), "warning")


def _disproof(analysis: Analysis, goals: list[Goal], reason: str) -> list[str]:
    """The reason and its proof, if every one of the goals is impossible."""
    verdicts = [analysis.verdicts[goal] for goal in goals]
    if any(verdict.status != "impossible" for verdict in verdicts):
        return []
    proof = dict.fromkeys(line for verdict in verdicts for line in verdict.proof)
    return [f"{reason}, by" if proof else f"{reason}.", *(f"  {line}" for line in proof)]


def _undefined_value(analysis: Analysis, rule: Rule) -> Iterator[Problem]:
    if rule.axiom is None or not analysis.evaluator.translator.may_fail(rule.value):
        return
    evaluator, free = analysis.evaluator, variables(rule.call)
    applies = conjunction(*rule.conditions)
    for instance in _instances(analysis, free):
        values = dict(zip(free, instance, strict=True))
        if evaluator.value(rule.value, values) is not Missing.UNDEFINED:
            continue
        left = evaluator.value(rule.call, values)
        stuck = is_call_of(left, rule.call.operation)
        if evaluator.value(applies, values) is True and (left is Missing.OPEN or stuck):
            operands = [evaluator.value(each, values) for each in rule.call.operands]
            if not any(isinstance(each, Missing) for each in operands):
                call = evaluator.show_call(rule.call.operation, operands)
                hint = (
                    f"`{call}` is inside its domain, but `{show(rule.value)}` is undefined there,"
                    "\nso the axiom demands nothing of it."
                )
                message = "the right side is undefined inside the left side's domain"
                yield Problem(message, rule.axiom.span, hint, "warning")
                return
