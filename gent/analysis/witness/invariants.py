"""Guessing invariants of a state spec from the states that walks reach. z3 must then prove them."""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations, permutations

from gent.analysis.goals.boundaries import is_comparison
from gent.analysis.goals.model import Literal
from gent.analysis.model.evaluator import Record, Value
from gent.analysis.model.mentions import constants_among, reads
from gent.analysis.model.samples import Samples
from gent.analysis.witness.lemmas import Guess, truth_table
from gent.engine.sorts import Draws
from gent.language.spec.formulas import atoms
from gent.language.spec.model import App, Const, Machine, Operation, Prim, Term, Var
from gent.language.spec.overloads import fit
from gent.language.spec.sorts import BOOL, CONTAINERS, INT, REAL, SIZED, Sort
from gent.language.spec.terms import calls, children, equal, substitute, variables

_MOST_STATES, _MOST_NUMBERS, _MOST_ATOMS = 150, 10, 400


def machine_guesses(
    samples: Samples, machine: Machine, wanted: Sequence[Term], far: Sequence[Record], level: int
) -> list[Guess]:
    """Guesses that bear on the wanted formulas.

    Level 0 has the signs of numbers, and containers with all or none of another's items. Level 1
    has any single literal, and level 2 any pair.
    """
    held = [App(each, (machine.this,)) for each in _relevant(samples, machine, wanted)]
    numbers = list(_numbers(held))[:_MOST_NUMBERS]
    named = [each.call for each in machine.lets if each.call.operands == (machine.this,)]
    asked = set(calls(*wanted))
    modes = list(_modes(samples, [*held, *(each for each in named if each in asked)]))
    # Each comparison is what must never be, which one on an undefined item is not.
    signs = [[Prim(s, (n, Const(0, n.sort))) for s in ("<=", "<")] for n in numbers]
    if level == 0:
        members = [each for each in modes if isinstance(each, Prim) and each.symbol == "in"]
        where = _truth(samples, machine, [*chain(*signs), *members], far)
        never = [[((atom, True),) for atom in each if not where[atom, True]] for each in signs]
        pairs = [((a, True), (b, False)) for a, b in permutations(members, 2)]
        pairs += [((a, True), (b, True)) for a, b in combinations(members, 2)]
        return [each[0] for each in never if each] + [
            (one, other)
            for one, other in pairs
            if one[0].operands[0] == other[0].operands[0] and not where[one] & where[other]
        ]
    own = list(dict.fromkeys(_generalised(machine, wanted)))
    everything = [*own, *modes, *chain(*signs), *_orders(samples, numbers)]
    if level == 1:
        everything += _sums(numbers)
    where = _truth(samples, machine, list(dict.fromkeys(everything))[:_MOST_ATOMS], far)
    if level == 1:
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
            terms += [*entry.terms, *(App(each, (machine.this,)) for each in changed)]
    return list(dict.fromkeys([*direct, *reads(spec, machine, *terms)]))


def _generalised(machine: Machine, wanted: Sequence[Term]) -> Iterator[Term]:
    """The atoms that are about the state and at most one value, and the orders behind them."""
    for atom in (atom for formula in wanted for atom in atoms(formula)):
        others = [each for each in variables(atom) if each.sort != machine.sort]
        states = [each for each in variables(atom) if each.sort == machine.sort]
        if len(states) == 1 and len(others) <= 1:
            names: dict[Term, Term] = {each: _any(each.sort) for each in others}
            atom = substitute(atom, names | {states[0]: machine.this})
            yield atom
            if is_comparison(atom):
                yield from (Prim(symbol, children(atom)) for symbol in ("<=", ">="))


def _numbers(held: list[App]) -> Iterator[Term]:
    for term in held:
        kind, parts = term.sort.kind, term.sort.parts
        if term.sort in (INT, REAL):
            yield term
        if kind in SIZED:
            yield Prim("len", (term,), INT)
        if kind == "optional" and parts[0] in (INT, REAL):
            yield Prim("narrow", (term,), parts[0])
        if kind == "dict" and parts[1] in (INT, REAL):
            yield Prim("[]", (term, _any(parts[0])), parts[1])


def _modes(samples: Samples, held: list[App]) -> Iterator[Term]:
    for term in held:
        if term.sort == BOOL:
            yield term
        elif term.sort.kind == "optional":
            yield equal(term, Prim("None", (), term.sort))
        elif term.sort.kind in CONTAINERS:
            yield Prim("in", (_any(term.sort.parts[0]), term))
        elif samples.spec.is_enumeration(term.sort):
            yield from (equal(term, App(op, ())) for op in samples.spec.constructors(term.sort))


def _orders(samples: Samples, numbers: list[Term]) -> Iterator[Term]:
    for pair in permutations(numbers, 2):
        yield from (_compared(symbol, *pair) for symbol in (">", ">="))
    for number in numbers:
        for bound in [e for e in constants_among(samples.drawer.terms, number.sort) if e][:6]:
            yield from (Prim(s, (number, Const(bound, number.sort))) for s in (">", ">=", "<"))


def _sums(numbers: list[Term]) -> Iterator[Term]:
    """That a number is a sum of two others, or that a real is whole."""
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
    """The atoms' truth table on states that walks reach."""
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
    return truth_table(evaluator, wanted, (machine.this, *others), instances)
