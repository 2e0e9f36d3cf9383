"""A small total algebra for parameters that have functions."""

from collections.abc import Iterator
from itertools import product

from gent.analysis.model.algebra import Algebra, Table
from gent.analysis.solver.encoder import Encoded
from gent.analysis.solver.session import Session
from gent.analysis.solver.smt import Smt, all_of, any_of, apply, choose, negate, text
from gent.analysis.solver.unfolder import Unfolder
from gent.language.spec.model import BOOL, INT, Operation, Sort, Spec, Term
from gent.language.spec.rules import Rules
from gent.language.spec.terms import variables

_STEPS = 2_000_000


class _Cells(Unfolder):
    """Every call of a parameter's operation is a free cell, and there may be many."""

    def call(self, operation: Operation, arguments: tuple[Smt, ...]) -> Encoded:
        for sort in (*operation.arguments, operation.result):
            self._check(sort)
        return self._unfold(operation, arguments)

    def _spend(self) -> None:
        pass


def find_tables(spec: Spec, size: int) -> dict[Operation, Table] | None:
    """Tables on `size` elements that satisfy the axioms, as varied as z3 can make them."""
    session = Session(_STEPS)
    algebra = Algebra(sizes=dict.fromkeys(spec.sorts_of_kind("parameter"), size))
    cells = _Cells(spec, Rules({}, [], []), algebra, session)

    def values(sort: Sort) -> list[int]:
        if sort == BOOL:
            return [False, True]
        return list(range(len(spec.constructors(sort)) or size))

    names: dict[Operation, dict[tuple[int, ...], str]] = {}
    for operation in (each for each in spec.operations if each.of_parameter):
        names[operation] = {}
        for arguments in product(*map(values, operation.arguments)):
            name = names[operation][arguments] = cells.unknown(INT)[0]
            value = cells.call(operation, arguments).value
            number = choose(value, 1, 0) if operation.result == BOOL else value
            cells.require(apply("=", name, number))
    for axiom in spec.axioms:
        free = variables(axiom.formula)
        for instance in product(*(values(each.sort) for each in free)):
            scope = dict[Term, int](zip(free, instance, strict=True))
            cells.require(negate(cells.encode(axiom.formula, scope).is_false))
    session.add(*cells.commands)
    if not session.check():
        return None
    for wish in _wishes(names):
        if session.can_hold(text(wish)):
            session.add(f"(assert {text(wish)})")
    if not session.check():
        return None
    numbers = iter(session.least(name for table in names.values() for name in table.values()))
    return {operation: {key: next(numbers) for key in table} for operation, table in names.items()}


def _wishes(names: dict[Operation, dict[tuple[int, ...], str]]) -> Iterator[Smt]:
    """What makes an algebra good at showing mistakes, the most wanted first."""
    for table in names.values():
        rows: dict[tuple[int, ...], list[str]] = {}
        for arguments, name in table.items():
            rows.setdefault(arguments[:-1], []).append(name)
        distinct = [apply("distinct", *row) for row in rows.values() if len(row) > 1]
        yield from (all_of(*distinct), all_of(*distinct[1:]), any_of(*distinct))
        first, *rest = table.values()
        yield any_of(*[apply("distinct", first, other) for other in rest])
        yield any_of(*[apply("distinct", name, key[0]) for key, name in table.items() if key])
    tables = list(names.values())
    for index, one in enumerate(tables):
        for other in (each for each in tables[:index] if each.keys() == one.keys()):
            yield any_of(*[apply("distinct", one[key], other[key]) for key in one])
