"""The value of any term on concrete arguments."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum
from functools import cached_property
from typing import Any

from gent.analysis.model.algebra import Algebra
from gent.analysis.model.expressions import GLOBALS
from gent.analysis.model.python import Translator, operation_name, sort_name
from gent.analysis.model.showing import show_value
from gent.engine import model as runtime
from gent.language.spec.model import BOOL, Entry, Operation, Sort, Spec, Term, Var
from gent.language.spec.rules import Rules
from gent.language.spec.show import show
from gent.language.spec.terms import variables

State = runtime.Term
Record = runtime.Record  # A state of a state spec.
Outcome = runtime.Outcome
# A State, a Record, an element's number, or a value as gent.engine.sorts has it in the model.
Value = Any
Values = Mapping[Var, Value]
Instance = tuple[Value, ...]  # A value for each of a formula's variables, in order.


class Missing(Enum):
    OPEN = "open"
    UNDEFINED = "undefined"

    __hash__ = object.__hash__  # Enum's own is slow.


class Evaluator:
    def __init__(self, spec: Spec, rules: Rules, algebra: Algebra) -> None:
        self.spec, self.rules, self.algebra = spec, rules, algebra
        self.translator = Translator(spec, rules, algebra)
        self._namespace: dict[str, Any] = {name: getattr(runtime, name) for name in GLOBALS}
        exec("\n".join(self.translator.definitions()), self._namespace)  # noqa: S102
        self.model: runtime.Model = self._namespace["model"]
        self.model.least_for_each_part = 10  # Witnesses are sought where rules come to an end.
        self.equality: runtime.Equality = self._namespace["same"].__self__
        self.operations = {operation_name(each): each for each in spec.operations}
        self._functions = {
            each: self._namespace[name] for each, name in self.translator.functions.items()
        }
        for machine in self.model.machines.values():
            machine.origins = {}
        self._compiled: dict[tuple[Term, tuple[Var, ...]], Callable[..., Value]] = {}
        self._ready: dict[Term, tuple[Callable[..., Value], tuple[Var, ...]]] = {}

    @cached_property
    def _numbered_initials(self) -> set[str]:
        """Elements are shown as `e0`, `e1`, unless the spec has variables named like that."""
        names = (each.name for axiom in self.spec.axioms for each in variables(axiom.formula))
        return {name[0] for name in names if name[1:].isdigit()}

    def is_state(self, sort: Sort) -> bool:
        """Whether the sort has constructors and is no enumeration."""
        return sort in self.translator.states or sort in self.spec.machines

    def apply(self, operation: Operation, *arguments: Value) -> Value:
        """The call's value, or the way in which it is Missing."""
        return outcome(self._functions[operation], arguments)

    def outcomes(self, entry: Entry, *arguments: Value) -> Sequence[Outcome] | Missing | None:
        """What a call may do: None if `requires` forbids it, and nothing if no case holds.

        It is UNDEFINED where a term of the entry is, which is an error in the spec.
        """
        machine = self.model.machines[sort_name(entry.operation.home or BOOL)]
        found: Any = outcome(machine.outcomes, (operation_name(entry.operation), arguments))
        return found  # type: ignore[no-any-return]

    def history(self, state: Record) -> list[tuple[Entry, tuple[Value, ...], Outcome]]:
        """The fewest calls that have been seen to lead to a state, each with all its arguments."""
        origins, calls = self.model.machines[state[0]].origins, []
        while True:
            origin = origins[state]
            entry = self.spec.entries[self.operations[origin.entry]]
            calls.append((entry, origin.args, origin.outcome))
            if entry.operation.new:
                return calls[::-1]
            state = origin.args[0]

    def compiled(self, term: Term, parameters: tuple[Var, ...]) -> Callable[..., Value]:
        """The term as a function, to be called through `outcome`."""
        key = (term, parameters)
        if key not in self._compiled:
            self._compiled[key] = eval(self.translator.function(term, parameters), self._namespace)
        return self._compiled[key]

    def value(self, term: Term, values: Values) -> Value:
        if isinstance(term, Var):
            return values[term]
        if (known := self._ready.get(term)) is None:
            free = variables(term)
            known = self._ready[term] = self.compiled(term, free), free
        function, parameters = known
        return outcome(function, [values[each] for each in parameters])

    def open_calls(self, term: Term, values: Values) -> list[Operation]:
        """The operations whose values the term waits for."""
        asked: list[Operation] = []
        self.model.believe({}, lambda name, _: asked.append(self.operations[name]))
        try:
            self.value(term, values)
        finally:
            self.model.believe({})
        return asked

    def gave_up_on(self, operation: Operation) -> bool:
        return self._functions[operation] in self.model.budgets

    def unpack(self, state: State | Record) -> tuple[Operation, tuple[Value, ...]]:
        if isinstance(state, Record):
            origin = self.model.machines[state[0]].origins[state]
            return self.operations[origin.entry], origin.args
        return self.operations[state[0]], state[1:]

    def of_sort(self, states: Iterable[Value], sort: Sort) -> list[Value]:
        return [each for each in states if self.unpack(each)[0].result == sort]

    def adopt(self, value: Value) -> Value:
        """This evaluator's copy of a value that another one made."""
        if not isinstance(value, State):
            return value
        inner = [value]
        for state in inner:
            inner += [part for part in state if isinstance(part, State)]
        copies: dict[Value, State] = {}
        for state in reversed(inner):
            copies[state] = self.model.term(*[copies.get(part, part) for part in state])
        return copies[value]

    def size(self, state: State | Record) -> int:
        """How many calls build the state."""
        if isinstance(state, Record):
            return int(self.model.machines[state[0]].origins[state].calls)
        return 1 + sum(sort in self.model.states for sort, _ in self.model.parts(state))

    def uses(self, state: State | Record) -> set[Operation]:
        if isinstance(state, Record):
            return {entry.operation for entry, _, _ in self.history(state)}
        inner = [part for _, part in self.model.parts(state) if isinstance(part, State)]
        return {self.operations[each[0]] for each in (state, *inner)}

    def show(self, value: Value, sort: Sort, depth: int = 12) -> str:
        """The value as ConGu, with the inside of a long state left out."""
        if isinstance(value, Missing):
            return value.value
        if sort.kind == "parameter":
            name = sort.name.lower()
            return f"{name if name[0] in self._numbered_initials else name[0]}{value}"
        if sort.kind != "data":
            return show_value(value, sort, self.show)
        operation, arguments = self.unpack(value)
        if depth == 12 and self.size(value) > depth:
            depth = 2
        if depth == 0:
            return f"<{self.size(value)} calls>"
        return self.show_call(operation, arguments, depth - 1)

    def show_call(self, operation: Operation, arguments: Iterable[Value], depth: int = 12) -> str:
        pairs = zip(arguments, operation.arguments, strict=True)
        return f"{operation.name}({', '.join(self.show(*pair, depth) for pair in pairs)})"

    def show_values(self, values: Values) -> dict[str, str]:
        return {show(each): self.show(value, each.sort) for each, value in values.items()}


def is_call_of(value: Value, operation: Operation) -> bool:
    """Whether the value is a state whose outermost call is this one: no rule reduced it."""
    return isinstance(value, State) and value[0] == operation_name(operation)


def outcome(function: Callable[..., Value], arguments: Iterable[Value]) -> Value:
    try:
        return function(*arguments)
    except runtime.Undefined:
        return Missing.UNDEFINED
    except runtime.Open:
        return Missing.OPEN
