"""Choosing a meaning for the parameters: the most awkward one that their axioms allow."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

from gent.analysis.model.algebra import Algebra, Given, Table
from gent.analysis.model.evaluator import Evaluator, outcome
from gent.analysis.model.samples import Samples
from gent.common.errors import error
from gent.language.spec.model import BOOL, INT, Axiom, Const, Operation, Prim, Sort, Spec, Term, Var
from gent.language.spec.rules import Rule, Rules
from gent.language.spec.sorts import NUMBERED, STR, compound
from gent.language.spec.terms import (
    conjunction,
    equal,
    general_call,
    negation,
    substitute,
    variables,
)

A, B = Var("A", INT), Var("B", INT)

_DESCENDING = re.compile(
    r"(is_?)?(le$|lt|leq|less|low|small|before|prec|below|at_?most|min)", re.IGNORECASE
)
_STRICT = re.compile(r"(lt|gt|than|less|greater|before|after)$", re.IGNORECASE)
_SIZES = (3, 4, 2, 5)
_TRIED_ELEMENTS = 6


def choose_algebra(spec: Spec, given: Given) -> Algebra:
    return _of_parameters(spec, given)._replace(pools=given.pools)


def _of_parameters(spec: Spec, given: Given) -> Algebra:
    operations = [each for each in spec.operations if each.of_parameter]
    axioms = tuple(axiom for axiom in spec.axioms if axiom.of_parameter)
    if not operations and not axioms:
        return Algebra(sizes=given.sizes)
    own = [
        each for each in spec.operations if each.of_parameter or spec.is_enumeration(each.result)
    ]
    domains = {each: domain for each, domain in spec.domains.items() if each.of_parameter}
    parameters = replace(spec, operations=tuple(own), axioms=axioms, domains=domains, machines={})
    broken = None
    # Each order is tried across all operations, so that `lt` and `geq` agree.
    fixed = {each: _lookup(spec, each, table) for each, table in given.tables.items()}
    free = [each for each in operations if each not in fixed]
    for order in _orders() if axioms and not given.ascending else _orders()[-1:]:
        for values in islice(product(*(_meanings(each, order) for each in free)), 64):
            meanings = dict(zip(free, map(_rule, free, values), strict=True))
            ordered = [each.arguments[0] for each in free if _is_comparison(each)]
            algebra = Algebra(meanings | fixed, given.sizes, dict.fromkeys(ordered, order))
            if (broken := _broken_axiom(parameters, algebra)) is None:
                return algebra
    if fixed and not free and broken:
        raise error("the values that the refinement gives break this axiom", broken.span)
    return _from_tables(parameters)


def _orders() -> list[Term]:
    """`A >= B` for a partial order, for an order with ties, and for a total order."""
    halves, parities = (Prim(">=", (_by_two(op, A), _by_two(op, B))) for op in "/%")
    return [conjunction(halves, parities), halves, Prim(">=", (A, B))]


def _by_two(symbol: str, term: Term) -> Term:
    return Prim(symbol, (term, Const(2, INT)), INT)


def _is_comparison(operation: Operation) -> bool:
    arguments = operation.arguments
    return len(arguments) == 2 and len(set(arguments)) == 1 and operation.result in (BOOL, INT)


def _meanings(operation: Operation, at_least: Term) -> Iterator[Term]:
    at_most = substitute(at_least, {A: B, B: A})
    one, zero = Const(1, INT), Const(0, INT)
    descending = _DESCENDING.match(operation.name)
    if _is_comparison(operation) and operation.result == BOOL:
        up, down = (at_most, at_least) if descending else (at_least, at_most)
        strictly = conjunction(up, negation(down))
        yield from (strictly, up) if _STRICT.search(operation.name) else (up, strictly)
        yield from (conjunction(up, down), down, conjunction(down, negation(up)))
    elif _is_comparison(operation):
        tie = Prim("when", (at_most, zero, one), INT)
        yield Prim("when", (at_least, tie, Const(-1, INT)), INT)
    elif len(operation.arguments) == 1 and operation.arguments[0].kind != "data":
        if operation.result == BOOL:
            yield equal(_by_two("%", A), one)
        elif operation.result.kind not in NUMBERED:
            yield from (_numbered(each, operation.result) for each in (_by_two("/", A), A))
        elif operation.result.kind != "data" and operation.result != operation.arguments[0]:
            yield from (_by_two("/", A), Prim("+", (_by_two("/", A), one), INT))
            yield from (A, Prim("+", (A, one), INT))
    elif operation.arguments == (operation.result,) * 2 and re.match("max|min", operation.name):
        yield Prim("when", (at_most if descending else at_least, A, B), INT)


def _numbered(number: Term, sort: Sort) -> Term:
    """A value of a built-in sort, which is another for each number."""
    parts = tuple(_numbered(number, each) for each in sort.parts)
    match sort.kind:
        case "bool":
            return equal(_by_two("%", number), Const(1, INT))
        case "real":
            return Prim("widen", (Prim("+", (number, Const(1, INT)), INT),), sort)
        case "str":
            return Prim("str", (number,), sort)
        case "bytes":
            return Prim(".encode", (_numbered(number, STR),), sort)
        case "dict":
            return Prim("{:}", (Prim("(,)", parts, compound("tuple", *sort.parts)),), sort)
        case "list" | "set" | "tuple" | "optional":
            symbols = {"list": "[,]", "set": "{,}", "tuple": "(,)", "optional": "widen"}
            return Prim(symbols[sort.kind], parts, sort)
    return number


def _rule(operation: Operation, value: Term) -> Rule:
    call = general_call(operation)
    return Rule(call, (), substitute(value, dict(zip((A, B), call.operands, strict=False))))


def _broken_axiom(parameters: Spec, algebra: Algebra) -> Axiom | None:
    evaluator = Evaluator(parameters, Rules({}, [], []), algebra)
    samples = Samples(evaluator)
    for axiom in parameters.axioms:
        free = variables(axiom.formula)
        pools = [
            range(min(_TRIED_ELEMENTS, algebra.sizes.get(each.sort, _TRIED_ELEMENTS)))
            if each.sort.kind == "parameter"
            else samples.scalars(each.sort)
            for each in free
        ]
        holds = evaluator.compiled(axiom.formula, free)
        for values in islice(product(*pools), 2000):
            if outcome(holds, values) is False:
                return axiom
    return None


def _from_tables(parameters: Spec) -> Algebra:
    from gent.analysis.solver.encoder import Unreadable
    from gent.analysis.solver.tables import find_tables

    for size in _SIZES:
        try:
            tables = find_tables(parameters, size)
        except Unreadable:
            operations = [each for each in parameters.operations if each.of_parameter]
            message = (
                "gent cannot make up elements for a parameter with these operations and axioms"
            )
            hint = "It can where they speak only of elements, integers and truth values."
            raise error(
                message, operations[0].span if operations else parameters.span, hint
            ) from None
        if tables is not None:
            meanings = {each: _lookup(parameters, each, table) for each, table in tables.items()}
            used = [sort for each in tables for sort in (*each.arguments, each.result)]
            used += [v.sort for axiom in parameters.axioms for v in variables(axiom.formula)]
            return Algebra(meanings, {sort: size for sort in used if sort.kind == "parameter"})
    message = "gent finds no elements that satisfy the axioms of this parameter"
    hint = f"It tried orders, and every algebra of 2 to {max(_SIZES)} elements. Do they contradict?"
    raise error(message, parameters.axioms[0].span, hint)


def _lookup(spec: Spec, operation: Operation, table: Table) -> Rule:
    def constant(number: int, sort: Sort) -> Term:
        if sort.kind == "data":
            return general_call(spec.constructors(sort)[number])
        return Const(bool(number), BOOL) if sort == BOOL else Const(number, INT)

    def search(keys: list[tuple[int, ...]]) -> Term:
        """Halves the keys, so that a long table makes a shallow term."""
        if len({table[key] for key in keys}) == 1:
            return constant(table[keys[0]], operation.result)
        at, variable = next(
            pair for pair in enumerate(call.operands) if keys[0][pair[0]] != keys[-1][pair[0]]
        )
        numbers = sorted({key[at] for key in keys})
        ordered = variable.sort.kind in ("int", "parameter")
        last = numbers[(len(numbers) - 1) // 2 if ordered else 0]
        test = Prim("<=" if ordered else "=", (variable, constant(last, variable.sort)))
        low = search([key for key in keys if key[at] <= last])
        return Prim("when", (test, low, search([key for key in keys if key[at] > last])), low.sort)

    call = general_call(operation)
    return Rule(call, (), search(sorted(table)))
