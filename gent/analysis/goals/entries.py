"""The goals of an entry: the minterms of its cases, and the decisions inside its terms."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain

from gent.analysis.goals.boundaries import condition_points, one_way
from gent.analysis.goals.decisions import Path, decisions, unfolded
from gent.analysis.goals.minterms import MOST_ATOMS, Assignment, assignments, letters
from gent.analysis.goals.model import Family, Goal
from gent.common.names import snake_case
from gent.language.spec.formulas import atoms
from gent.language.spec.model import BOOL, TRUE, Case, Entry, Prim, Spec, Term, Var
from gent.language.spec.show import show
from gent.language.spec.sorts import TEXT
from gent.language.spec.terms import children, conjunction, conjuncts, negation, rewrite, variables


def of_entry(spec: Spec, entry: Entry) -> Family:
    conditions = [_condition(spec, case, number) for number, case in enumerate(entry.cases)]
    if conditions[-1] != TRUE:
        conditions.append(TRUE)  # The refusal comes last, as a case that always holds.
    goals = _Goals(entry, len(conditions))
    is_exhaustive = True
    for number in range(len(conditions)):
        formula = _selection(conditions, number)
        is_exhaustive = is_exhaustive and len(atoms(formula)) <= MOST_ATOMS
        for assignment in assignments(formula, True):
            name = f"{goals.name(number)}.{letters(assignment)}"
            goals.add(name, "case", assignment, range(number, number + 1))
    requires = (entry.written or entry).requires
    for name, literals, holds in condition_points(unfolded(requires, spec.lets)):
        if holds:
            goals.count(name, "boundary", literals, range(len(conditions)))
    for number, case in enumerate(entry.cases):
        own, later = range(number, number + 1), range(number + 1, len(conditions))
        for name, literals, holds in condition_points(conditions[number]):
            goals.count(name, "boundary", literals, own if holds else later)
        goals.add_decisions(decisions(case.condition, spec.lets), range(number, len(conditions)))
        for term in filter(None, [case.result, *case.updates.values()]):
            if term.sort == BOOL and variables(term):  # A formula that is used as a value.
                goals.add_decisions([(unfolded(term, spec.lets), ())], own)
            goals.add_decisions(decisions(term, spec.lets), own)
    return Family(
        snake_case(entry.operation.key),
        "entry",
        show_entry(entry),
        entry.operation.span,
        entry_domain(entry),
        variables(entry.call),
        tuple(goals.found.values()),
        entry,
        is_exhaustive,
    )


def entry_domain(entry: Entry) -> Term:
    """What holds where some case does. Its choices are free variables."""
    conditions = tuple(case.condition for case in entry.cases)
    if TRUE in conditions:
        return TRUE
    return Prim("or", conditions) if len(conditions) > 1 else conditions[0]


def show_entry(entry: Entry, only: int | None = None) -> str:
    """The call and the head of each case, or of `only` that one."""
    entry = entry.written or entry
    names: dict[Term, Term] = {
        term: Var(name, term.sort) for name, term in entry.locals.items() if children(term)
    }

    def shown(term: Term) -> str:
        return show(rewrite(term, names.get))

    words = [show(entry.call)]
    if only:
        words.append("...")
    elif entry.requires != TRUE:
        words += ["requires", shown(entry.requires)]
    for number, case in enumerate(entry.cases):
        if only not in (None, number):
            continue
        if number:
            words.append("otherwise")
        if case.condition != TRUE:
            words += ["if", shown(case.condition)]
        if case.result:
            words += ["returns", shown(case.result)]
        if case.exception:
            words += ["raises", case.exception.text]
        if case.blocks:
            words.append("blocks")
        if case.updates and not entry.operation.new:
            words += ["changes", ", ".join(each.name for each in case.updates)]
    return " ".join(words)


class _Goals:
    def __init__(self, entry: Entry, outcomes: int) -> None:
        self.entry, self.outcomes = entry, outcomes
        self.found: dict[object, Goal] = {}
        self._counts: Counter[str] = Counter()
        self._decided: set[object] = set()

    def name(self, number: int) -> str:
        return "refused" if number == len(self.entry.cases) else f"case{number + 1}"

    def add(self, name: str, kind: str, assignment: Assignment, cases: range) -> None:
        literals = tuple(each for each in assignment.items() if not _is_stand_in(each[0]))
        holds = cases.start < len(self.entry.cases)
        place = ""
        if len(cases) == 1 and self.outcomes > 1:
            place = f"case {cases.start + 1}" if holds else "no case"
        elif cases.start:
            place = f"past case {cases.start}"
        goal = Goal(name, kind, literals, holds, cases, place)
        self.found.setdefault((kind == "boundary", frozenset(literals), cases), goal)

    def count(self, name: str, kind: str, assignment: Assignment, cases: range) -> None:
        """Add a goal whose name needs a number."""
        before = len(self.found)
        self.add(f"{name}{self._counts[name] + 1}", kind, assignment, cases)
        self._counts[name] += len(self.found) - before

    def add_decisions(self, found: Iterable[tuple[Term, Path]], cases: range) -> None:
        known = set(variables(self.entry.call))
        for guard, path in found:
            if (guard, path) in self._decided or not known.issuperset(variables(guard, *path)):
                continue
            self._decided.add((guard, path))
            context = one_way(conjunction(*path), True)
            for way in chain(assignments(guard, True), assignments(guard, False)):
                self.count("branch", "branch", context | way, cases)
            for name, literals, _ in condition_points(guard):
                self.count(name, "boundary", context | literals, cases)


def _condition(spec: Spec, case: Case, number: int) -> Term:
    """The case's condition, with one stand-in for all that it asks of its choices.

    The class makes those, so a test cannot aim at one. The goal's case says whether any fits.
    """
    chosen = {choice.variable for choice in case.choices}
    parts = [each for each in conjuncts(unfolded(case.condition, spec.lets)) if each != TRUE]
    plain = [each for each in parts if chosen.isdisjoint(variables(each))]
    asked = [each for each in parts if each not in plain]
    sources = [each.among for each in case.choices if each.among]
    may_lack_one = any(asked or not _has_an_item(each) for each in sources)
    if may_lack_one or not all(_asks_for_a_new_value(each, chosen) for each in asked):
        plain.append(Var(f"?{number}", BOOL))
    return conjunction(*plain)


def _has_an_item(items: Term) -> bool:
    return (
        isinstance(items, Prim) and items.symbol in ("[,]", "{,}", "(,)") and bool(items.operands)
    )


def _asks_for_a_new_value(formula: Term, chosen: set[Var]) -> bool:
    """Whether it only keeps a choice from finitely many values, of a sort that has no end."""
    match formula:
        case Prim("not", (Prim("in", (value, others)),)) | Prim("!=", (value, others)):
            is_endless = value.sort.kind in ("int", "real", "parameter", *TEXT)
            is_text = others.sort.kind in TEXT
            is_apart = value in chosen and chosen.isdisjoint(variables(others))
            return is_apart and is_endless and not is_text
    return False


def _is_stand_in(atom: Term) -> bool:
    return isinstance(atom, Var) and atom.name.startswith("?")


def _selection(conditions: list[Term], number: int) -> Term:
    """The case's condition, and the falsity of as many of the latest before it as fit."""
    parts = [conditions[number]]
    for earlier in map(negation, reversed(conditions[:number])):
        if len(parts) > 1 and len(atoms(conjunction(earlier, *parts))) > MOST_ATOMS:
            break
        parts.insert(0, earlier)
    return conjunction(*parts)
