"""Looking for contradictions, which would prove every goal impossible."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from gent.analysis.model.evaluator import (
    Evaluator,
    Missing,
    Record,
    State,
    Value,
    Values,
    outcome,
)
from gent.analysis.model.histories import without_a_call
from gent.analysis.model.samples import Samples
from gent.common.errors import GentError, Problem
from gent.language.spec.formulas import atoms, branched
from gent.language.spec.model import App, Axiom, Const, Prim, Term, Var
from gent.language.spec.rules import Rule, read_rules
from gent.language.spec.show import show, show_axiom
from gent.language.spec.terms import calls, conjunction, free_subterms, variables

_SMALL, _LARGER, _FAR = 120, 40, 60
_MOST_REPORTED = 3


class Clash(NamedTuple):
    axiom: Axiom
    values: Values
    rearrangement: Rule | None = None


def check_consistency(samples: Samples, far: Sequence[State]) -> None:
    """Raise an error, with the shortest counterexample found, if the axioms clash."""
    evaluator = samples.evaluator
    clashes = sorted(
        _clashes(samples, far),
        key=lambda clash: (_length(evaluator, clash.values.values()), len(clash.values)),
    )
    problems: list[Problem] = []
    blamed: list[Axiom] = []
    for clash in clashes[:_MOST_REPORTED]:
        culprits = _culprits(evaluator, clash)
        if not any(axiom in blamed for axiom in [clash.axiom, *culprits]):
            problems.append(_describe(evaluator, clash, culprits))
            blamed.append(clash.axiom)
    if problems:
        raise GentError(*problems)


def refuted(axioms: Sequence[Axiom]) -> GentError:
    """The error for axioms that z3 has shown to contradict each other."""
    return GentError(Problem("the axioms contradict each other", axioms[-1].span, _listed(axioms)))


def _clashes(samples: Samples, far: Sequence[State]) -> Iterator[Clash]:
    evaluator = samples.evaluator
    suspects = [Clash(axiom, {}) for axiom in _suspects(evaluator)]
    # An equation's mirror image says nothing new.
    equations = {
        (r.axiom, frozenset((r.call, r.value))): r for r in reversed(evaluator.rules.rearrangements)
    }
    suspects += [Clash(r.axiom, {}, r) for r in reversed(equations.values()) if r.axiom]
    scattered = cache(lambda sorts: list(islice(samples.scattered(sorts, "clash"), _LARGER)))
    for suspect in suspects:
        rule = suspect.rearrangement
        free = variables(rule.call if rule else suspect.axiom.formula)
        sorts = tuple(variable.sort for variable in free)
        share = 8 if rule else 1  # Telling two states apart costs more than one evaluation.
        small = islice(samples.tuples(sorts), _SMALL // share)
        larger = islice(scattered(sorts), _LARGER // share if free else 0)
        distant = () if rule else _with_far_states(samples, free, far)
        # Most instances hold, and this is the quickest way to see that.
        holds = None if rule else evaluator.compiled(suspect.axiom.formula, free)
        for instances, most in ((small, 1), (chain(larger, distant), 20)):
            doubtful = (each for each in instances if not holds or outcome(holds, each) is False)
            found = (suspect._replace(values=dict(zip(free, e, strict=True))) for e in doubtful)
            broken = list(islice((clash for clash in found if _is_broken(evaluator, clash)), most))
            if broken:
                shortest = min(broken, key=lambda clash: _length(evaluator, clash.values.values()))
                yield _shortened(evaluator, shortest)
                break


def _suspects(evaluator: Evaluator) -> list[Axiom]:
    """The axioms that the evaluator does not satisfy just by following them."""
    if any(operation.constructor for operation in evaluator.rules.by_operation):
        # An equation may reduce the very term that another axiom's pattern speaks of.
        reducing = {each for each in evaluator.rules.by_operation if each.constructor}
        return [
            axiom
            for axiom in evaluator.spec.axioms
            if axiom in evaluator.rules.constraints
            or any(call.operation in reducing for call in calls(axiom.formula))
        ]
    return evaluator.rules.constraints


def _with_far_states(
    samples: Samples, free: Sequence[Var], far: Sequence[State]
) -> Iterator[tuple[Value, ...]]:
    for state in far[:_FAR]:
        sort = samples.evaluator.unpack(state)[0].result
        for at in [index for index, each in enumerate(free) if each.sort == sort][:1]:
            others = [each.sort for index, each in enumerate(free) if index != at]
            for rest in islice(samples.tuples(others), 3):
                yield (*rest[:at], state, *rest[at:])


def _is_broken(evaluator: Evaluator, clash: Clash) -> bool:
    if clash.rearrangement:
        broken = bool(_difference(evaluator, clash))
    else:
        function = evaluator.compiled(clash.axiom.formula, tuple(clash.values))
        broken = outcome(function, clash.values.values()) is False
    if not broken:
        return False
    # Where the class may refuse a call, a broken axiom only means that it has to.
    used = {call.operation for call in calls(clash.axiom.formula)}
    for value in clash.values.values():
        used |= evaluator.uses(value) if isinstance(value, State) else set()
    return not any(map(evaluator.spec.may_refuse, used))


def _difference(evaluator: Evaluator, clash: Clash) -> list[str]:
    """How the two sides of an equation between constructors are told apart."""
    rule = clash.rearrangement
    assert rule is not None
    sides = [evaluator.value(term, clash.values) for term in (rule.call, rule.value)]
    applies = evaluator.value(conjunction(*rule.conditions), clash.values) is True
    if not applies or sides[0] is sides[1] or any(isinstance(side, Missing) for side in sides):
        return []
    # Looking at the two sides is enough here, and much cheaper than growing them.
    looks = [
        name
        for name, each in evaluator.operations.items()
        if not each.gives_state or (len(each.arguments) == 1 and not each.constructor)
    ]
    path = evaluator.equality.difference(sides[0], sides[1], looks)
    lines = []
    for value in sides if path else ():
        text = evaluator.show(value, rule.call.sort)
        for signature, arguments in path:
            operation = evaluator.operations[signature.name]
            pairs = zip(arguments, operation.arguments, strict=True)
            shown = [text if each is None else evaluator.show(each, sort) for each, sort in pairs]
            text = f"{operation.name}({', '.join(shown)})"
            value = evaluator.apply(operation, *[value if a is None else a for a in arguments])
        lines.append(f"{text} = {evaluator.show(value, operation.result)}")
    return lines


def _length(evaluator: Evaluator, values: Iterable[Value]) -> int:
    return sum(evaluator.size(value) for value in values if isinstance(value, State | Record))


def _shortened(evaluator: Evaluator, clash: Clash) -> Clash:
    """Take calls out of the counterexample for as long as it stays one."""

    def shorter(state: State | Record) -> Iterator[State | Record]:
        if isinstance(state, Record):
            yield from without_a_call(evaluator, state)
            return
        operation, arguments = evaluator.unpack(state)
        for at, part in enumerate(arguments):
            if operation.arguments[at] == operation.result:
                yield part
                for inner in shorter(part) if evaluator.size(part) < 30 else ():
                    rebuilt = evaluator.apply(
                        operation, *arguments[:at], inner, *arguments[at + 1 :]
                    )
                    if isinstance(rebuilt, State):
                        yield rebuilt

    while True:
        options = (
            clash._replace(values={**clash.values, variable: smaller})
            for variable, value in clash.values.items()
            if isinstance(value, State | Record)
            for smaller in shorter(value)
        )
        smaller_clash = next((each for each in options if _is_broken(evaluator, each)), None)
        if smaller_clash is None:
            return clash
        clash = smaller_clash


def _describe(evaluator: Evaluator, clash: Clash, culprits: list[Axiom]) -> Problem:
    given = ", ".join(f"{k} = {v}" for k, v in evaluator.show_values(clash.values).items())
    facts = _difference(evaluator, clash) if clash.rearrangement else _facts(evaluator, clash)
    lines = [f"It fails for {given}, where" if given else "It fails, since"]
    lines += [f"  {fact}" for fact in facts]
    used = calls(clash.axiom.formula)
    if any(call.operation.of_parameter for call in used):
        lines.append(
            "These elements satisfy the parameter's own axioms, so the spec assumes more of its"
            " parameter than those say."
        )
    message = "this axiom contradicts the others" if culprits else "this axiom cannot hold"
    if not culprits and any(evaluator.spec.is_defined_by_state(c.operation) for c in used):
        message = "the entries contradict this axiom"
    return Problem(message, clash.axiom.span, "\n".join([*lines, _listed(culprits)]).strip())


def _facts(evaluator: Evaluator, clash: Clash) -> list[str]:
    terms: list[Term] = []
    for atom in atoms(branched(clash.axiom.formula)):
        terms += atom.operands if isinstance(atom, Prim) else [atom]
    inner = [part for term in terms for part in free_subterms(term) if isinstance(part, App)]
    terms += [call for call in inner if not call.operation.gives_state]
    return [
        f"{show(term)} is {evaluator.show(evaluator.value(term, clash.values), term.sort)}"
        for term in dict.fromkeys(terms)
        if not isinstance(term, Var | Const)
    ]


def _culprits(evaluator: Evaluator, clash: Clash) -> list[Axiom]:
    """The other axioms without which the counterexample would be none."""
    needed = [each for each in evaluator.spec.axioms if not each.of_parameter]
    chunk = len(needed)
    while chunk := chunk // 2 + (chunk == 3):
        for start in reversed(range(0, len(needed), chunk)):
            dropped = [each for each in needed[start : start + chunk] if each is not clash.axiom]
            kept = [each for each in needed if each not in dropped]
            spec = replace(evaluator.spec, axioms=tuple(kept))
            reduced = Evaluator(spec, read_rules(spec), evaluator.algebra)
            values = {each: reduced.adopt(value) for each, value in clash.values.items()}
            if _is_broken(reduced, clash._replace(values=values)):
                needed = kept
    return [axiom for axiom in needed if axiom is not clash.axiom]


def _listed(axioms: Sequence[Axiom]) -> str:
    lines = [f"  {axiom.span.place}: {show_axiom(axiom)}" for axiom in axioms]
    return "\n".join(["The axioms that clash:", *lines]) if lines else ""
