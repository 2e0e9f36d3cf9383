"""A checked specification: every name resolved, every term well sorted."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from gent.common.errors import Span
from gent.language.syntax import tree


class Sort(NamedTuple):
    name: str
    kind: str  # int, bool, data (it has constructors) or parameter


INT = Sort("int", "int")
BOOL = Sort("bool", "bool")


@dataclass(frozen=True, eq=False)
class Operation:
    name: str
    arguments: tuple[Sort, ...]
    result: Sort
    span: Span
    key: str  # The name, made unique where it is overloaded.
    constructor: bool = False
    partial: bool = False
    of_parameter: bool = False
    home: Sort | None = None  # The sort of the spec that declares it; None for plain functions.

    def __repr__(self) -> str:
        return self.key

    @property
    def gives_state(self) -> bool:
        return self.result.kind == "data"

    @cached_property
    def receiver(self) -> int | None:
        """The position of the argument that the operation is called on."""
        for sort in (self.home, self.result):
            if self.home and sort and sort.kind in ("data", "parameter") and sort in self.arguments:
                return self.arguments.index(sort)
        return None

    @cached_property
    def changed(self) -> int | None:
        """The position of the first argument of the result's sort, if that is a data sort."""
        if self.gives_state and self.result in self.arguments:
            return self.arguments.index(self.result)
        return None


class Var(NamedTuple):
    name: str
    sort: Sort


class Const(NamedTuple):
    value: int
    sort: Sort


class App(NamedTuple):
    operation: Operation
    operands: tuple["Term", ...]

    @property
    def sort(self) -> Sort:
        return self.operation.result


class Prim(NamedTuple):
    """A built-in operator. `if` has (conclusion, condition), `when` (condition, then, else)."""

    symbol: str
    operands: tuple["Term", ...]
    sort: Sort = BOOL


Term = Var | Const | App | Prim

TRUE, FALSE = Const(True, BOOL), Const(False, BOOL)
CONNECTIVES = ("not", "and", "or", "if", "iff")
OPPOSITES = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
COMPARISONS = tuple(OPPOSITES)


@dataclass(frozen=True, eq=False)
class Axiom:
    formula: Term
    span: Span
    label: str = ""
    of_parameter: bool = False


@dataclass(frozen=True, eq=False)
class Domain:
    call: App
    condition: Term
    span: Span

    def at(self, arguments: tuple[Term, ...]) -> Term:
        """The condition for a call with these arguments."""
        return substitute(self.condition, dict(zip(self.call.operands, arguments, strict=True)))


class Temporal(NamedTuple):
    """A property or an objective, still as text, with the variables that it may use."""

    kind: str
    label: str
    text: Span
    variables: tuple[Var, ...]


class Refinement(NamedTuple):
    """The lines of one refinement block. `sort` is None for plain functions."""

    sort: Sort | None
    lines: tuple[tree.Line, ...]


@dataclass(frozen=True, eq=False)
class Spec:
    name: str
    span: Span
    main: Sort | None
    sorts: Mapping[str, Sort]  # By every name that a sort goes by.
    operations: tuple[Operation, ...]
    domains: Mapping[Operation, Domain]
    axioms: tuple[Axiom, ...]
    refinements: tuple[Refinement, ...] = ()  # A parent's come before its child's.
    temporals: tuple[Temporal, ...] = ()

    @cached_property
    def by_key(self) -> Mapping[str, Operation]:
        return {operation.key: operation for operation in self.operations}

    def sorts_of_kind(self, kind: str) -> list[Sort]:
        return [sort for sort in dict.fromkeys(self.sorts.values()) if sort.kind == kind]

    def constructors(self, sort: Sort) -> list[Operation]:
        return [each for each in self.operations if each.constructor and each.result == sort]

    def is_enumeration(self, sort: Sort) -> bool:
        constructors = self.constructors(sort)
        if len(constructors) == 1 and any(each.changed is not None for each in self.operations):
            return False  # A lone creator whose mutators are declared as observers.
        return bool(constructors) and not any(each.arguments for each in constructors)

    def may_refuse(self, operation: Operation) -> bool:
        """Whether the class may refuse any call, because the operation has no domain."""
        return operation.partial and operation not in self.domains and not operation.of_parameter


def subterms(term: Term) -> Iterator[Term]:
    """The term and all below it, outermost first."""
    yield term
    if isinstance(term, App | Prim):
        for operand in term.operands:
            yield from subterms(operand)


def variables(*terms: Term) -> tuple[Var, ...]:
    found = (each for term in terms for each in subterms(term) if isinstance(each, Var))
    return tuple(dict.fromkeys(found))


def calls(*terms: Term) -> tuple[App, ...]:
    found = (each for term in terms for each in subterms(term) if isinstance(each, App))
    return tuple(dict.fromkeys(found))


def rewrite(term: Term, replacement: Callable[[Term], Term | None]) -> Term:
    """Replace the outermost subterms for which `replacement` gives a term."""
    if (replaced := replacement(term)) is not None:
        return replaced
    if isinstance(term, App | Prim):
        return term._replace(operands=tuple(rewrite(each, replacement) for each in term.operands))
    return term


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    return rewrite(term, values.get)


def equal(left: Term, right: Term) -> Prim:
    return Prim("=", (left, right))


def negation(formula: Term) -> Term:
    if isinstance(formula, Prim) and formula.symbol == "not":
        return formula.operands[0]
    return Prim("not", (formula,))


def conjunction(*formulas: Term) -> Term:
    return Prim("and", formulas) if len(formulas) > 1 else formulas[0] if formulas else TRUE


def conjuncts(formula: Term) -> list[Term]:
    if isinstance(formula, Prim) and formula.symbol == "and":
        return [part for operand in formula.operands for part in conjuncts(operand)]
    return [formula]


def general_call(operation: Operation) -> App:
    """The operation applied to distinct variables, named for their sorts."""
    names: list[str] = []
    for sort in operation.arguments:
        initial = "N" if sort == INT else sort.name[0].upper()
        taken = sum(name.rstrip("0123456789") == initial for name in names)
        names.append(f"{initial}{taken + 1}" if taken else initial)
    return App(operation, tuple(map(Var, names, operation.arguments)))
