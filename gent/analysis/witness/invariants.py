"""Guessing invariants of a state spec from the states that walks reach. z3 must then prove them."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from gent.analysis.goals.boundaries import is_comparison
from gent.analysis.goals.model import Literal
from gent.analysis.model.evaluator import Record, Value, outcome
from gent.analysis.model.mentions import constants_among, entry_terms, reads
from gent.analysis.model.samples import Samples
from gent.analysis.witness.lemmas import Guess
from gent.engine.sorts import Draws
from gent.language.spec.formulas import atoms
from gent.language.spec.model import (
    App,
    Const,
    Machine,
    Operation,
    Prim,
    Term,
    Var,
    children,
    equal,
    substitute,
    variables,
)
from gent.language.spec.overloads import fit
from gent.language.spec.sorts import BOOL, INT, REAL, Sort

_MOST_STATES, _MOST_NUMBERS, _MOST_ATOMS = 150, 10, 400


def machine_guesses(
    samples: Samples, machine: Machine, wanted: Sequence[Term], far: Sequence[Record], literals: int
) -> list[Guess]:
    """Guesses of so many literals that bear on the wanted atoms, the likeliest to help first."""
    relevant = _relevant(samples, machine, wanted)
    own = list(dict.fromkeys(_generalised(machine, wanted)))
    everything = list(dict.fromkeys([*own, *_templates(samples, machine, relevant, literals)]))
    where = _truth(samples, machine, everything[:_MOST_ATOMS], far)
    if literals == 1:
        return [(literal,) for literal, bits in where.items() if not bits and _is_useful(literal)]
    varying = [each for each, bits in where.items() if bits and where[each[0], not each[1]]]
    read = {atom: set(reads(samples.spec, machine, atom)) for atom, _ in varying}
    return [
        (one, other)
        for one, other in combinations(varying, 2)
        if not where[one] & where[other]
        and read[one[0]] != read[other[0]]
        and (not is_comparison(one[0]) or not is_comparison(other[0]) or one[0] in own)
    ]


def _is_useful(literal: Literal) -> bool:
    """That two numbers never happened to be equal is seldom more than chance."""
    atom, value = literal
    return not (value and isinstance(atom, Prim) and atom.symbol == "=" and is_comparison(atom))


def _relevant(samples: Samples, machine: Machine, wanted: Sequence[Term]) -> list[Operation]:
    """The variables that the atoms read, and those that the entries which change them read."""
    spec = samples.spec
    direct = reads(spec, machine, *wanted)
    terms: list[Term] = []
    for entry in machine.entries:
        changed = [v for case in entry.cases for v in case.updates]
        if not entry.operation.new and not set(direct).isdisjoint(changed):
            terms += [*entry_terms(entry), *(App(each, (machine.this,)) for each in changed)]
    return list(dict.fromkeys([*direct, *reads(spec, machine, *terms)]))


def _generalised(machine: Machine, wanted: Sequence[Term]) -> Iterator[Term]:
    """The atoms that are about the state and at most one value, and the orders behind them."""
    for atom in (atom for formula in wanted for atom in atoms(formula)):
        others = [each for each in variables(atom) if each.sort != machine.sort]
        states = [each for each in variables(atom) if each.sort == machine.sort]
        if len(states) == 1 and len(others) <= 1:
            names = {states[0]: machine.this} | {each: _any(each.sort) for each in others}
            atom = substitute(atom, dict[Term, Term](names))
            yield atom
            if is_comparison(atom):
                yield from (Prim(symbol, children(atom)) for symbol in ("<=", ">="))


def _templates(
    samples: Samples, machine: Machine, relevant: list[Operation], literals: int
) -> Iterator[Term]:
    held = [App(each, (machine.this,)) for each in relevant]
    numbers: list[Term] = []
    for term in held:
        if term.sort == BOOL:
            yield term
        elif term.sort in (INT, REAL):
            numbers.append(term)
        elif term.sort.kind == "optional":
            yield equal(term, Prim("None", (), term.sort))
            if term.sort.parts[0] in (INT, REAL):
                numbers.append(Prim("narrow", (term,), term.sort.parts[0]))
        elif samples.spec.is_enumeration(term.sort):
            yield from (equal(term, App(op, ())) for op in samples.spec.constructors(term.sort))
        elif term.sort.kind in ("list", "set", "dict", "str", "bytes"):
            numbers.append(Prim("len", (term,), INT))
        if term.sort.kind in ("list", "set", "dict"):
            item = _any(term.sort.parts[0])
            yield Prim("in", (item, term))
            if term.sort.kind == "dict" and term.sort.parts[1] in (INT, REAL):
                numbers.append(Prim("[]", (term, item), term.sort.parts[1]))
    numbers = numbers[:_MOST_NUMBERS]
    # Each is what must never be, which an undefined item is not.
    for number in numbers:
        yield from (Prim(symbol, (number, Const(0, number.sort))) for symbol in ("<", "<="))
    for pair in permutations(numbers, 2):
        yield from (_compared(symbol, *pair) for symbol in (">", ">="))
    for number in numbers:
        for bound in [e for e in constants_among(samples.drawer.terms, number.sort) if e][:6]:
            yield from (Prim(s, (number, Const(bound, number.sort))) for s in (">", ">=", "<"))
    if literals > 1:
        return
    for number in (each for each in numbers if each.sort == REAL):
        yield _compared("!=", number, Prim("floor", (number,), INT))
    for total, *parts in permutations(numbers[:6], 3):
        if numbers.index(parts[0]) < numbers.index(parts[1]):
            sort = REAL if REAL in (parts[0].sort, parts[1].sort) else INT
            both = Prim("+", tuple(_as(each, sort) for each in parts), sort)
            yield from (_compared(symbol, total, both) for symbol in (">", "<"))


def _compared(symbol: str, left: Term, right: Term) -> Term:
    sort = REAL if REAL in (left.sort, right.sort) else INT
    return Prim(symbol, (_as(left, sort), _as(right, sort)))


def _as(term: Term, sort: Sort) -> Term:
    return fit(term, sort) or term


def _any(sort: Sort) -> Var:
    """The one variable of a sort that guesses have."""
    return Var(f"{sort.name[0].upper()}'", sort)


def _truth(
    samples: Samples, machine: Machine, wanted: list[Term], far: Sequence[Record]
) -> dict[Literal, int]:
    """For each literal, one bit for each instance at which it holds."""
    evaluator, walks = samples.evaluator, samples.walks(machine)
    others = [each for each in variables(*wanted) if each != machine.this]
    states = walks.states[:: 1 + len(walks.states) // _MOST_STATES] + list(far[-20:])
    draws = Draws("invariants")
    draws.affinity = 0.8
    instances: list[list[Value]] = []
    for state in states:
        for _ in range(2 if others else 1):
            values = samples.drawer.draw(
                [each.sort for each in others], draws, walks.related(state)
            )
            instances.append([state, *values])
    where: dict[Literal, int] = {}
    for atom in wanted:
        function = evaluator.compiled(atom, (machine.this, *others))
        bits = sum(1 << at for at, each in enumerate(instances) if outcome(function, each) is True)
        where[atom, True], where[atom, False] = bits, (1 << len(instances)) - 1 ^ bits
    return where
