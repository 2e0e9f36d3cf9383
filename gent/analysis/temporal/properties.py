"""A spec's properties and objectives, parsed, checked, and each with its monitor."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from gent.analysis.temporal import ltl, regex
from gent.analysis.temporal.alphabet import Alphabet, TooManyLetters
from gent.analysis.temporal.atoms import Atom, Resolver, event_operations
from gent.analysis.temporal.automata import MOST_STATES, TooLarge
from gent.analysis.temporal.logic import Logic
from gent.analysis.temporal.monitor import Monitor, build_monitor
from gent.common.errors import Problems, Span, error
from gent.language.spec.model import Sort, Spec, Temporal, Var
from gent.language.syntax.temporal import one_line, parse_temporal

LOGICS: dict[str, Logic] = {"ltl": ltl, "regex": regex}

_MOST_OPERATORS = 500
_MOST_VARIABLES = 4
_MOST_PREDICATES = 6
_SPLIT = "Split it into several properties."


@dataclass(frozen=True, eq=False)
class Property:
    """A property, or an objective."""

    name: str
    span: Span
    logic: str
    sort: Sort
    alphabet: Alphabet
    monitor: Monitor

    @property
    def text(self) -> str:
        return one_line(self.span)

    @property
    def citation(self) -> str:
        return self.span.cite(f"[{self.name}] {self.text}")


class Temporals(NamedTuple):
    properties: tuple[Property, ...]
    objectives: tuple[Property, ...]


@lru_cache(maxsize=4)
def read_properties(spec: Spec) -> Temporals:
    problems = Problems()
    found: dict[str, dict[str, Property]] = {"properties": {}, "objectives": {}}
    for temporal in spec.temporals:
        with problems:
            siblings = found[temporal.kind]
            noun = "property" if temporal.kind == "properties" else "objective"
            name = temporal.label or f"{noun}{len(siblings) + 1}"
            read = _read(spec, temporal, noun, name)
            if (earlier := siblings.get(name)) and earlier.sort == read.sort:
                message = f"`{name}` already names the {noun} at {earlier.span.place}"
                raise error(message, temporal.text)
            if earlier:
                read = _read(spec, temporal, noun, f"{read.sort.name}.{name}")
            siblings[read.name] = read
    problems.stop_if_any()
    properties, objectives = (tuple(each.values()) for each in found.values())
    for objective in objectives:
        if not any(each.sort == objective.sort for each in properties):
            hint = "An objective steers the tests of the properties. Add a `properties` section."
            raise error("this objective has no property to steer", objective.span, hint)
    return Temporals(properties, objectives)


def _read(spec: Spec, temporal: Temporal, noun: str, name: str) -> Property:
    span = temporal.text
    logic, formula = parse_temporal(span, noun)
    nodes = list(formula.walk())
    if len(nodes) > _MOST_OPERATORS:
        raise error(f"this {noun} has more than {_MOST_OPERATORS} parts", span, _SPLIT)
    constants = {"true", "false"} if logic == "ltl" else set()
    constants -= {each.name for each in spec.operations}
    named = {
        node: node.name.text for node in nodes if node.name and node.name.text not in constants
    }
    resolver = Resolver(spec, temporal.variables, list(named.values()))
    if resolver.sort is None or not event_operations(spec, resolver.sort):
        hint = "Events are the calls on an object, other than its creators and predicates."
        raise error(f"this spec has no events for a {noun} to be about", span, hint)
    problems, atoms = Problems(), {}
    for node in named:
        with problems:
            atoms[node] = resolver.atom(node)
    problems.stop_if_any()
    alphabet = _alphabet(spec, resolver.sort, list(dict.fromkeys(atoms.values())), span)
    try:
        monitor = build_monitor(LOGICS[logic], formula, atoms, alphabet)
    except TooLarge:
        message = f"the monitor of this {noun} needs more than {MOST_STATES} states"
        raise error(message, span, _SPLIT) from None
    if not monitor.moves:
        hint = "Each event is a call of one operation, and `next` needs a next event."
        raise error(f"no trace satisfies this {noun}", span, hint)
    return Property(name, span, logic, resolver.sort, alphabet, monitor)


def _alphabet(spec: Spec, sort: Sort, atoms: list[Atom], span: Span) -> Alphabet:
    variables = {each for atom in atoms for each in atom.patterns if isinstance(each, Var)}
    if len(variables) > _MOST_VARIABLES:
        raise error(f"a formula may use at most {_MOST_VARIABLES} variables", span, _SPLIT)
    if sum(atom.is_predicate for atom in atoms) > _MOST_PREDICATES:
        raise error(f"a formula may read at most {_MOST_PREDICATES} predicates", span, _SPLIT)
    try:
        return Alphabet(spec, sort, atoms)
    except TooManyLetters:
        raise error("this formula tells too many kinds of event apart", span, _SPLIT) from None
