"""Guessing invariants from what the evaluator sees. Only those that z3 then proves are used."""

from collections.abc import Iterable, Iterator
from itertools import chain, combinations, islice, permutations, product

from gent.goals.model import Literal
from gent.oracle.evaluator import State, outcome
from gent.oracle.samples import Samples
from gent.spec.model import BOOL, INT, App, Const, Operation, Prim, Sort, Term, Var, calls, equal

Guess = tuple[Literal, ...]  # Literals that never held together.

_MOST_ATOMS = 90
_ZERO = Const(0, INT)


def relevant_operations(samples: Samples, terms: Iterable[Term]) -> list[Operation]:
    """The operations in the terms, then those that their rules and domains bring in."""
    evaluator = samples.evaluator
    found = list(dict.fromkeys(call.operation for call in calls(*terms)))
    for operation in found:
        needed = [
            t for rule in evaluator.rules.of(operation) for t in (rule.value, *rule.conditions)
        ]
        for each in [operation, *evaluator.spec.constructors(operation.result)]:
            needed += [domain.condition] if (domain := evaluator.spec.domains.get(each)) else []
        for sort in operation.arguments:
            domains = map(evaluator.spec.domains.get, evaluator.spec.constructors(sort))
            needed += [domain.condition for domain in domains if domain]
        found += dict.fromkeys(c.operation for c in calls(*needed) if c.operation not in found)
    return found


def guesses(
    samples: Samples, sort: Sort, operations: list[Operation], far: list[State]
) -> list[Guess]:
    """Invariants of one or two literals about a state of the sort, the simplest first."""
    evaluator = samples.evaluator
    usable = [each for each in operations if not evaluator.spec.may_refuse(each)]
    free, atoms = _atoms(samples, sort, usable)
    sorts = [each.sort for each in free]
    instances = [
        *islice(samples.tuples(sorts), 150),
        *islice(samples.scattered(sorts, "lemma"), 150),
    ]
    if own := [state for state in far if evaluator.unpack(state)[0].result == sort]:
        instances += islice(samples.scattered(sorts, "lemma", own), 30)
    everywhere = (1 << len(instances)) - 1
    where: dict[Literal, int] = {}  # One bit for each instance at which the literal holds.
    for atom in atoms:
        function = evaluator.compiled(atom, free)
        bits = sum(1 << at for at, each in enumerate(instances) if outcome(function, each) is True)
        where[atom, True], where[atom, False] = bits, everywhere ^ bits
    never = [literal for literal, bits in where.items() if not bits]
    varying = [literal for literal, bits in where.items() if 0 < bits < everywhere]
    pairs = [
        (one, other)
        for one, other in combinations(varying, 2)
        if not where[one] & where[other] and calls(one[0]) != calls(other[0])
    ]
    return [(literal,) for literal in never if not literal[1]] + pairs


def _atoms(
    samples: Samples, sort: Sort, operations: list[Operation]
) -> tuple[tuple[Var, ...], list[Term]]:
    evaluator = samples.evaluator
    state = Var("S", sort)
    observers = [
        each
        for each in operations
        if each.arguments.count(sort) == 1
        and len(each.arguments) <= 2
        and not any(evaluator.is_state(other) for other in each.arguments if other != sort)
    ]
    others = dict.fromkeys(s for each in observers for s in each.arguments if s != sort)
    free = {each: Var("N" if each == INT else each.name[0].upper(), each) for each in others}
    free = {s: v._replace(name=v.name + "x" * (v.name == "S")) for s, v in free.items()}

    def applied(pool: list[Term]) -> Iterator[Term]:
        for each in observers:
            if not evaluator.is_state(each.result):
                options = [
                    [state] if s == sort else [t for t in pool if t.sort == s]
                    for s in each.arguments
                ]
                yield from (App(each, operands) for operands in product(*options))

    plain = list(applied(list(free.values())))
    # Such as `has(S, oldest(S))`: an observer of what another observer names.
    named = [term for term in plain if term.sort.kind == "parameter"]
    terms = list(dict.fromkeys([*plain, *applied(named)]))
    numbers = [term for term in terms if term.sort == INT]
    atoms: list[Term] = [term for term in terms if term.sort == BOOL]
    atoms += [Prim(symbol, (each, _ZERO)) for each in numbers for symbol in (">=", ">")]
    atoms += [Prim("<=", pair) for pair in permutations(numbers, 2)]
    atoms += [Prim("<", pair) for pair in permutations(numbers, 2)]
    bounds = dict.fromkeys(n for n in samples.integers if abs(n) > 3 or n == 1)
    limited = (Prim("<=", (each, Const(n, INT))) for n in islice(bounds, 8) for each in numbers)
    if INT in free:
        atoms += [Prim(">=", (free[INT], _ZERO)), *(Prim("<", (free[INT], n)) for n in numbers)]
    for term in terms:
        if term.sort.kind == "data":
            members = evaluator.spec.constructors(term.sort)
            atoms += [equal(term, App(member, ())) for member in members]
    for one, other in combinations([*named, *free.values()], 2):
        if one.sort == other.sort:
            atoms.append(equal(one, other))
            for each in operations:
                if each.arguments == (one.sort,) * 2 and each.result == BOOL:
                    atoms += [App(each, (one, other)), App(each, (other, one))]
    return (state, *free.values()), list(islice(chain(atoms, limited), _MOST_ATOMS))
