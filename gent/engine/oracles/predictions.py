"""What a spec expects of one call: a value, a new state, a refusal, or a choice of the class's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..methods import Method
from ..model import Open, attempt
from ..model.terms import Undefined
from ..programs import Check, Gives, Raises, Satisfies
from ..sorts import NotOfSort, Sort
from .base import REFUSED, Expected, Prediction, Violation, describe
from .choices import Choices, Facts, informed

Named = tuple[str, Any]  # Python, and its value.

# A misspelt name or a missing module is a mistake wherever it shows.
_NEVER_REFUSALS = (NameError, ImportError)

FORBIDDEN = Prediction()
FORBIDDEN.expected = Expected.FORBIDDEN


@dataclass
class Clauses:
    """What a refinement line says besides its code. Terms are functions of the call's values."""

    # The parts of the spec behind the "value", the "domain", or a case such as "case 1".
    quotes: Callable[[str], Sequence[str]]
    returns: Sequence[tuple[Sort, Callable[..., Any]]] = ()
    raises: Sequence[tuple[Sequence[Named], Callable[..., bool] | None]] = ()  # With the cause.
    refuses: Sequence[tuple[Named, Callable[..., bool] | None]] = ()
    unchecked: bool = False
    atomic: bool = False  # A call whose argument fails part-way changes nothing.
    may_refuse: bool = False  # The operation is partial, and has no domain.

    def quotes_of_case(self, case: int | None) -> Sequence[str]:
        """The case by itself, if it is one of several."""
        return (case is not None and self.quotes(f"case {case + 1}")) or self.quotes("value")

    def ways_to_refuse(self, values: Sequence[Any]) -> tuple[list[Named], list[Named]]:
        """The exceptions and the results by which this call may be refused."""
        if any(cause for _, cause in (*self.raises, *self.refuses)):
            return self._ways(values)
        return self._usual_ways

    @cached_property
    def _usual_ways(self) -> tuple[list[Named], list[Named]]:
        return self._ways(())

    def _ways(self, values: Sequence[Any]) -> tuple[list[Named], list[Named]]:
        def applying(clauses: Sequence[tuple[Any, Any]]) -> list[Any]:
            return [way for way, cause in clauses if cause and attempt(cause, *values) is not False]

        groups, results = applying(self.raises), applying(self.refuses)
        if not groups and not results:
            groups = [way for way, cause in self.raises if cause is None]
            results = [way for way, cause in self.refuses if cause is None]
        exceptions = list(dict.fromkeys(each for group in groups for each in group))
        if not exceptions and not results:
            exceptions = [("Exception", Exception)]
        return exceptions, results


def _is_among(result: Any, results: Sequence[Named]) -> bool:
    return any(type(result) is type(each) and result == each for _, each in results)


def _is_refusal(error: Exception, exceptions: Sequence[Named]) -> bool:
    kinds = tuple(kind for _, kind in exceptions)
    if isinstance(error, _NEVER_REFUSALS):
        kinds = tuple(kind for kind in kinds if issubclass(kind, _NEVER_REFUSALS))
    return isinstance(error, kinds)


class Refused(Prediction):
    """The call is outside its domain."""

    expected = Expected.REFUSAL

    def __init__(self, clauses: Clauses, values: Sequence[Any]) -> None:
        self.clauses = clauses
        self.exceptions, self.results = clauses.ways_to_refuse(values)

    def returned(self, result: Any) -> Any:
        if _is_among(result, self.results):
            return REFUSED
        happened = "was accepted" if result is None else f"gave {describe(result)}"
        hint = ""
        if result is not None and not self.clauses.raises and not self.clauses.refuses:
            hint = ". If that is how it refuses, say so with `refuses` in its line."
        raise self._violation(happened, hint)

    def raised(self, error: Exception) -> Any:
        if _is_refusal(error, self.exceptions):
            return REFUSED
        if isinstance(error, _NEVER_REFUSALS):
            raise Violation(f"raised {describe(error)}, which is never a refusal")
        raise self._violation(f"raised {describe(error)}")

    @property
    def check(self) -> Check:
        if not self.results:
            return Raises(tuple(text for text, _ in self.exceptions))
        text, value = self.results[0]
        is_singleton = value is None or isinstance(value, bool)
        return Satisfies(f"result {'is' if is_singleton else '=='} {text}")

    def _violation(self, happened: str, hint: str = "") -> Violation:
        ways = " or ".join(text for text, _ in (*self.results, *self.exceptions))
        message = f"{happened} outside its domain, expected {ways}{hint}"
        return Violation(message, self.check, self.clauses.quotes("domain"))


class _Accepted(Prediction):
    """The call is inside its domain, or has none."""

    def __init__(self, method: Method, clauses: Clauses, values: tuple[Any, ...]) -> None:
        self.method, self.clauses, self.values = method, clauses, values
        if clauses.may_refuse:
            self.expected = Expected.EITHER

    def raised(self, error: Exception) -> Any:
        clauses = self.clauses
        if clauses.may_refuse and _is_refusal(error, clauses.ways_to_refuse(self.values)[0]):
            return REFUSED
        raise Violation(f"raised {describe(error)}", None, clauses.quotes("domain"))

    def _refuses_by(self, result: Any) -> bool:
        return _is_among(result, [way for way, _ in self.clauses.refuses])

    def _wrong(self, result: Any, sort: Sort, value: Any, part: int | None = None) -> Violation:
        place = "" if part is None else f" at [{part}]"
        message = f"gave {describe(result)}{place}, expected {describe(sort.to_python(value))}"
        return Violation(message, Gives(sort, value, part), self.clauses.quotes("value"))

    def _choice(self, result: Any, sort: Sort, part: int | None = None) -> Any:
        try:
            return sort.from_python(result)
        except NotOfSort:
            place = "" if part is None else f"[{part}]"
            check = Satisfies(f"repr(result{place}) != {describe(result)!r}")
            message = f"gave {describe(result)}, which is no possible value of {sort.name}"
            raise Violation(message, check) from None


class Read(_Accepted):
    """The call gives a value that the spec determines."""

    def __init__(self, method: Method, clauses: Clauses, values: Any, value: Any) -> None:
        super().__init__(method, clauses, values)
        assert method.result is not None
        self.sort, self.shown = method.result, value

    def returned(self, result: Any) -> Any:
        if self.sort.matches(result, self.shown):
            return None
        if self.clauses.may_refuse and self._refuses_by(result):
            return REFUSED
        raise self._wrong(result, self.sort, self.shown)


class OpenRead(_Accepted):
    """The class chooses the value, within what the laws allow."""

    is_open = True

    def __init__(
        self, choices: Choices, method: Method, clauses: Clauses, values: Any, facts: Facts
    ) -> None:
        super().__init__(method, clauses, values)
        self.choices, self.facts = choices, facts

    def returned(self, result: Any) -> Any:
        method, facts = self.method, dict(self.facts)
        if self.clauses.may_refuse and self._refuses_by(result):
            return REFUSED
        assert method.result is not None
        value = self._choice(result, method.result)
        self.choices.learn(facts, method.operation, self.values, value)
        blame = Gives(method.result, value, negated=True)
        self.choices.check(facts, method.operation, (*self.values, value), blame)
        if len(method.objects) != 1:
            return None
        return informed(self.values[method.objects[0]], facts)


class Change(_Accepted):
    """The call gives an object, or changes one."""

    def __init__(
        self,
        choices: Choices,
        method: Method,
        clauses: Clauses,
        values: Any,
        facts: Facts,
        term: Any,
    ) -> None:
        super().__init__(method, clauses, values)
        self.choices, self.facts = choices, facts
        self.state = self._with_facts(term, facts) if facts else term
        self.shown = []
        for _, value in clauses.returns:
            self.shown.append(attempt(value, *values))
        self.is_open = None in self.shown
        self._is_plain = not (clauses.returns or clauses.refuses or clauses.may_refuse)

    def returned(self, result: Any) -> Any:
        if self._is_plain:
            return self.state
        clauses, state = self.clauses, self.state
        if clauses.may_refuse and self._refuses_by(result):
            return REFUSED
        if clauses.returns:
            state = self._check_returned(result)
        elif self.method.style != "is" and self._refuses_by(result):
            check = Satisfies(f"result != {result!r}")
            raise Violation(f"was refused with {result!r}", check, clauses.quotes("domain"))
        if clauses.may_refuse:  # The axioms may leave the class no way but to refuse.
            values = (*self.values, self._term(self.facts))
            self.choices.check(
                dict(self.facts), self.method.operation, values, Raises(("Exception",))
            )
        return state

    def _check_returned(self, result: Any) -> Any:
        returns = self.clauses.returns
        if len(returns) > 1 and not (isinstance(result, tuple) and len(result) == len(returns)):
            check = Satisfies(f"type(found := result) is tuple and len(found) == {len(returns)}")
            raise Violation(f"gave {describe(result)}, expected a tuple of {len(returns)}", check)
        facts = dict(self.facts) if self.is_open else self.facts
        for index, (sort, term) in enumerate(returns):
            actual, part = (result[index], index) if len(returns) > 1 else (result, None)
            expected = self.shown[index]
            if expected is None:
                expected = self._read_choice(facts, sort, term, actual, part)
            if expected is not None and not sort.matches(actual, expected):
                raise self._wrong(actual, sort, expected, part)
        return self._with_facts(self._term(facts), facts) if self.is_open else self.state

    def _read_choice(
        self, facts: Facts, sort: Sort, term: Callable[..., Any], actual: Any, part: int | None
    ) -> Any:
        """Take the result for the open call that the term comes to. Gives the term's value."""
        choices, model = self.choices, self.choices.model
        model.believe(facts)
        try:
            return term(*self.values)
        except Undefined:
            return None
        except Open as doubt:
            if (
                not doubt.args
                or choices.sorts.get(model.signatures[doubt.args[0]].result) is not sort
            ):
                return None
            name, values = doubt.args
        value = self._choice(actual, sort, part)
        model.believe({**facts, (name, values): value})
        if attempt(term, *self.values) != value:
            return None  # The open call was only a part of the term.
        choices.learn(facts, name, values, value)
        choices.check(facts, name, (*values, value), Gives(sort, value, part, negated=True))
        return value

    def _term(self, facts: Facts) -> Any:
        model, name = self.choices.model, self.method.operation
        model.believe(facts)
        return attempt(model.signatures[name].value, *self.values) or model.term(name, *self.values)

    def _with_facts(self, term: Any, facts: Facts) -> Any:
        """Facts stay while the state grows. Back in an earlier state, it may choose anew."""
        at = self.method.receiver
        if at is None or not any(part is self.values[at] for part in term):
            return term
        return informed(term, {key: value for key, value in facts.items() if term not in key[1]})
