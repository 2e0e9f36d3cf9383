"""A property's monitor, as the Python that a suite carries."""

from gent.analysis.model.python import operation_name, sort_name
from gent.analysis.temporal.alphabet import Letter
from gent.analysis.temporal.atoms import Atom, Plain
from gent.analysis.temporal.calls import Repertoire
from gent.analysis.temporal.monitor import BROKEN
from gent.analysis.temporal.properties import Property
from gent.language.spec.model import Var


def monitor_definition(formula: Property, repertoire: Repertoire, calls: str) -> str:
    alphabet, monitor = formula.alphabet, formula.monitor
    moves = [
        {
            _key(letter): _blame(formula, state, letter) if target == BROKEN else target
            for letter, target in row.items()
            if target != state
        }
        for state, row in enumerate(monitor.moves)
    ]
    options = {
        "events": {each.text: _atom(each) for each in alphabet.events},
        "predicates": {each.text: _atom(each) for each in alphabet.predicates},
        "variables": {
            each.name: (
                sort_name(each.sort),
                [_pattern(repertoire.plain(value)) for value in repertoire.range_of(each.sort)],
            )
            for each in alphabet.variables
        },
        "owing": [state for state in range(len(moves)) if state not in monitor.satisfied],
    }
    arguments = [
        repr(formula.name),
        repr(formula.citation),
        f"moves={moves!r}",
        f"calls={calls}",
        *(f"{key}={value!r}" for key, value in options.items() if value),
    ]
    return f"TraceMonitor({', '.join(arguments)},)"


def _key(letter: Letter) -> str:
    texts = [atom.text for atom in letter]
    return " & ".join(texts if letter and not letter[0].is_predicate else ["_", *texts])


def _blame(formula: Property, state: int, letter: Letter) -> str:
    """A regular expression has few parts, so say what it was waiting for."""
    part, row = formula.monitor.blame[state, letter], formula.monitor.moves[state]
    if formula.logic != "regex" or formula.alphabet.predicates:
        return part
    allowed = [_key(each) for each, target in row.items() if each and target != BROKEN]
    return f"{part}, where {' or '.join(allowed) or 'nothing that it names'} may come next"


def _atom(atom: Atom) -> tuple[Plain | None, ...]:
    return operation_name(atom.operation), *map(_pattern, atom.patterns)


def _pattern(pattern: Var | Plain | None) -> Plain | None:
    if isinstance(pattern, Var):
        return pattern.name
    return pattern.replace(" ", "") if isinstance(pattern, str) else pattern
