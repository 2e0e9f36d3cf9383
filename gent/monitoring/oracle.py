"""The model, on the values of a running program and in bounded memory."""

import operator
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import Any

from gent.analysis.model.algebra import Algebra
from gent.analysis.model.evaluator import Evaluator, Missing, State, Value, is_call_of
from gent.analysis.model.python import operation_name, sort_name
from gent.binding.model import Bindings
from gent.language.spec.model import (
    BOOL,
    INT,
    App,
    Axiom,
    Operation,
    Sort,
    Spec,
    Term,
    Var,
    calls,
    variables,
)
from gent.language.spec.rules import read_rules
from gent.monitoring.elements import Ranks, is_constant
from gent.monitoring.parameters import Parameters
from gent.monitoring.summaries import Summaries

Facts = dict[tuple[str, tuple[Value, ...]], Value]  # What the class chose, where it had a choice.

_LONGEST_HISTORY = 256
_LONGEST_IF_ONLY_CONSTRUCTORS = 24  # No operation needs the history then, so little is lost.
_LONGEST_IF_UNMEASURED = 20_000
_LONGEST_REARRANGED = 1024  # Rearranging takes quadratic time.
_CALLS_FOR_AN_ITEM = 4  # How much longer than the real object a history may be.
_CLUTTER, _CLUTTER_FOR_A_TERM = 2000, 20  # How much may gather between two collections.
_STEPS_FOR_ANY_CALL, _STEPS_FOR_AN_ITEM = 1000, 20
_MOST_INSTANCES = 200
_MOST_PARAMETER_INSTANCES = 40_000


class Oracle:
    def __init__(
        self, spec: Spec, bindings: Bindings, parameters: Parameters, namespace: dict[str, Any]
    ) -> None:
        # With no algebra the parameter's operations are open, and the model asks for their values.
        self.evaluator = Evaluator(spec, read_rules(spec), Algebra())
        self.spec, self.model, self._parameters = spec, self.evaluator.model, parameters
        self.ranks = Ranks()
        self.is_ordered = any(each.of_parameter for each in spec.operations)
        self._elements = {sort_name(each) for each in spec.sorts_of_kind("parameter")}
        self._summaries = Summaries(self.model, self._elements, not self.is_ordered)
        self._members = {
            sort: {operation_name(op): eval(code.text, namespace) for op, code in codes.items()}
            for sort, codes in bindings.members.items()
        }
        # A class that needs the refinement's own values is held to the spec only for their like.
        self._kinds = {
            sort: set(map(type, eval(pool.code.text, namespace | {"islice": islice})))
            for sort, pool in bindings.pools.items()
            if pool.replaces_mocks and not self.is_ordered
        }
        self._collect_at = 0
        self._too_costly: dict[Operation, int] = {}
        changes = [each for each in bindings.spellings if each.result == spec.main]
        only_builds = all(each.constructor for each in changes)
        self._longest = _LONGEST_IF_ONLY_CONSTRUCTORS if only_builds else _LONGEST_HISTORY

    def believe(self, facts: Facts) -> None:
        self.model.believe(facts, self._ask)

    def expected(self, operation: Operation, values: Sequence[Value]) -> Value:
        """An observer whose model proves far from linear counts as open, from that size on."""
        if operation.gives_state:
            return self.evaluator.apply(operation, *values)
        if operation in self._too_costly and self._size(values) >= self._too_costly[operation]:
            return Missing.OPEN
        before = self.model.steps
        value = self.evaluator.apply(operation, *values)
        if (extra := self.model.steps - before - _STEPS_FOR_ANY_CALL) > 0:
            if extra > _STEPS_FOR_AN_ITEM * self._size(values):
                self._too_costly[operation] = self._size(values)
        return value

    def abstract(self, sort: Sort, real: Any) -> Value:
        """The model's value for the program's, or None if it is not of the sort."""
        try:
            if sort.kind == "parameter":
                fits = sort not in self._kinds or type(real) in self._kinds[sort]
                return self.ranks.rank(real) if fits else None
            if sort == INT:
                is_whole = isinstance(real, float) and real.is_integer()
                return int(real) if is_whole else operator.index(real)
            if sort == BOOL:
                return bool(real)
            members = self._members.get(sort, {})
            return next((self.model.term(n) for n, each in members.items() if each == real), None)
        except Exception:
            return None

    def real(self, sort: Sort, value: Value) -> Any:
        if sort.kind == "parameter":
            return self.ranks.values[value]
        return self._members[sort][value[0]] if sort in self._members else value

    def broken_axiom(self, operation: Operation, arguments: Sequence[Value]) -> Axiom | None:
        """An axiom that the class's choice for this call makes false."""
        states = [each for each in arguments if isinstance(each, State)]
        for axiom in self.evaluator.rules.constraints:
            for call in calls(axiom.formula):
                known: dict[Var, Value] = {}
                if call.operation is operation and _match_all(call.operands, arguments, known):
                    instances = self._instances(axiom, known, states)
                    if self._is_false(axiom, islice(instances, _MOST_INSTANCES)):
                        return axiom
        return None

    def broken_parameter_axiom(self) -> Axiom | None:
        """An axiom that the program's elements break, as two different ones that tie would."""
        axioms = [each for each in self.spec.axioms if each.of_parameter]
        ranks = list(reversed(self.ranks.values))
        for axiom in axioms:
            free = variables(axiom.formula)
            if all(each.sort.kind == "parameter" for each in free):
                width = int(_MOST_PARAMETER_INSTANCES ** (1 / max(len(free), 1)))
                rows = product(ranks[:width], repeat=len(free))
                if self._is_false(axiom, (dict(zip(free, row, strict=True)) for row in rows)):
                    return axiom
        return None

    def shortened(self, state: State, concrete_size: int | None) -> tuple[State, int]:
        """A state that stands for this one, and its size. `concrete_size` is the real object's."""
        most = (
            _LONGEST_IF_UNMEASURED if concrete_size is None else _CALLS_FOR_AN_ITEM * concrete_size
        )
        most = max(most, self._longest)
        self.believe({})
        if (size := self.evaluator.size(state)) <= most:
            return state, size
        if size <= _LONGEST_REARRANGED:
            state = self.evaluator.likeness.normal(state)
            if (size := self.evaluator.size(state)) <= most // 2:
                return state, size
        return self._summarised(state, kept=most // 4), most // 4 + 1

    def _summarised(self, state: State, kept: int) -> State:
        """The latest calls stay on top of the summary, since the next ones often undo them."""
        latest: list[tuple[State, int]] = []
        while len(latest) < kept and len(inner := self.model.signatures[state[0]].inner) == 1:
            latest.append((state, inner[0]))
            state = state[inner[0]]
        state = self._summaries.summarise(state, self.ranks.unused)
        for call, at in reversed(latest):
            state = self.model.term(*call[:at], state, *call[at + 1 :])
        return state

    @property
    def is_cluttered(self) -> bool:
        return self._clutter > self._collect_at

    @property
    def _clutter(self) -> int:
        return self.model.steps + len(self.model.terms) + len(self.ranks.values)

    def collect(self, states: Collection[State]) -> None:
        """Forget every term, element and result that these states do not need."""
        model, likeness = self.model, self.evaluator.likeness
        parts = list(model.parts(*states))
        live = {*states, *(part for _, part in parts if isinstance(part, State))}
        self.ranks.keep({part for sort, part in parts if sort in self._elements})
        self._summaries.keep(live)
        model.terms = {key: each for key, each in model.terms.items() if each in live}
        model.forget()
        likeness.forget()
        self.believe({})
        self._collect_at = self._clutter + _CLUTTER + _CLUTTER_FOR_A_TERM * len(live)

    def _size(self, values: Sequence[Value]) -> int:
        return sum(self.model.size_of(each) for each in values if isinstance(each, State))

    def _ask(self, name: str, arguments: tuple[Value, ...]) -> Value:
        operation = self.evaluator.operations[name]
        found, is_lasting = None, True
        if not operation.of_parameter:
            found = self._summaries.value(name, arguments)
        else:
            with suppress(Exception):
                reals = list(map(self.real, operation.arguments, arguments))
                is_lasting = all(map(is_constant, reals))
                found = self.abstract(operation.result, self._parameters.apply(operation, reals))
        # The model counts whatever it asks for as a doubt, and memoises nothing that rests on one.
        if found is not None and is_lasting:
            self.model.doubts -= 1
        return found

    def _instances(
        self, axiom: Axiom, known: dict[Var, Value], states: list[State]
    ) -> Iterator[dict[Var, Value]]:
        free = [each for each in variables(axiom.formula) if each not in known]
        parts = list(self.model.parts(*states)) if free else []
        pools = [
            dict.fromkeys(part for sort, part in parts if sort == sort_name(each.sort))
            for each in free
        ]
        return (known | dict(zip(free, row, strict=True)) for row in product(*pools))

    def _is_false(self, axiom: Axiom, instances: Iterator[dict[Var, Value]]) -> bool:
        return any(self.evaluator.value(axiom.formula, each) is False for each in instances)


def _match_all(patterns: Sequence[Term], values: Sequence[Value], known: dict[Var, Value]) -> bool:
    """Any instance of an axiom is fair to try, so this need only pick a likely one."""
    for pattern, value in zip(patterns, values, strict=True):
        if isinstance(pattern, Var):
            known.setdefault(pattern, value)
        elif isinstance(pattern, App) and pattern.operation.constructor:
            is_alike = is_call_of(value, pattern.operation)
            if not (is_alike and _match_all(pattern.operands, value[1:], known)):
                return False
    return True
