"""What an entry of a state spec expects of one call, in one state."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ..methods import NEW_OBJECT, Method
from ..model import Machine, Outcome, attempt, leaves
from ..programs import Check, Raises, Satisfies
from ..sorts import NotOfSort, Sort
from .base import Expected, Prediction, Refusal, Violation, describe
from .possible import LOST, none_of, possible, reusable, ruled_out
from .predictions import Clauses, Named


@dataclass
class Entry:
    """An entry as a method's call meets it. A variable or a `let` is one that only returns."""

    machine: Machine
    outcomes: Callable[..., Sequence[Outcome] | None]
    result: Sort | None
    exceptions: Mapping[str, Named] = field(default_factory=dict)  # By the spec's name for each.
    shown: Mapping[str, Any] = field(default_factory=dict)  # Where the result has chosen values.
    recovery: Sequence[tuple[str, Callable[..., Any]]] = ()  # Choices that it is computed from.
    unseen: Mapping[str, Sort] = field(default_factory=dict)  # Of choices that later calls show.


class Cases(Prediction):
    """The call has a case. There are several outcomes where the class has a choice.

    `note_sample` is given where they are only a sample of endless ones, and tells the user so.
    """

    is_planned = has_case = True

    def __init__(
        self,
        method: Method,
        clauses: Clauses,
        entry: Entry,
        values: tuple[Any, ...],
        outcomes: Sequence[Outcome],
        note_sample: Callable[[], Any] | None,
    ) -> None:
        self.method, self.clauses, self.entry, self.values = method, clauses, entry, values
        self.outcomes, self.note_sample, first = outcomes, note_sample, outcomes[0]
        self.is_open = len(outcomes) > 1 or bool(first.choices)
        self.shown, self.case = first.raises or first.result, first.case
        if first.blocks:
            self.expected, self.blocks = Expected.FORBIDDEN, True
        elif first.raises and first.state in (None, *values[:1]):
            self.expected = Expected.REFUSAL  # To a search it is as dull as one.
        elif method.gives_object:
            self.state = first.state

    @property
    def _because(self) -> Sequence[str]:
        return self.clauses.quotes_of_case(self.case)

    def returned(self, result: Any) -> Any:
        first, sort = self.outcomes[0], self.entry.result
        if first.raises:
            happened = "did not raise" if result is None else f"gave {describe(result)}"
            raise self._unraised(happened)
        if first.result is None or sort is None or result is NEW_OBJECT:
            if self.clauses.refuses or self.clauses.returns:
                self._check_unsaid(result)
            return self._after(self.outcomes)
        result = reusable(result)
        if self.is_open:
            return self._after(self._fitting(result, sort))
        if not sort.matches(result, first.result):
            raise none_of(result, sort, [first.result], self._because)
        return self.state

    def raised(self, error: Exception) -> Any:
        name = self.outcomes[0].raises
        if not name:
            raise Violation(f"raised {describe(error)}", None, self._because)
        text, kind = self.entry.exceptions[name]
        if not isinstance(error, kind):
            raise self._unraised(f"raised {describe(error)}")
        state = None if self.outcomes[0].state is None else self._after(self.outcomes)
        return Refusal(state, Raises((text,)))

    def _fitting(self, result: Any, sort: Sort) -> Sequence[Outcome]:
        outcomes = self.outcomes
        if self.note_sample:
            self.note_sample()
            return outcomes
        fitting = []
        with suppress(NotOfSort):  # Converting once is quicker than comparing with each.
            found = sort.from_python(result)
            fitting = [each for each in outcomes if each.result == found]
        fitting = fitting or [each for each in outcomes if sort.matches(result, each.result)]
        if not fitting:
            violation = none_of(result, sort, [each.result for each in outcomes], self._because)
            if self.entry.shown or self.entry.recovery:
                message = f"gave {describe(result)}, which is no choice that the spec allows"
                raise Violation(message, ruled_out(result, sort) or violation.check, self._because)
            raise violation
        return fitting

    def _after(self, outcomes: Sequence[Outcome]) -> Any:
        if not self.method.gives_object:
            return None
        if self.note_sample:
            self.note_sample()
            if any(each.state != outcomes[0].state for each in outcomes) or len(outcomes) == 1:
                return LOST
        return possible(each.state for each in outcomes) if self.is_open else outcomes[0].state

    def _check_unsaid(self, result: Any) -> None:
        """What the refinement's line says of a result about which the case says nothing."""
        clauses = self.clauses
        for (_, refusal), _ in clauses.refuses:
            if type(result) is type(refusal) and result == refusal:
                check: Check = Satisfies(f"result != {result!r}")
                raise Violation(f"was refused with {result!r}", check, self._because)
        parts = result if len(clauses.returns) > 1 and isinstance(result, tuple) else (result,)
        for at, (sort, term) in enumerate(clauses.returns):
            expected, part = term(*self.values), parts[at] if at < len(parts) else None
            if not sort.matches(part, expected):
                violation = none_of(part, sort, [expected], self._because)
                if len(clauses.returns) > 1:
                    violation.check = violation.check._replace(part=at)  # type: ignore[union-attr,call-arg]
                raise violation

    def _unraised(self, happened: str) -> Violation:
        text, _ = self.entry.exceptions[self.outcomes[0].raises]
        message = f"{happened}, expected {text}"
        return Violation(message, Raises((text,)), self._because)


class Offering(Prediction):
    """The class may choose a value that gent has not thought of, and show it in the result.

    `given` predicts the call again, with more values offered for each sort that is chosen.
    """

    is_open = is_planned = True

    def __init__(
        self, usual: Prediction, entry: Entry, values: Any, given: Callable[[Any], Prediction]
    ) -> None:
        self.usual, self.entry, self.values, self.given = usual, entry, values, given
        self.expected, self.state, self.blocks = usual.expected, usual.state, usual.blocks
        self.has_case, self.case = usual.has_case, usual.case

    def returned(self, result: Any) -> Any:
        sort, result = self.entry.result, reusable(result)
        if sort is None or result is NEW_OBJECT:
            return self.usual.returned(result)
        if self.expected is Expected.REFUSAL:
            with suppress(Violation):
                return self.usual.returned(result)
        try:
            found = sort.from_python(result)
        except NotOfSort:
            return self.usual.returned(result)
        offered = {name: leaves(found, shape) for name, shape in self.entry.shown.items()}
        for name, recover in self.entry.recovery:
            offered.setdefault(name, []).extend(leaves(attempt(recover, found, *self.values), True))
        return self.given(offered).returned(result)

    def raised(self, error: Exception) -> Any:
        return self.usual.raised(error)


class Unsaid(Prediction):
    """A term of the entry is undefined here, so whatever the class does, the spec is at fault."""

    def __init__(self, clauses: Clauses) -> None:
        self.clauses = clauses

    def returned(self, result: Any) -> Any:
        message = "makes a term of its entry undefined. That is an error in the spec."
        raise Violation(message, None, self.clauses.quotes("value"))

    def raised(self, error: Exception) -> Any:
        return self.returned(None)
