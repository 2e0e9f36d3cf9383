"""The operations and axioms of a parameter, such as an order, on the program's own values."""

from collections.abc import Callable, Mapping, Sequence
from itertools import islice, product
from typing import Any

from gent.analysis.model.algebra import Algebra, Given
from gent.analysis.model.evaluator import Evaluator
from gent.analysis.model.python import Translator, operation_name, sort_name
from gent.analysis.witness.algebra import A, B, choose_algebra
from gent.binding.convention import by_convention, protocols_for
from gent.binding.fragments import read_fragment
from gent.engine.model import attempt
from gent.engine.oracles.spec import SpecOracle
from gent.language.spec.model import BOOL, Axiom, Operation, Prim, Spec
from gent.language.spec.rules import Rule, Rules
from gent.language.spec.terms import general_call, variables
from gent.language.syntax import tree
from gent.monitoring.elements import LiveElements, ordered_by

_MOST_INSTANCES = 40_000
# Python sorts with `<` alone, so many values have nothing else.
_FROM_LESS = {
    "__ge__": lambda a, b: not a < b,
    "__le__": lambda a, b: not b < a,
    "__gt__": lambda a, b: b < a,
}


def live_algebra(spec: Spec) -> Algebra:
    """A lone operation that must be a total order is `>=` or `>` on elements. Others are open."""
    match [each for each in spec.operations if each.of_parameter]:
        case [Operation(arguments=(sort, other), result=result) as order]:
            has_axioms = any(each.of_parameter for each in spec.axioms)
            is_relation = sort == other and sort.kind == "parameter" and result == BOOL
            if not (has_axioms and is_relation) or order in spec.domains:
                return Algebra()
        case _:
            return Algebra()
    # The most awkward meaning that the axioms allow is a total order only if they demand one.
    awkward = choose_algebra(spec, Given())
    apply = Evaluator(spec, Rules({}, [], []), awkward).apply
    if awkward.orders.get(sort) != Prim(">=", (A, B)) or apply(order, 0, 1) == apply(order, 1, 0):
        return Algebra()
    call = general_call(order)
    return Algebra(
        {order: Rule(call, (), Prim(">=" if apply(order, 0, 0) else ">", call.operands))}
    )


class Parameters:
    def __init__(
        self,
        translator: Translator,
        lines: Mapping[Operation, Sequence[tree.Spelling]],
        oracle: SpecOracle,
    ) -> None:
        self._translator, self._lines, self._oracle = translator, lines, oracle
        self._namespace = oracle.system.namespace
        self._functions: dict[tuple[Operation, type], Callable[..., Any]] = {}
        operations = [each for each in translator.spec.operations if each.of_parameter]
        self.names = {operation_name(each): each for each in operations}
        for sort in (sort for each in operations for sort in each.arguments):
            if isinstance(elements := oracle.sorts.get(sort_name(sort)), LiveElements):
                elements.on_change = oracle.reset
        for order, meaning in translator.algebra.meanings.items():
            self._order(order, is_strict=meaning.value == Prim(">", meaning.call.operands))

    def value(self, name: str, values: Sequence[Any]) -> Any:
        """An operation's value, with its arguments and its result in the model's form."""
        operation, sorts = self.names[name], self._oracle.sorts
        pairs = zip(operation.arguments, values, strict=True)
        reals = [sorts[sort_name(sort)].to_python(value) for sort, value in pairs]
        return sorts[sort_name(operation.result)].from_python(self._apply(operation, *reals))

    def broken_axiom(self) -> Axiom | None:
        """An axiom that the program's elements break, as two different ones that tie would."""
        self._oracle.model.believe({})
        for axiom in (each for each in self._translator.spec.axioms if each.of_parameter):
            free = variables(axiom.formula)
            sorts: list[Any] = [self._oracle.sorts.get(sort_name(each.sort)) for each in free]
            if all(isinstance(each, LiveElements) for each in sorts):
                width = int(_MOST_INSTANCES ** (1 / max(len(free), 1)))
                holds = eval(self._translator.function(axiom.formula, free), self._namespace)
                rows = product(*(islice(reversed(each.known()), width) for each in sorts))
                if any(attempt(holds, *row) is False for row in rows):
                    return axiom
        return None

    def _order(self, order: Operation, is_strict: bool) -> None:
        def is_below(one: Any, other: Any) -> Any:
            return (
                self._apply(order, other, one) if is_strict else not self._apply(order, one, other)
            )

        elements: Any = self._oracle.sorts[sort_name(order.arguments[0])]
        elements.element = ordered_by(is_below)

    def _apply(self, operation: Operation, *reals: Any) -> Any:
        key = operation, type(reals[0])
        if key not in self._functions:
            self._functions[key] = self._function(*key)
        return self._functions[key](*reals)

    def _function(self, operation: Operation, kind: type) -> Callable[..., Any]:
        for line in self._lines.get(operation, ()):
            names = [each.text for each in line.parameters]
            return self._compiled(names, read_fragment(line.code).text, kind)
        for spelling in by_convention(operation, kind, kind):
            names = [each.name for each in spelling.parameters]
            return self._compiled(names, spelling.code.text, kind)
        return next(_FROM_LESS[special] for special, _ in protocols_for(operation))

    def _compiled(self, names: list[str], code: str, kind: type) -> Callable[..., Any]:
        source = f"lambda {', '.join(names)}: {code}"
        function: Callable[..., Any] = eval(source, self._namespace | {"Impl": kind})
        return function
