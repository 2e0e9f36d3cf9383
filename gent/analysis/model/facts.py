"""What the engine is told about a state spec besides its entries: where to find what in it."""

from collections.abc import Collection, Iterator
from typing import Any

from gent.analysis.model.choices import is_only_compared, recovered, shows
from gent.analysis.model.expressions import Expressions, exact_quotients, operation_name, sort_name
from gent.analysis.model.gaps import gaps
from gent.engine.sorts.rounding import Rounded, real
from gent.language.spec.model import (
    Case,
    Choice,
    Comprehension,
    Const,
    Entry,
    Machine,
    Prim,
    Spec,
    Term,
    Var,
)
from gent.language.spec.sorts import BOOL, REAL, SIZED, Sort, compound, within
from gent.language.spec.terms import calls, children, expanded, variables

_MOST_GAPS = 80
_MOST_LOOPS = 6
_FEW_ELEMENTS = 64


def facts(python: Expressions, machine: Machine) -> Iterator[str]:
    spec, places = python.spec, {each: at for at, each in enumerate(machine.variables, start=1)}
    if machine.now:
        yield f"machine.now = {places[machine.now]}"
    yield f"machine.sized = {[at for each, at in places.items() if each.result.kind in SIZED]}"
    if may_round(spec):
        yield "machine.rounds = True"
    state = compound("tuple", BOOL, *(each.result for each in machine.variables))
    for sort in dict.fromkeys(s for each in machine.variables for s in within(each.result)):
        if sort != BOOL:
            yield f"machine.holds[{sort_name(sort)!r}] = {shape_of(state, [sort])!r}"
    for entry in machine.entries:
        yield from _choices(python, machine, entry)
        depths = [depth for term in entry.terms for depth in _loops(expanded(term, spec.lets), 0)]
        depths += [1 for case in entry.cases for _ in case.choices]
        if depths:
            deepest = sorted(depths)[-_MOST_LOOPS:]
            yield f"machine.loops[{operation_name(entry.operation)!r}] = {deepest}"
    usable = [each for each in machine.entries if not each.operation.new]
    usable = [each for each in usable if each.operation is not machine.wait]
    found = [(entry, gap) for entry in usable for gap in gaps(spec, entry)]
    lines: dict[object, str] = {}
    for entry, gap in found:
        operands = entry.call.operands
        reads = [at for at, each in enumerate(operands) if at and each in variables(gap)]
        is_timed = any(call.operation is machine.now for call in calls(gap))
        if reads or is_timed:
            items = [operation_name(entry.operation), reads, is_timed]
            text = f"{', '.join(map(repr, items))}, {python.function(gap, operands)}"
            lines.setdefault(gap, f"machine.gap({text})")
    yield from list(lines.values())[:_MOST_GAPS]


def _loops(term: Term, depth: int) -> Iterator[int]:
    """For each loop in the term, how many loops it is in, itself among them."""
    if not isinstance(term, Comprehension):
        yield from (each for child in children(term) for each in _loops(child, depth))
        return
    for loop in term.loops:
        yield from _loops(loop.source, depth)
        depth += 1
        yield depth
        yield from _loops(loop.condition, depth)
    yield from _loops(term.element, depth)


def may_round(spec: Spec) -> bool:
    """Whether an entry may compute a real that a float would not hold exactly."""
    cases = [case for entry in spec.entries.values() for case in entry.cases]
    if any(
        each.variable.sort == REAL and not each.among for case in cases for each in case.choices
    ):
        return True
    return any(_rounds_within(term, is_exact=False) for term in spec.terms)


def _rounds_within(term: Term, is_exact: bool) -> bool:
    if term.sort == REAL and not is_exact and _rounds(term):
        return True
    exact = exact_quotients(term)
    return any(_rounds_within(each, each in exact) for each in children(term))


def _rounds(term: Term) -> bool:
    match term:
        case Const(value):
            return isinstance(real(value.numerator, value.denominator), Rounded)
        case Prim("*", factors):
            return not any(isinstance(e, Const) and e.value.denominator == 1 for e in factors)
    return isinstance(term, Prim) and term.symbol in ("/", "**", "round", "sqrt")


def is_endless(python: Expressions, case: Case, choice: Choice) -> bool:
    """Whether there are too many values to try, so that some stand for the rest."""
    sort = choice.variable.sort
    if choice.among or sort.kind in ("bool", "data"):
        return False
    size = python.algebra.sizes.get(sort)
    return size is None or (size > _FEW_ELEMENTS and shows(case.result, choice.variable))


def _choices(python: Expressions, machine: Machine, entry: Entry) -> Iterator[str]:
    name = operation_name(entry.operation)
    shown, unshown, later = {}, dict[int, list[str]](), []
    for number, case in enumerate(entry.cases):
        for choice in (each for each in case.choices if is_endless(python, case, each)):
            chosen, sort = choice.variable, sort_name(choice.variable.sort)
            result = case.result and expanded(case.result, python.spec.lets)
            actual = Var("result'", entry.result or BOOL)
            way_back = recovered(result, chosen, actual)
            if entry.result and shows(result, chosen):
                shown[sort] = shape_of(entry.result, [chosen.sort])
            elif way_back and set(variables(way_back)) <= {actual, *entry.call.operands}:
                function = python.function(way_back, [actual, *entry.call.operands])
                yield f"machine.recovery.setdefault({name!r}, []).append(({sort!r}, {function}))"
            elif chosen in variables(*filter(None, [result]), *case.updates.values()):
                unshown.setdefault(number, []).append(sort)
                is_kept = chosen not in variables(*filter(None, [result]))
                later.append(is_kept and is_only_compared(python.spec, machine, case, chosen))
    if shown:
        yield f"machine.shown[{name!r}] = {shown!r}"
    if unshown:
        yield f"machine.unshown[{name!r}] = {unshown!r}"
    if later and all(later):
        yield f"machine.shown_later.add({name!r})"


def shape_of(whole: Sort, sorts: Collection[Sort]) -> Any:
    """Where a value of sort `whole` holds values of these sorts, as `leaves` takes it."""
    if whole in sorts:
        return True
    shapes = tuple(shape_of(part, sorts) for part in whole.parts)
    if not any(shapes):
        return False
    if whole.kind in ("tuple", "optional"):
        return shapes if whole.kind == "tuple" else shapes[0]
    return [shapes] if whole.kind == "dict" else [shapes[0]]
