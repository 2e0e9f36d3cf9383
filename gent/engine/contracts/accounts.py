"""What a search has to say of each routine: how much of it was checked, and what was not."""

from collections.abc import Iterator, Mapping

from ..oracles.contracts import Tally
from .routines import Routine, Unit


def notes(unit: Unit, tallies: Mapping[Routine, Tally]) -> Iterator[str]:
    for routine in unit.routines:
        title, tally = routine.title, tallies[routine]
        meaningful = tally.returned + tally.answers.total()
        if meaningful:
            yield f"covered: {title}: {meaningful:,} meaningful, {tally.meaningless:,} meaningless"
        for kind, shown in tally.precondition_errors.items():
            yield f"note: the precondition of {title} raises {kind} on {shown}; that is meaningless"
        for kind in tally.undeclared:
            if routine.has_contracts or kind in ("AttributeError", "TypeError"):
                yield f"note: {title} refuses some inputs by its own `raise {kind}`"
        if tally.signals:
            yield f"note: {title} raises {tally.signals} on a Decimal that is not finite"
        if routine.only_stores and tally.meaningless:
            yield f"note: {title} only stores its arguments, so a broken invariant is meaningless"
        if tally.too_costly:
            yield f"skipped: {title} ran out of time, stack or memory on some inputs"
        if tally.ran_out_of_time:
            yield f"note: {title} is slow, so the search for its inputs stopped early"


def unchecked(unit: Unit, tallies: Mapping[Routine, Tally]) -> Iterator[str]:
    """The routines that never returned, unless they are too slow or are not meant to."""
    for routine in unit.routines:
        title, tally = routine.title, tallies[routine]
        if tally.returned or tally.too_costly:
            if routine.is_constructor and not tally.returned:
                return
            continue
        hint = "Give it inputs with --value."
        if tally.answers and routine.only_raises:
            continue
        if tally.stopped:
            yield f"Nothing of {title} was checked: a call {tally.stopped}"
        elif tally.answers:
            kinds = " or ".join(tally.answers)
            yield f"{title} never returned, so no postcondition was checked: it raised {kinds}."
            yield hint
        elif tally.precondition_errors:
            kinds = " or ".join(tally.precondition_errors)
            yield f"{title} was never called: its precondition raises {kinds}, or is false. {hint}"
        else:
            yield f"{title} was never called: no meaningful input was found. {hint}"
        if routine.is_constructor:
            return
