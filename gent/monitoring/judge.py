"""One call of the program beside the model: what the spec expects, and who is to blame."""

import reprlib
from collections.abc import Sequence
from typing import Any, NamedTuple

from gent.analysis.model.evaluator import Missing, Value
from gent.analysis.model.python import operation_name
from gent.binding.model import Spelling
from gent.language.spec.model import BOOL, App, Operation, Sort, calls
from gent.language.spec.show import cite_axiom, cite_domain
from gent.monitoring.oracle import Oracle
from gent.monitoring.patterns import Pattern


class Reading(NamedTuple):
    """A call of the program's, as a call of one operation."""

    pattern: Pattern
    reals: list[Any]
    values: tuple[Value, ...]
    expected: Value

    @property
    def spelling(self) -> Spelling:
        return self.pattern.spelling

    @property
    def operation(self) -> Operation:
        return self.pattern.spelling.operation


class Fault(Exception):
    """What the class did wrong, and the part of the spec that says so."""

    def __init__(self, happened: str, quoted: str = "") -> None:
        super().__init__(happened)
        self.happened, self.quoted = happened, quoted


class Judge:
    def __init__(self, oracle: Oracle, namespace: dict[str, Any]) -> None:
        self.oracle, self.evaluator, self._namespace = oracle, oracle.evaluator, namespace
        self._evaluated: dict[str, Any] = {}

    def domain_of(self, operation: Operation) -> str:
        return cite_domain(self.oracle.spec.domains[operation])

    def is_refusal(self, reading: Reading, result: Any, raised: BaseException | None) -> bool:
        """Whether this is the way in which the binding says that a call is refused."""
        spelling = reading.spelling
        if raised is None:
            if spelling.refuses is None:
                return False
            sign = self._evaluate(spelling.refuses.text)
            return result is None if sign is None else _equal(result, sign)
        scope = dict(zip(spelling.parameters, reading.values, strict=True))
        caused = [
            kinds
            for kinds, cause in spelling.raises
            if cause and self.evaluator.value(cause, scope) is not False
        ]
        plain = [kinds for kinds, cause in spelling.raises if cause is None]
        allowed = tuple(self._evaluate(name) for kinds in caused or plain for name in kinds)
        return isinstance(raised, allowed or (() if spelling.refuses else Exception))

    def check_refused(
        self, readings: Sequence[Reading], result: Any, raised: BaseException | None
    ) -> None:
        if not any(self.is_refusal(each, result, raised) for each in readings):
            happened = f"raised {raised!r}" if raised else f"gave {reprlib.repr(result)}"
            verdict = "which is not how it must be refused" if raised else "and was not refused"
            domain = self.domain_of(readings[0].operation)
            raise Fault(f"{happened} outside its domain, {verdict}", domain)

    def check_observed(self, reading: Reading, result: Any) -> None:
        operation = reading.operation
        actual = not result if reading.pattern.negated else result
        if reading.expected is Missing.OPEN:
            self._accept(operation, reading.values, actual)
        else:
            self._compare(actual, operation.result, reading.expected, [operation])

    def check_returned(self, reading: Reading, result: Any) -> None:
        terms = reading.spelling.returns
        if len(terms) > 1 and not (isinstance(result, tuple) and len(result) == len(terms)):
            raise Fault(f"gave {reprlib.repr(result)}, expected a tuple of {len(terms)}")
        scope = dict(zip(reading.spelling.parameters, reading.values, strict=True))
        for term, actual in zip(terms, result if len(terms) > 1 else [result], strict=False):
            expected = self.evaluator.value(term, scope)
            if not isinstance(expected, Missing):
                self._compare(actual, term.sort, expected, [each.operation for each in calls(term)])
            elif expected is Missing.OPEN and isinstance(term, App):
                values = tuple(self.evaluator.value(each, scope) for each in term.operands)
                if not any(isinstance(each, Missing) for each in values):
                    self._accept(term.operation, values, actual)

    def _compare(self, actual: Any, sort: Sort, expected: Value, used: list[Operation]) -> None:
        wanted = self.oracle.real(sort, expected)
        if _equal(bool(actual) if sort == BOOL else actual, wanted):
            return
        self.oracle.abstract(sort, actual)  # It may be what breaks the parameter's axioms.
        rules = (rule for each in used for rule in self.evaluator.rules.of(each))
        axioms = dict.fromkeys(rule.axiom for rule in rules if rule.axiom)
        quoted = "\n".join(map(cite_axiom, axioms))
        raise Fault(f"gave {reprlib.repr(actual)}, expected {reprlib.repr(wanted)}", quoted)

    def _accept(self, operation: Operation, values: tuple[Value, ...], actual: Any) -> None:
        """Take the class's word for an open value, if the axioms allow it."""
        value, model = self.oracle.abstract(operation.result, actual), self.oracle.model
        if value is None:
            return
        model.facts[operation_name(operation), values] = value
        model.tentative.clear()
        if axiom := self.oracle.broken_axiom(operation, values):
            message = f"gave {reprlib.repr(actual)}, which the spec does not allow"
            raise Fault(message, cite_axiom(axiom))

    def _evaluate(self, text: str) -> Any:
        if text not in self._evaluated:
            self._evaluated[text] = eval(text, self._namespace)
        return self._evaluated[text]


def _equal(one: Any, other: Any) -> bool:
    try:
        return one is other or bool(one == other)
    except Exception:
        return True  # An array, say. Nothing shows that it is wrong.
