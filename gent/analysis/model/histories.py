"""Making a state of a state spec again, by other calls than first made it."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from gent.analysis.model.evaluator import Evaluator, Missing, Record, Value
from gent.language.spec.model import Entry

MOST_STEERED = 14  # The most calls in a history whose numbers z3 chooses.
_LONGEST = 40  # Of the histories that are shortened.


class Step(NamedTuple):
    entry: Entry
    arguments: tuple[Value, ...]  # Without the object.
    choices: tuple[Value, ...] = ()


def steps(evaluator: Evaluator, state: Record) -> list[Step]:
    return [
        Step(entry, arguments if entry.operation.new else arguments[1:], outcome.choices)
        for entry, arguments, outcome in evaluator.history(state)
    ]


def replay(evaluator: Evaluator, history: Iterable[Step]) -> Record | None:
    """The last state, if each call is accepted. Each makes the same choices, if it still can."""
    state: Record | None = None
    for entry, arguments, choices in history:
        receiver = () if state is None else (state,)
        outcomes = evaluator.outcomes(entry, *receiver, *arguments)
        if not outcomes or isinstance(outcomes, Missing):
            return None
        state = next((each for each in outcomes if each.choices == choices), outcomes[0]).state
        if state is None:
            return None
    return state


def shortened(evaluator: Evaluator, state: Record, serves: Callable[[Record], bool]) -> Record:
    """Take calls out of the state's history for as long as the state still serves."""
    while evaluator.size(state) <= _LONGEST:
        shorter = next(filter(serves, without_a_call(evaluator, state)), None)
        if shorter is None:
            break
        state = shorter
    return state


def without_a_call(evaluator: Evaluator, state: Record) -> Iterator[Record]:
    history = steps(evaluator, state)
    for at in range(1, len(history) if len(history) <= _LONGEST else 0):
        shorter = replay(evaluator, history[:at] + history[at + 1 :])
        if shorter and evaluator.size(shorter) < len(history):
            yield shorter
