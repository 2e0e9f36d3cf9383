"""A spec as an oracle: its model says what each call must give, and where it leaves the object."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Any

from ..methods import Method, System
from ..model import ABSENT, Model, Open, attempt
from ..model.terms import Term, Undefined
from ..programs import Call, Step
from ..sorts import Elements, Integers, Sort
from .answers import Remembering
from .base import Oracle, Prediction, Question
from .choices import Choices, Informed, facts_of, term_of
from .predictions import FORBIDDEN, Change, Clauses, OpenRead, Read, Refused

if TYPE_CHECKING:
    from ..search.walker import Walker

_FORBIDDEN = FORBIDDEN.expected
_MOST_BITS = 2000
_ITEMS_IN_A_STEP = 16
_MOST_KEPT = 60_000
_MOST_PARTS = 40  # Of a large state, only the latest are taken as relevant.


@dataclass
class Shape:
    """What the compiler has worked out about the states of one sort."""

    size: str = ""  # The observer that says how much an object holds.
    variables: Sequence[str] = ()  # Observers whose values settle everything about a state.
    telling: Collection[str] = ()  # The operations whose differences `==` must see.
    multiplies: bool = False  # Whether its numbers can grow faster than by addition.
    gauges: list[Callable[..., Any]] = field(default_factory=list)  # The integer observers.


class SpecOracle(Oracle):
    def __init__(self, model: Model, same: Any, system: System, sorts: Mapping[str, Sort]) -> None:
        self.model, self.system, self.sorts = model, system, sorts
        self.equality = same.__self__
        self.clauses: dict[Method, Clauses] = {}
        self.choices = Choices(model, sorts)
        self.shapes = {name: Shape() for name in sorts}
        for signature in model.signatures.values():
            if signature.result == "int" and len(signature.arguments) == 1:
                self.shapes.get(signature.arguments[0], Shape()).gauges.append(signature.value)
        self._predictions: dict[tuple[Method, tuple[Any, ...]], Prediction] = {}
        self._sizes: dict[Any, int] = {}
        self._relevant: dict[Any, dict[Sort, list[Any]]] = {}
        self._asked: list[Question] = []
        self._work = 0

    @property
    def effort(self) -> int:  # type: ignore[override]
        return (
            self.model.steps + self.model.items // _ITEMS_IN_A_STEP + self._work + self.choices.work
        )

    def reset(self) -> None:
        self._forget()  # First, so that the model can free the states that were kept here.
        self.model.reset()

    def _forget(self) -> None:
        for table in (self._predictions, self._sizes, self._relevant):
            table.clear()

    def predict(self, method: Method, values: tuple[Any, ...]) -> Prediction:
        key = (method, values)
        prediction = self._predictions.get(key)
        if prediction is None:
            if len(self._predictions) > _MOST_KEPT:
                self._forget()
            prediction = self._work_out(method, values)
            if len(method.objects) == 1 and prediction.expected is not _FORBIDDEN:
                state = values[method.objects[0]]
                counts = self.clauses[method].may_refuse and not method.gives_object
                if counts or (type(state) is Informed and state.answered):
                    prediction = Remembering(self.model, prediction, method, values, state, counts)
            self._predictions[key] = prediction
        return prediction

    def _work_out(self, method: Method, values: tuple[Any, ...]) -> Prediction:
        self._work += 2
        name, clauses, facts = method.operation, self.clauses[method], None
        for at in method.objects:
            if type(values[at]) is Informed:
                # Objects with a common past may have chosen differently, so theirs do not mix.
                facts = facts_of(values[at]) if len(method.objects) == 1 else None
                values = tuple(map(term_of, values))
                break
        if facts:
            facts.pop((name, values), None)  # A choice that is read again may be made again.
        else:
            facts = {}
        self._asked = []
        self.model.believe(facts, self._note_question)
        prediction: Prediction
        try:
            value = self.model.signatures[name].value(*values)
        except Undefined:
            return FORBIDDEN if clauses.unchecked else Refused(clauses, values)
        except Open:
            if method.gives_object or Question(name, values) not in self._asked:
                prediction = Prediction()  # It may be outside its domain.
                prediction.expected = _FORBIDDEN
            else:
                prediction = OpenRead(self.choices, method, clauses, values, facts)
        else:
            if method.gives_object:
                prediction = Change(self.choices, method, clauses, values, facts, value)
            else:
                prediction = Read(method, clauses, values, value)
        prediction.is_reusable = not facts
        if self._asked:
            prediction.questions = [
                each for each in self._asked if each != (name, values) and self.can_ask(each)
            ]
        return prediction

    def _note_question(self, name: str, values: tuple[Any, ...]) -> None:
        self._asked.append(Question(name, values))

    def can_ask(self, question: Question) -> bool:
        methods = self.system.spellings.get(question.operation)
        if not methods:
            return False
        pairs = zip(methods[0].sorts, question.values, strict=True)
        return not any(isinstance(sort, Elements) and value == ABSENT for sort, value in pairs)

    def quotes(self, method: Method, case: int | None = None) -> Sequence[str]:
        return self.clauses[method].quotes_of_case(case)

    def _shape(self, term: Term) -> Shape:
        return self.shapes[self.model.signatures[term[0]].result]

    def same_as(self, state: Any) -> Any:
        term = term_of(state)
        self.model.believe({})
        if variables := self._shape(term).variables:
            values = tuple([attempt(self.model.signatures[each].value, term) for each in variables])
            if None not in values:
                return values
        return self.equality.normal(term)

    def size(self, state: Any) -> int:
        size = self._sizes.get(state)
        if size is None:
            term = term_of(state)
            if observer := self._shape(term).size:
                self.model.believe({})
                size = attempt(self.model.signatures[observer].value, term)
            # The observer may be a total, which can be negative or too long for a float.
            size = self.model.size_of(term) if size is None else min(abs(size), 2**40)
            self._sizes[state] = size
        return size

    def is_runaway(self, state: Any) -> bool:
        term = term_of(state)
        if not self._shape(term).multiplies:
            return False
        self.model.believe({})
        readings = [attempt(each, term) for each in self._shape(term).gauges]
        return any(each is not None and each.bit_length() > _MOST_BITS for each in readings)

    def relevant(self, state: Any) -> Mapping[Sort, Sequence[Any]]:
        if (found := self._relevant.get(state)) is None:
            found = self._relevant[state] = self._values_of(term_of(state))
        return found

    def _values_of(self, term: Term) -> dict[Sort, list[Any]]:
        self._work += 5 + min(self.size(term), _MOST_PARTS) // 2
        held: dict[Sort, dict[Any, None]] = {}
        if integers := self.sorts.get("int"):
            held[integers] = dict.fromkeys(self._edges(term, integers))
        for name, part in islice(self.model.parts(term), _MOST_PARTS):
            sort = self.sorts.get(name)
            if sort is not None and not sort.is_object:
                held.setdefault(sort, {})[part] = None
        found = {sort: list(values) for sort, values in held.items()}
        for sort, values in found.items():
            if isinstance(sort, Elements) and max(values) + 1 != sort.count:
                values.append(max(values) + 1)
            elif isinstance(sort, Integers) and (size := self.size(term)) > 2:
                inside = range(-size, size, 1 + size // 12)
                values += [each for each in inside if each not in held[sort]]
        return found

    def _edges(self, term: Term, integers: Sort) -> Iterator[int]:
        """The integers at which a comparison with what the observers say may turn."""
        self.model.believe({})
        readings = [attempt(each, term) for each in self._shape(term).gauges]
        gauges = list(dict.fromkeys(each for each in readings if each is not None))[:6]
        gaps = [one - other for one in (*gauges, *integers.constants[:4]) for other in gauges]
        for edge in (*gauges, *(each for each in gaps if each > 0)):
            if edge.bit_length() < _MOST_BITS // 20:
                yield from (edge, edge - 1, edge + 1)
        for edge in gauges[:2]:
            yield from (-edge, -edge - 1)

    def equal(self, left: Any, right: Any) -> bool | None:
        left, right = term_of(left), term_of(right)
        self.model.believe({})
        known = len(self.equality.normal_forms)
        is_same = self.equality.normal(left) is self.equality.normal(right)
        self._work += 2 * (len(self.equality.normal_forms) - known)
        if is_same:
            return True if self.model.is_closed(left) else None
        self._work += 30
        is_enumeration = self.model.signatures[left[0]].result not in self.model.states
        if is_enumeration or self.equality.difference(left, right, self._shape(left).telling):
            return False
        return None

    def route(self, state: Any) -> list[Step] | None:
        return self._route(term_of(state), 0)

    def _route(self, term: Term, number: int) -> list[Step] | None:
        steps: list[Step] = []
        while True:
            method = self.system.spellings.get(term[0], [None])[0]
            if method is None or not method.constructor or self.clauses[method].may_refuse:
                return None
            args, operands = list(term[1:]), list[Step]()
            for place, at in enumerate(method.objects, start=1):
                if at == method.receiver:
                    args[at] = number
                elif (operand := self._route(args[at], number + place)) is not None:
                    operands, args[at] = operands + operand, number + place
                else:
                    return None
            steps += [Call(method, tuple(args), number), *reversed(operands)]
            if method.receiver is None:
                return steps[::-1]
            term = term[method.receiver + 1]

    def extra_steps(self, walker: "Walker") -> Iterator[Step]:
        from .laws import law_steps

        return law_steps(self, walker)
