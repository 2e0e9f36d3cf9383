"""Hill climbing to a goal of an entry: one more call, or one other argument, at a time."""

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from math import inf

from gent.analysis.goals.boundaries import is_comparison
from gent.analysis.goals.model import Family, Goal, Literal
from gent.analysis.model.evaluator import Evaluator, Instance, Missing, outcome
from gent.analysis.model.walks import Walks
from gent.engine.sorts import Draws
from gent.language.spec.model import Entry, Prim, Term
from gent.language.spec.terms import children

_PATIENCE = 40  # Moves that come no nearer, before a climb sets out again.


def climb(
    walks: Walks, family: Family, goal: Goal, starts: Sequence[Instance], moves: int, draws: Draws
) -> Iterator[Instance]:
    """Instances that may meet the goal. The caller must check that they do."""
    entry = family.source
    assert isinstance(entry, Entry)
    literals = [(entry.requires, True), *_selection(entry, goal), *goal.literals]
    distances = [_distance(walks.evaluator, family, *each) for each in literals]
    changers = walks.writers_for(*(atom for atom, _ in goal.literals))
    waits = [each for each in changers if each.operation is walks.machine.wait]
    origins, stalled = cycle(starts), _PATIENCE
    for _ in range(moves if starts else 0):
        if stalled == _PATIENCE:
            current, nearest, stalled = next(origins), inf, 0
        stalled += 1
        draws.spread = draws.pick((3, 6, 10))
        state, *arguments = current
        if arguments and (not changers or draws.chance(0.3)):
            moved = next(walks.arguments(entry, state, draws, 1), current)
        elif changers:
            # Few waits end at just the right instant, so many are tried.
            changer = draws.pick(waits if waits and draws.chance(0.3) else changers)
            moved = (walks.after(changer, state, draws) or state, *arguments)
        else:
            return
        distance = sum(each(moved) for each in distances)
        if not distance:
            yield moved
        if distance < nearest:
            stalled = 0
        if distance <= nearest:
            current, nearest = moved, distance


def _selection(entry: Entry, goal: Goal) -> Iterator[Literal]:
    """The conditions that pick the goal's case, but for those on the class's choices."""
    assert goal.cases
    for number, case in enumerate(entry.cases[: goal.cases.start + 1]):
        if not case.choices and (number not in goal.cases or len(goal.cases) == 1):
            yield case.condition, number in goal.cases


def _distance(
    evaluator: Evaluator, family: Family, atom: Term, wanted: bool
) -> Callable[[Instance], float]:
    """0 where the literal holds, and up to 1 elsewhere: the less, the nearer its sides are."""
    holds = evaluator.compiled(atom, family.variables)
    gap = None
    if is_comparison(atom):
        sides = children(atom)
        gap = evaluator.compiled(Prim("-", sides, sides[0].sort), family.variables)

    def distance(instance: Instance) -> float:
        if (outcome(holds, instance) is True) == wanted:
            return 0
        difference = outcome(gap, instance) if gap else Missing.UNDEFINED
        return 1 if isinstance(difference, Missing) else 1 - float(1 / (2 + abs(difference)))

    return distance
