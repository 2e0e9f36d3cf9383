"""Checkers: for each axiom or domain, a test function for each way that its cases go."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from gent.analysis.goals.expand import spelled
from gent.analysis.goals.model import Family, Goal
from gent.common.names import snake_case
from gent.engine.printing import filled, python, quoted
from gent.engine.programs import Hole, Raises
from gent.engine.rendering import Renderer
from gent.language.spec.model import Entry
from gent.language.spec.show import show
from gent.language.spec.terms import negation
from gent.suite.cases import CaseBuilder, NotRun
from gent.suite.laws import Laws
from gent.suite.ledger import Ledger
from gent.suite.lowering import lower
from gent.suite.model import Case, Test
from gent.suite.states import States, label
from gent.suite.vocabulary import Vocabulary
from gent.suite.witnesses import larger_witness

_FEW_FAMILIES = 30  # With more, one witness for each goal already makes a long file.


class Checker(NamedTuple):
    test: Test
    cases: list[str]  # Statements for the model file.
    states: set[str]


def checkers(states: States, laws: Laws, ledger: Ledger) -> Iterator[Checker]:
    analysis = states.context.analysis
    has_room = len(analysis.families) <= _FEW_FAMILIES
    for family in analysis.families:
        vocabulary = Vocabulary(states, family.variables)
        groups: dict[object, list[tuple[Goal, CaseBuilder]]] = {}
        for goal in family.goals:
            if (witness := analysis.verdicts[goal].witness) is None:
                continue
            try:
                lowered = lower(family, goal, witness, vocabulary, laws)
            except NotRun as reason:
                ledger.not_run[goal.id] = str(reason)
            else:
                groups.setdefault(_path(lowered), []).append((goal, lowered))
        if has_room and (larger := larger_witness(analysis, family)):
            with suppress(NotRun):
                lowered = lower(family, *larger, vocabulary, laws)
                groups.get(_path(lowered), []).append((larger[0], lowered))
        for cases in groups.values():
            others = [goal for each in groups.values() if each is not cases for goal, _ in each]
            name = states.context.names.fresh(*_names(family, [each for each, _ in cases], others))
            ledger.tested_by |= {goal.id: name for goal, _ in cases}
            yield _checker(name, family, [lowered for _, lowered in cases])


def _path(lowered: CaseBuilder) -> tuple[str, frozenset[str]]:
    """Cases share a function if they have the same statements and the same values to fill in."""
    return _body(lowered, {}), frozenset(lowered.holes)


def _names(family: Family, goals: list[Goal], others: list[Goal]) -> list[str]:
    name = f"test_{family.name}"
    if family.kind == "domain" and not goals[0].holds:
        name = f"{name.removesuffix('_domain')}_is_refused"
    if not others or family.kind == "domain":
        return [name]
    if isinstance(family.source, Entry):
        return [f"{name.rstrip('_')}_{_case_words(family.source, goals[0])}".rstrip("_"), name]
    theirs = {literal for goal in others for literal in goal.literals}
    own = [each for each in goals[0].literals if each not in theirs] or goals[0].literals
    atom, value = own[0]
    words = [
        e if e.isdigit() else snake_case(e)
        for e in spelled(show(atom if value else negation(atom)))
    ]
    return [name, "_".join([name, "when", *words[:4]])]


def _case_words(entry: Entry, goal: Goal) -> str:
    number = goal.cases.start if goal.cases else 0
    if number == len(entry.cases):
        return "is_refused"
    exception = entry.cases[number].exception
    return f"raises_{snake_case(exception.text)}" if exception else ""


def _checker(name: str, family: Family, cases: list[CaseBuilder]) -> Checker:
    first = cases[0]
    distinct = list({tuple(each.holes.values()): each for each in cases}.values())
    own = [each for each in first.vocabulary.parameters.values() if each in first.holes]
    varying = [
        hole
        for hole in dict.fromkeys([*own, *first.holes])
        if len({each.holes[hole] for each in distinct}) > 1
    ]
    fixed = {hole: value for hole, value in first.holes.items() if hole not in varying}
    listed, definitions, ids = [], [], set()
    for case in distinct:
        held = [case.holes[hole] for hole in varying]
        named = [case.holes[hole] for hole in varying if hole in own] or held
        words = "-".join(value if sort is None else label(sort, value) for sort, value in named)
        words = words.encode("ascii", "backslashreplace").decode().replace("\\", "")
        while words in ids:
            words += "-again"
        ids.add(words)
        texts = [value if sort is None else python(sort.to_ast(value)) for sort, value in held]
        if varying:
            listed.append(Case(words, tuple(texts)))
        definitions.append(filled("suite.case(", [quoted(name), quoted(words), *case.rows], ")", 4))
    test = Test(name, family.text, _body(first, fixed), tuple(varying), tuple(listed))
    return Checker(test, definitions, {state for each in cases for state in each.used_states})


def _body(lowered: CaseBuilder, fixed: dict[str, Any]) -> str:
    renderer = Renderer(lowered.context.system)
    renderer.names = dict(lowered.names)
    return python(*renderer.render([_filled(step, fixed) for step in lowered.steps]))


def _filled(part: Any, fixed: dict[str, Any]) -> Any:
    """A step, with each hole that is the same in all cases filled in."""
    if isinstance(part, Hole):
        if (name := getattr(part.expression, "id", "")) not in fixed:
            return part
        sort, value = fixed[name]
        return Hole(ast.Name(value) if sort is None else sort.to_ast(value))
    if isinstance(part, Raises):
        return Raises(tuple(fixed.get(each, (None, each))[1] for each in part.exceptions))
    if type(part) in (tuple, list):
        return type(part)(_filled(each, fixed) for each in part)
    if hasattr(part, "_fields"):
        return type(part)(*(_filled(each, fixed) for each in part))
    return part
