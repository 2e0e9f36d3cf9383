"""Each transition of each monitor, as a goal."""

from collections.abc import Iterator

from gent.analysis.analyse import Analysis
from gent.analysis.goals.model import ListedGoal
from gent.analysis.temporal.calls import Repertoire
from gent.analysis.temporal.monitor import BROKEN
from gent.analysis.temporal.properties import read_properties
from gent.analysis.temporal.transitions import Reach, transitions
from gent.analysis.temporal.world import joint_world
from gent.common.names import Names, snake_case


def temporal_goals(analysis: Analysis) -> list[ListedGoal]:
    properties, objectives = read_properties(analysis.spec)
    worlds = {
        sort: joint_world(
            Repertoire(analysis, [each for each in properties + objectives if each.sort == sort]),
            [each for each in properties if each.sort == sort],
        )
        for sort in dict.fromkeys(each.sort for each in properties)
    }
    ids = Names()
    return [goal for each in properties for goal in _goals(Reach(worlds[each.sort], each), ids)]


def _goals(reach: Reach, ids: Names) -> Iterator[ListedGoal]:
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
            status, shown = "witnessed", {"trace": " ".join(map(reach.repertoire.show, calls))}
        yield ListedGoal(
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
