"""Errors in a state spec, shown by the calls that lead to them."""

from collections.abc import Callable
from itertools import chain, islice
from typing import TYPE_CHECKING

from gent.analysis.goals.decisions import opened
from gent.analysis.goals.model import Family, Goal
from gent.analysis.model.evaluator import (
    Evaluator,
    Instance,
    Missing,
    Record,
    Value,
    Values,
    outcome,
)
from gent.analysis.model.histories import shortened
from gent.analysis.model.samples import Samples
from gent.common.errors import GentError, error
from gent.language.spec.model import App, Axiom, Entry, Machine, Prim, Term
from gent.language.spec.show import show
from gent.language.spec.terms import children, free_subterms, variables

if TYPE_CHECKING:
    from gent.analysis.solver.session import Session

_LEAST_CALLS, _DRAWN_CALLS = 40, 300  # Of each entry.
_TIE = (
    "Two items have the same key, and sets and dicts have no order to break the tie.\n"
    "Add to the key, as in `key=lambda X: (len(X), X)`, or let the class `choose`."
)
_WIDEST = 200
_STEERED = 40  # Histories in which z3 looks for numbers that break an invariant.


def check_machine(samples: Samples, machine: Machine, far: list[Record]) -> None:
    """Raise an error if a call that is tried breaks an invariant, or meets an undefined term."""
    evaluator, walks = samples.evaluator, samples.walks(machine)
    check_invariants(evaluator, machine, walks.states)
    for entry in machine.entries:
        if evaluator.translator.may_fail(*entry.terms):
            least = islice(samples.tuples(entry.operation.arguments), _LEAST_CALLS)
            drawn = islice(walks.calls(entry, walks.states, 2), _DRAWN_CALLS)
            for arguments in chain(least, drawn, walks.calls(entry, far, 2)):
                if evaluator.outcomes(entry, *arguments) is Missing.UNDEFINED:
                    raise undefined(evaluator, entry, arguments)
    if walks.undefined:
        raise undefined(evaluator, *walks.undefined[0])


def check_invariants(evaluator: Evaluator, machine: Machine, states: list[Record]) -> None:
    for invariant in machine.invariants:
        holds = evaluator.compiled(invariant.formula, (machine.this,))

        def is_broken(state: Record, holds: Callable[..., Value] = holds) -> bool:
            return outcome(holds, [state]) in (False, Missing.UNDEFINED)

        if broken := next(filter(is_broken, states), None):
            raise _broken(evaluator, machine, invariant, shortened(evaluator, broken, is_broken))


def refute(
    samples: Samples, session: "Session", machine: Machine, invariant: Axiom, far: list[Record]
) -> None:
    """Look harder for calls that break an invariant which has no proof."""
    from gent.analysis.solver.steering import steered

    evaluator, walks = samples.evaluator, samples.walks(machine)
    walks.extend()
    check_invariants(evaluator, machine, walks.states)
    goal = Goal("broken", "invariant", ((invariant.formula, False),))
    family = Family("", "invariant", "", invariant.span, invariant.formula, (machine.this,), ())
    shapes: dict[object, Record] = {}
    for state in walks.states:
        shapes.setdefault(tuple((e, done.case) for e, _, done in evaluator.history(state)), state)
    for state in islice(shapes.values(), _STEERED):
        found = steered(evaluator, session, family, goal, (state,))
        check_invariants(evaluator, machine, [each for (each,) in found])
    check_invariants(evaluator, machine, far)


def undefined(evaluator: Evaluator, entry: Entry, arguments: Instance) -> GentError:
    def is_undefined(state: Record) -> bool:
        return evaluator.outcomes(entry, state, *arguments[1:]) is Missing.UNDEFINED

    if not entry.operation.new:
        arguments = (shortened(evaluator, arguments[0], is_undefined), *arguments[1:])
    values = dict(zip(variables(entry.call), arguments, strict=True))
    call = evaluator.show_call(entry.operation, arguments)
    parts = [("`requires`", entry.requires, entry.operation.span)]
    for case in entry.cases:
        parts.append(("condition", case.condition, case.span))
        if case.choices or evaluator.value(case.condition, values) is True:
            parts += [("choice", each.among, case.span) for each in case.choices if each.among]
            parts += [("result", term, case.span) for term in filter(None, [case.result])]
            parts += [(f"update of `{v.name}`", t, case.span) for v, t in case.updates.items()]
    hint = "Rule this out with `requires` or `if`, or say what the call does there."
    for role, term, span in parts:
        if _is_undefined(evaluator, term, values):
            cause = _cause(evaluator, term, values)
            lines = [f"In {call}, `{show(cause)}` has no value.", *_facts(evaluator, cause, values)]
            if (
                isinstance(cause, Prim)
                and ":key" in cause.symbol
                and _has_tie(evaluator, cause, values)
            ):
                hint = _TIE
            message = f"the {role} of `{entry.operation.name}` can be undefined"
            return error(message, span, "\n".join([*lines, hint]))
    message = f"a term of `{entry.operation.name}` can be undefined"
    return error(message, entry.operation.span, f"It is in {call}, for some choice.\n{hint}")


def _has_tie(evaluator: Evaluator, ranking: Prim, values: Values) -> bool:
    """An undefined `min`, `max` or `sorted` with a key has either no items or a tie."""
    return bool(evaluator.value(ranking.operands[0], values))


def _broken(evaluator: Evaluator, machine: Machine, invariant: Axiom, state: Record) -> GentError:
    values = {machine.this: state}
    verdict = "undefined" if _is_undefined(evaluator, invariant.formula, values) else "false"
    lines = [f"It is {verdict} after {evaluator.show(state, machine.sort)}."]
    lines += _facts(evaluator, invariant.formula, values)
    return error("calls can break this invariant", invariant.span, "\n".join(lines))


def _is_undefined(evaluator: Evaluator, term: Term, values: Values) -> bool:
    is_known = all(each in values for each in variables(term))
    return is_known and evaluator.value(term, values) is Missing.UNDEFINED


def _cause(evaluator: Evaluator, term: Term, values: Values) -> Term:
    """The innermost part of an undefined term that makes it so."""
    parts = children(term)
    if isinstance(term, Prim) and term.symbol == "when":
        parts = (parts[0], parts[1 if evaluator.value(parts[0], values) is True else 2])
    elif isinstance(term, App) and term.operation in evaluator.spec.lets:
        parts = (*parts, opened(term, evaluator.spec.lets))
    inner = next((each for each in parts if _is_undefined(evaluator, each, values)), None)
    return term if inner is None else _cause(evaluator, inner, values)


def _facts(evaluator: Evaluator, term: Term, values: Values) -> list[str]:
    """The values of the variables, `let`s and calls in a term."""
    parts = [each for each in free_subterms(term) if isinstance(each, App) and each != term]
    return [
        _clipped(f"  {show(part)} is {evaluator.show(evaluator.value(part, values), part.sort)}")
        for part in dict.fromkeys(parts)
    ]


def _clipped(line: str) -> str:
    return line if len(line) <= _WIDEST else f"{line[:_WIDEST]} ..."
