"""Each transition of each monitor, as a goal."""

from collections.abc import Callable, Collection, Iterator

from gent.analysis.analyse import Analysis
from gent.analysis.goals.listed import ListedGoal
from gent.analysis.temporal.calls import Call, Inputs
from gent.analysis.temporal.monitor import BROKEN
from gent.analysis.temporal.properties import Property, read_properties
from gent.analysis.temporal.transitions import Reachability, Transition, transitions
from gent.analysis.temporal.world import joint_world
from gent.common.names import Names, snake_case
from gent.language.spec.model import Operation


def reaches(
    analysis: Analysis,
    usable: Callable[[Call], bool] = lambda _: True,
    unchecked: Collection[Operation] = (),
) -> dict[Property, Reachability]:
    """Each property in the world of all those of its sort, with the calls that may be used."""
    properties, objectives = read_properties(analysis.spec)
    worlds = {}
    for sort in dict.fromkeys(each.sort for each in properties):
        formulas = [each for each in properties + objectives if each.sort == sort]
        inputs = Inputs(analysis, formulas, usable, unchecked)
        worlds[sort] = joint_world(inputs, [each for each in properties if each.sort == sort])
    return {each: Reachability(worlds[each.sort], each) for each in properties}


def temporal_goals(analysis: Analysis) -> list[ListedGoal]:
    ids = Names()
    return [goal for each in reaches(analysis).values() for goal, _ in goals_of(each, ids)]


def goals_of(reach: Reachability, ids: Names) -> Iterator[tuple[ListedGoal, Transition]]:
    formula, monitor = reach.formula, reach.formula.monitor
    witnesses, ruled_out = reach.witnesses, reach.ruled_out()
    others = dict.fromkeys(e.formula for e in reach.world.instances if e.formula is not formula)
    proof = [each.citation for each in (formula, *others)]
    for transition, label in transitions(formula).items():
        source, _, _, target = transition
        end = "fail" if target == BROKEN else f"s{target}"
        status = "impossible" if transition in ruled_out else "undecided"
        shown = None
        if witness := witnesses.get(transition):
            calls = [*(call for call, _ in witness.route), witness.call]
            status, shown = "witnessed", {"trace": " ".join(map(reach.inputs.show, calls))}
        goal = ListedGoal(
            ids.fresh(f"{snake_case(formula.name)}.s{source}.{snake_case(label)}.{end}"),
            "temporal",
            status,
            f"{monitor.name(source)} --{label}--> {monitor.name(target)}",
            formula.span.source.file_name,
            formula.span.line,
            f"[{formula.name}] {formula.text}",
            shown,
            proof if status == "impossible" else [],
        )
        yield goal, transition
