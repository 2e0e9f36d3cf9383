"""The axioms that judge, while a suite runs, what the class chooses."""

from itertools import chain, islice

from gent.analysis.model.evaluator import Missing, State, is_call_of
from gent.analysis.model.python import sort_name
from gent.common.names import docstring
from gent.language.spec.formulas import atoms, branched
from gent.language.spec.model import Axiom, Operation, Prim, Var, calls, variables
from gent.language.spec.rules import dependencies
from gent.language.spec.show import cite_axiom
from gent.planners.writer import Writer


def watched_axioms(writer: Writer) -> dict[Axiom, bool]:
    """The axioms that a class could break even though it matches every determined value.

    With each goes whether an observer can show that, or only a call's `returns`.
    """
    evaluator, samples, spec = writer.evaluator, writer.analysis.samples, writer.spec
    constraints = evaluator.rules.constraints
    if any(map(spec.may_refuse, writer.bindings.spellings)):
        return dict.fromkeys(constraints, True)
    stuck: list[State] = []
    open_operations = set()
    mentioned = (call.operation for axiom in constraints for call in calls(axiom.formula))
    involved = dependencies(spec, evaluator.rules, mentioned)
    compared = (
        a for axiom in constraints for a in atoms(branched(axiom.formula)) if isinstance(a, Prim)
    )
    if any(evaluator.is_state(atom.operands[0].sort) for atom in compared):
        involved = list(spec.operations)  # States are compared through every observer.
    for operation in sorted(spec.operations, key=lambda each: not each.gives_state):
        if operation.constructor or not (
            constraints and (operation in involved or operation.gives_state)
        ):
            continue
        sorts = operation.arguments
        tried = [islice(samples.tuples(sorts), 20), islice(samples.scattered(sorts, "open"), 20)]
        for arguments in chain(
            *tried, islice(samples.scattered(sorts, "open", stuck), 20 * bool(stuck))
        ):
            value = evaluator.apply(operation, *arguments)
            if value is Missing.OPEN:
                open_operations.add(operation)
            elif is_call_of(value, operation):
                stuck.append(value)
    unsettled = open_operations | {evaluator.unpack(state)[0] for state in stuck}
    opens = {
        axiom: unsettled.intersection(call.operation for call in calls(axiom.formula))
        for axiom in constraints
    }
    shown = bool(open_operations & writer.bindings.spellings.keys())
    return {axiom: shown for axiom, each in opens.items() if each}


def law_parameters(writer: Writer, axiom: Axiom) -> tuple[tuple[Var, ...], Operation | None]:
    """The axiom's variables, and the one change that it is about, whose arguments come first."""
    changes = [
        call
        for call in calls(axiom.formula)
        if call.operation in writer.bindings.spellings
        and call.operation.result in writer.bindings.objects
        and variables(call) == call.operands
    ]
    if changes:
        return variables(changes[0], axiom.formula), changes[0].operation
    return variables(axiom.formula), None


def law_definition(writer: Writer, axiom: Axiom, name: str, watched: bool) -> str:
    parameters, change = law_parameters(writer, axiom)
    scope = writer.translator.scope(parameters)
    options = [repr(" ".join(sort_name(each.sort) for each in parameters))]
    if not watched:
        options.append("always=False")
    elif change:
        options.append(f"after={writer.translator.functions[change]}")
    return (
        f"@suite.law({', '.join(options)})\ndef {name}({', '.join(scope.values())}):\n"
        f"    {docstring(cite_axiom(axiom))}\n"
        f"    return {writer.translator.expression(axiom.formula, scope)}"
    )
