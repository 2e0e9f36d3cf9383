"""Laws: the axioms that judge, while a suite runs, what the class chooses."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, islice

from gent.analysis.model.evaluator import Missing, State, is_call_of
from gent.analysis.model.python import operation_name, sort_name
from gent.engine.printing import filled, quoted
from gent.language.spec.formulas import atoms, branched
from gent.language.spec.model import App, Axiom, Operation, Prim, Term
from gent.language.spec.rules import dependencies
from gent.language.spec.terms import calls, variables
from gent.suite.context import Context


class Laws:
    def __init__(self, context: Context) -> None:
        self.context, self.bindings = context, context.bindings
        self.watched = _watched_axioms(context)
        self.names = {f.source: f.name for f in context.analysis.families if f.source}
        self._used = dict.fromkeys(self.watched)

    @cached_property
    def visible(self) -> set[Operation]:
        """The operations on which something that a caller can see depends."""
        spellings = self.bindings.all_spellings
        returned = calls(*(term for each in spellings for term in each.returns))
        shown = [*self.bindings.spellings, *(each.operation for each in returned)]
        shown += [each for each in self.context.spec.operations if each.hidden]
        return set(dependencies(self.context.spec, self.context.evaluator.rules, shown))

    def can_show(self, axiom: Axiom, asked: Sequence[Operation]) -> bool:
        """Whether some call can show the choices that the axiom waits for."""
        return bool(self._changes(axiom)) or any(e in self.bindings.spellings for e in asked)

    def use(self, axiom: Axiom) -> str:
        self._used[axiom] = None
        return self.names[axiom]

    def definitions(self) -> Iterator[str]:
        function = self.context.translator.function
        for axiom in self._used:
            free = variables(axiom.formula)
            slots: list[Term] = [*free, *self._changes(axiom)]
            sorts = [f"{quoted(each.name)}: {quoted(sort_name(each.sort))}" for each in free]
            items = [
                quoted(self.names[axiom]),
                f"{{{', '.join(sorts)}}}",
                function(axiom.formula, free),
            ]
            made = []
            for call in self._changes(axiom):
                texts = []
                for each in call.operands:
                    if each.sort not in self.bindings.objects:
                        texts.append(function(each, free))
                    else:  # No slot has the state of a hidden call.
                        texts.append(str(slots.index(each) if each in slots else None))
                made.append(f"({quoted(operation_name(call.operation))}, [{', '.join(texts)}])")
            if made:
                items.append(f"[{', '.join(made)}]")
            if axiom not in self.watched:
                items.append("watched=False")
            yield filled("suite.law(", items, ")", 4)

    def _changes(self, axiom: Axiom) -> list[App]:
        """The calls in it that give an object, innermost first."""
        found = [
            call
            for call in calls(axiom.formula)
            if call.operation in self.bindings.spellings and call.sort in self.bindings.objects
        ]
        return sorted(found, key=lambda call: len(calls(call)))


def _watched_axioms(context: Context) -> list[Axiom]:
    """The axioms that a class could break even though it matches every determined value."""
    evaluator, samples, spec = context.evaluator, context.analysis.samples, context.spec
    constraints = evaluator.rules.constraints
    if any(map(spec.may_refuse, context.bindings.spellings)):
        return list(constraints)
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
        if stuck:
            tried.append(islice(samples.scattered(sorts, "open", stuck), 20))
        for arguments in chain(*tried):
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
    return [axiom for axiom, each in opens.items() if each]
