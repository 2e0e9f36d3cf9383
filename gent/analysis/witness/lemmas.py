"""Guessing invariants from what the evaluator sees. Only those that z3 then proves are used."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice, permutations, product

from gent.analysis.goals.model import Literal
from gent.analysis.model.evaluator import Evaluator, State, Value, outcome
from gent.analysis.model.samples import Samples
from gent.language.spec.model import BOOL, INT, App, Const, Operation, Prim, Sort, Term, Var
from gent.language.spec.rules import dependencies
from gent.language.spec.terms import calls, equal

Guess = tuple[Literal, ...]  # Literals that never held together.

_MOST_ATOMS = 120
_ZERO = Const(0, INT)


def guesses(
    samples: Samples, terms: Sequence[Term], far: list[State], literals: int
) -> list[Guess]:
    """Invariants of one literal, or of two, about the operations that the terms depend on."""
    spec, evaluator = samples.spec, samples.evaluator
    used = list(dict.fromkeys(call.operation for call in calls(*terms)))
    sorts = [
        s
        for s in dict.fromkeys(s for op in used for s in op.arguments)
        if s in evaluator.translator.states
    ]
    makers = [maker for sort in sorts for maker in spec.constructors(sort)]
    needed = dependencies(spec, evaluator.rules, [*used, *makers])
    # What says how large a state is helps with most proofs, whether they mention it or not.
    needed += [op for op in spec.operations if op.result == INT and len(op.arguments) == 1]
    usable = [each for each in dict.fromkeys(needed) if not spec.may_refuse(each)]
    changes = [op for op in used if op in usable and op.changed is not None and not op.constructor]
    return [
        guess
        for sort in sorts
        for guess in _unrefuted(samples, _Vocabulary(samples, sort, usable, changes), far, literals)
    ]


def truth_table(
    evaluator: Evaluator,
    atoms: Sequence[Term],
    free: tuple[Var, ...],
    instances: Sequence[Sequence[Value]],
) -> dict[Literal, int]:
    """For each literal, one bit for each instance at which it holds."""
    everywhere = (1 << len(instances)) - 1
    where: dict[Literal, int] = {}
    for atom in atoms:
        function = evaluator.compiled(atom, free)
        bits = sum(1 << at for at, each in enumerate(instances) if outcome(function, each) is True)
        where[atom, True], where[atom, False] = bits, everywhere ^ bits
    return where


class _Vocabulary:
    """Small terms over one state, and one variable of each other sort."""

    def __init__(
        self, samples: Samples, sort: Sort, operations: list[Operation], changes: list[Operation]
    ) -> None:
        self.samples, self.sort, self.operations = samples, sort, operations
        is_state = samples.evaluator.is_state
        usable = [
            each
            for each in operations
            if [s for s in each.arguments if is_state(s)] == [sort] and len(each.arguments) <= 2
        ]
        self.observers = [each for each in usable if not is_state(each.result)]
        self.changes = [each for each in usable if each in changes]
        others = dict.fromkeys(s for each in usable for s in each.arguments if s != sort)
        self.state = Var("S", sort)
        self.others: list[Term] = [Var("N" if s == INT else s.name.lower(), s) for s in others]

    def simple_atoms(self) -> list[Term]:
        numbers = [term for term in self._observed(self.state) if term.sort == INT]
        bounds = [Const(n, INT) for n in self.samples.constants if abs(n) > 1][:4]
        atoms: list[Term] = [Prim(symbol, (n, _ZERO)) for n in numbers for symbol in (">=", ">")]
        atoms += [Prim("<=", pair) for pair in permutations(numbers, 2)]
        atoms += [
            Prim(s, (n, bound)) for n in numbers for bound in bounds for s in ("<=", "<", ">=")
        ]
        return atoms

    def all_atoms(self) -> list[Term]:
        plain = self._observed(self.state)
        # Such as `has(S, oldest(S))`: an observer of what another observer names.
        named = [term for term in plain if term.sort.kind == "parameter"]
        terms = [*plain, *self._applied(self.observers, self.state, named)]
        numbers = [term for term in terms if term.sort == INT]
        atoms = [term for term in terms if term.sort == BOOL] + self.simple_atoms()
        atoms += [Prim(">", (each, _ZERO)) for each in numbers]
        for changed in self._applied(self.changes, self.state, [*self.others, *named]):
            for before, after in zip(plain, self._observed(changed), strict=True):
                if before.sort == INT and len(before.operands) == 1:
                    atoms += [Prim("<", (after, before)), Prim("<=", (after, before))]
                    atoms += [equal(after, _ZERO), equal(after, before)]
                    atoms.append(equal(after, Prim("-", (before, Const(1, INT)), INT)))
        for term in (each for each in terms if each.sort.kind == "data"):
            atoms += [equal(term, App(op, ())) for op in self.samples.spec.constructors(term.sort)]
        for one, other in combinations([*named, *self.others], 2):
            if one.sort == other.sort:
                atoms.append(equal(one, other))
                for order in self.operations:
                    if order.arguments == (one.sort, one.sort) and order.result == BOOL:
                        atoms += [App(order, (one, other)), App(order, (other, one))]
        atoms += [Prim("<", pair) for pair in permutations(numbers, 2)]
        return list(dict.fromkeys(atoms))

    def _observed(self, state: Term) -> list[App]:
        return list(self._applied(self.observers, state, self.others))

    def _applied(
        self, operations: list[Operation], state: Term, pool: Sequence[Term]
    ) -> Iterator[App]:
        for each in operations:
            options = [[t for t in (state, *pool) if t.sort == sort] for sort in each.arguments]
            yield from (App(each, operands) for operands in product(*options))


def _unrefuted(
    samples: Samples, vocabulary: _Vocabulary, far: list[State], literals: int
) -> list[Guess]:
    evaluator = samples.evaluator
    free = tuple(each for each in (vocabulary.state, *vocabulary.others) if isinstance(each, Var))
    sorts, count = [each.sort for each in free], 40 * literals**2
    instances = [*islice(samples.tuples(sorts), count)]
    instances += islice(samples.scattered(sorts, "lemma"), count)
    if own := evaluator.of_sort(far, vocabulary.sort):
        instances += islice(samples.scattered(sorts, "lemma", own), 30)
    atoms = vocabulary.simple_atoms() if literals == 1 else vocabulary.all_atoms()
    where = truth_table(evaluator, atoms[:_MOST_ATOMS], free, instances)
    always: list[Guess] = [((atom, False),) for atom in atoms if where.get((atom, False)) == 0]
    if literals == 1:
        return always
    varying = [each for each, bits in where.items() if bits and where[each[0], not each[1]]]
    return always + [
        (one, other)
        for one, other in combinations(varying, 2)
        if not where[one] & where[other] and calls(one[0]) != calls(other[0])
    ]
