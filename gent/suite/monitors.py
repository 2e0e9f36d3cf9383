"""A property's monitor, as the Python that a model file has."""

from gent.analysis.model.python import operation_name, sort_name
from gent.analysis.temporal.alphabet import Letter
from gent.analysis.temporal.atoms import Atom
from gent.analysis.temporal.monitor import BROKEN
from gent.analysis.temporal.properties import Property
from gent.engine.printing import filled, quoted
from gent.language.spec.model import Var
from gent.suite.context import Context
from gent.suite.sorts import literal


def monitor_definition(context: Context, formula: Property) -> str:
    alphabet, monitor = formula.alphabet, formula.monitor
    rows = []
    for state, row in enumerate(monitor.moves):
        moves = {
            _key(letter): literal(_blame(formula, state, letter) if end == BROKEN else end)
            for letter, end in row.items()
            if end != state
        }
        rows.append(_table("", moves, 12))
    tables = {
        "variables": {each.name: quoted(sort_name(each.sort)) for each in alphabet.variables},
        "events": {each.text: _atom(context, formula, each) for each in alphabet.events},
        "predicates": {each.text: _atom(context, formula, each) for each in alphabet.predicates},
    }
    items = [quoted(formula.name), quoted(sort_name(formula.sort))]
    items += [_table(f"{name}=", table, 8) for name, table in tables.items() if table]
    items.append(filled("moves=[", rows, "]", 8))
    if owing := [state for state in range(len(rows)) if state not in monitor.satisfied]:
        items.append(f"owing={owing}")
    return filled("suite.properties.monitor(", items, ")", 4)


def _table(start: str, table: dict[str, str], indent: int) -> str:
    return filled(f"{start}{{", (f"{quoted(k)}: {v}" for k, v in table.items()), "}", indent)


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


def _atom(context: Context, formula: Property, atom: Atom) -> str:
    items = [quoted(operation_name(atom.operation))]
    for pattern in atom.patterns:
        if isinstance(pattern, Var):
            items.append(f"Variable({formula.alphabet.variables.index(pattern)})")
        elif isinstance(pattern, str):  # A member of an enumeration.
            items.append(literal(context.evaluator.apply(context.spec.by_key[pattern])))
        else:
            items.append(literal(pattern))
    return f"[{', '.join(items)}]"
