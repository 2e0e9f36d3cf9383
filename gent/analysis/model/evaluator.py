"""The value of any term on concrete arguments."""

from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from functools import cached_property
from typing import Any

from gent.analysis.model.algebra import Algebra
from gent.analysis.model.expressions import GLOBALS
from gent.analysis.model.python import Translator, operation_name
from gent.engine import model as runtime
from gent.language.spec.model import BOOL, Operation, Sort, Spec, Term, Var, variables
from gent.language.spec.rules import Rules

State = runtime.Term
Value = Any  # An int, a bool, an element's number, or a State.
Values = Mapping[Var, Value]


class Missing(Enum):
    OPEN = "open"
    UNDEFINED = "undefined"


class Evaluator:
    def __init__(self, spec: Spec, rules: Rules, algebra: Algebra) -> None:
        self.spec, self.rules, self.algebra = spec, rules, algebra
        self.translator = Translator(spec, rules, algebra)
        self._namespace: dict[str, Any] = {name: getattr(runtime, name) for name in GLOBALS}
        exec("\n".join(self.translator.definitions()), self._namespace)  # noqa: S102
        self.model: runtime.Model = self._namespace["model"]
        self.likeness: runtime.Likeness = self._namespace["same"].__self__
        self.operations = {operation_name(each): each for each in spec.operations}
        self._functions = {
            each: self._namespace[name] for each, name in self.translator.functions.items()
        }
        self._compiled: dict[tuple[Term, tuple[Var, ...]], Callable[..., Value]] = {}
        self._ready: dict[Term, tuple[Callable[..., Value], tuple[Var, ...]]] = {}

    @cached_property
    def _prefixes(self) -> dict[Sort, str]:
        """Elements are shown as `e0`, `e1`, unless the spec has variables named like that."""
        names = (each.name for axiom in self.spec.axioms for each in variables(axiom.formula))
        taken = {name[0] for name in names if name[1:].isdigit()}
        lower = {sort: sort.name.lower() for sort in self.spec.sorts_of_kind("parameter")}
        return {sort: name if name[0] in taken else name[0] for sort, name in lower.items()}

    def is_state(self, sort: Sort) -> bool:
        """Whether the sort has constructors and is no enumeration."""
        return sort in self.translator.states

    def apply(self, operation: Operation, *arguments: Value) -> Value:
        """The call's value, or the way in which it is Missing."""
        return outcome(self._functions[operation], arguments)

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

    def unpack(self, state: State) -> tuple[Operation, tuple[Value, ...]]:
        return self.operations[state[0]], state[1:]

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

    def size(self, state: State) -> int:
        """How many calls build the state."""
        return 1 + sum(sort in self.model.states for sort, _ in self.model.parts(state))

    def uses(self, state: State) -> set[Operation]:
        inner = [part for _, part in self.model.parts(state) if isinstance(part, State)]
        return {self.operations[each[0]] for each in (state, *inner)}

    def show(self, value: Value, sort: Sort, depth: int = 12) -> str:
        """The value as ConGu, with the inside of a long state left out."""
        if isinstance(value, Missing):
            return value.value
        if sort.kind == "parameter":
            return f"{self._prefixes[sort]}{value}"
        if not isinstance(value, State):
            return str(value).lower() if sort == BOOL else str(value)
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
        return {each.name: self.show(value, each.sort) for each, value in values.items()}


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
