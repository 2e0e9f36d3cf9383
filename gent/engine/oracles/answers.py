"""Reads that have no domain. The class may refuse one, but not one that it has answered before.

Two reads are the same if the axioms give the later one the value of the earlier, as
`get(put(S, K, V), L) = get(S, L) if K != L` does.
"""

from typing import Any

from ..methods import Method
from ..model import Model, Open
from ..sorts import FrozenDict
from .base import Prediction, Refusal, Violation, describe
from .choices import Informed, term_of

_MOST_ANSWERS = 20


class Remembering(Prediction):
    """Another prediction, on one object whose answered reads are kept with its state."""

    is_reusable = False

    def __init__(
        self, model: Model, inner: Prediction, method: Method, values: Any, state: Any, counts: bool
    ) -> None:
        """`counts` says that this call is itself such a read."""
        self.model, self.inner, self.before, self.counts = model, inner, state, counts
        self.call = method.operation, tuple(map(term_of, values))
        self.answered = state.answered if type(state) is Informed else ()
        self.expected, self.questions = inner.expected, inner.questions
        self.state, self.shown, self.is_open = inner.state, inner.shown, inner.is_open

    def returned(self, result: Any) -> Any:
        return self._after(self.inner.returned(result), f"gave {describe(result)}")

    def raised(self, error: Exception) -> Any:
        return self._after(self.inner.raised(error), f"raised {describe(error)}")

    def _after(self, state: Any, happened: str) -> Any:
        if type(state) is Refusal:
            if self.counts and self._was_answered():
                raise Violation(f"{happened}, though the axioms equate it with an answered call")
            return state
        answered = self.answered
        if self.counts and self.call not in answered:
            answered = (*answered[-_MOST_ANSWERS:], self.call)
        state = self.before if state is None else state
        facts = state.facts if type(state) is Informed else FrozenDict()
        return Informed(term_of(state), facts, answered)

    def _was_answered(self) -> bool:
        """Give the earlier calls a value that nothing else has, and see if this one gets it."""
        name, values = self.call
        earlier = [each for each in self.answered if each[0] == name]
        if not earlier or self.call in earlier:
            return bool(earlier)
        mark = object()
        self.model.forget()
        self.model.believe(dict.fromkeys(earlier, mark))
        try:
            return self.model.signatures[name].value(*values) is mark
        except (Open, TypeError, AttributeError):  # The axioms compute with the earlier value.
            return False
