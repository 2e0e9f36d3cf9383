"""Binder's classes: is a call's acceptance a matter of the calls so far, or of content?"""

from gent.analysis.model.evaluator import Value
from gent.analysis.states.chart import Chart, Mode, condition_atoms
from gent.language.spec.model import Operation, Term
from gent.language.spec.terms import variables


def modality(chart: Chart) -> str:
    positions = _set_by_sequence(chart)
    kinds = {
        "unimodal" if _is_settled(chart, atom, positions) else "quasi-modal"
        for atom in condition_atoms(chart.evaluator.spec)
        if any(each.sort == chart.sort for each in variables(atom))
    }
    return "modal" if len(kinds) > 1 else next(iter(kinds), "nonmodal")


def _set_by_sequence(chart: Chart) -> list[int]:
    """The positions of the conditions that the names of the calls so far decide."""
    positions = list(range(len(chart.conditions)))
    while True:
        outcomes: dict[tuple[int, Mode, Operation], set[Value]] = {}
        for source, operation, target in chart.transitions:
            if source is not None and target is not None:
                start = tuple(source[at] for at in positions)
                for at in positions:
                    outcomes.setdefault((at, start, operation), set()).add(target[at])
        unsteady = {at for (at, _, _), seen in outcomes.items() if len(seen) > 1}
        if not unsteady:
            return positions
        positions = [at for at in positions if at not in unsteady]


def _is_settled(chart: Chart, atom: Term, positions: list[int]) -> bool:
    """Whether the conditions at these positions settle the atom."""
    if len(free := variables(atom)) > 1:
        return False
    seen = {
        (tuple(mode[at] for at in positions), chart.evaluator.value(atom, {free[0]: state}))
        for mode, states in chart.examples.items()
        for state in states
    }
    return len(seen) == len({key for key, _ in seen})
