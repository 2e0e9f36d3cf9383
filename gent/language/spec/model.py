"""A checked specification: every name resolved, every term well sorted."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from gent.common.errors import Problem, Span
from gent.language.spec.sorts import BOOL as BOOL
from gent.language.spec.sorts import INT as INT
from gent.language.spec.sorts import Sort as Sort
from gent.language.syntax import tree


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
    declared: tuple[Sort, ...] = ()  # The arguments' sorts as written, which may be iterables.
    defaults: tuple["Term", ...] = ()  # For the last arguments. They hold no variable.
    hidden: bool = False  # A state variable, a `let`, or the passing of time.
    new: bool = False  # A `new` entry, which changes none of its arguments.

    def __repr__(self) -> str:
        return self.key

    @property
    def gives_state(self) -> bool:
        return self.result.kind == "data"

    @cached_property
    def receiver(self) -> int | None:
        """The position of the argument that the operation is called on."""
        for sort in () if self.new else (self.home, self.result):
            if self.home and sort and sort.kind in ("data", "parameter") and sort in self.arguments:
                return self.arguments.index(sort)
        return None

    @cached_property
    def changed(self) -> int | None:
        """The position of the first argument of the result's sort, if that is a data sort."""
        if self.gives_state and self.result in self.arguments and not self.new:
            return self.arguments.index(self.result)
        return None


class Var(NamedTuple):
    name: str
    sort: Sort


class Const(NamedTuple):
    value: Any  # An int, a bool, a Fraction, a str or bytes. An int may stand for a real.
    sort: Sort
    constant: bool = True  # Without it, the text "a" would be the same tuple as the variable a.


class App(NamedTuple):
    operation: Operation
    operands: tuple["Term", ...]

    @property
    def sort(self) -> Sort:
        return self.operation.result


class Prim(NamedTuple):
    """A built-in operator. `if` has (conclusion, condition), `when` (condition, then, else).

    `operators.py` lists most. The others are the connectives, `=` and `!=`; the displays `[,]`,
    `(,)`, `{,}` and `{:}`, whose operands are pairs; `None`; `field`, for a tuple and a constant
    position; and `widen` and `narrow`, which give their operand another sort. Operands always have
    exactly the sorts that the operator takes, so `+` on a real and an int has a `widen` in it.
    """

    symbol: str
    operands: tuple["Term", ...]
    sort: Sort = BOOL


class Loop(NamedTuple):
    """`for target in source if condition`. The target is a Var, or a `(,)` of targets."""

    target: "Term"
    source: "Term"
    condition: "Term"


class Comprehension(NamedTuple):
    """`[element for ...]`: a list, or a bag if some source has no order.

    `{A for ...}` is `set` of one, `{K: V for ...}` is `dict` of one, and so are `all` and `any`. A
    target is bound in its loop's condition, in the later loops and in the element. No bound
    variable is also free in it.
    """

    element: "Term"
    loops: tuple[Loop, ...]
    sort: Sort


Term = Var | Const | App | Prim | Comprehension

THIS = "this'"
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


class Choice(NamedTuple):
    variable: Var
    among: Term | None  # None for any value of the variable's sort.


class Case(NamedTuple):
    """It holds if some values of its choices make its condition true.

    With no result, exception or blocking, the call succeeds and its result is not checked.
    """

    condition: Term
    choices: tuple[Choice, ...]  # Those of the entry that it mentions.
    result: Term | None
    exception: tree.Name | None
    blocks: bool
    # Each changed variable's whole new value, from the state before. A creator has every variable.
    updates: Mapping[Operation, Term]
    span: Span

    @property
    def terms(self) -> list[Term]:
        sources = (each.among for each in self.choices)
        return [e for e in (*sources, self.condition, self.result, *self.updates.values()) if e]


@dataclass(frozen=True, eq=False)
class Entry:
    """An operation of a state spec. The first case that holds applies.

    Its terms read a variable as a call on `Machine.this`, and so they do a `let` or another entry.
    """

    operation: Operation  # A constructor, unless it has a result and no `do`.
    call: App  # The operation on `this`, unless it is a creator, and then on its parameters.
    requires: Term
    cases: tuple[Case, ...]
    result: Sort | None  # Of what its cases return.
    # Its own `let`s, to show it with. Its terms have them written out.
    locals: Mapping[str, Term] = field(default_factory=dict)
    # The entry as the spec has it, if `requires` here also holds arguments to their defaults.
    written: "Entry | None" = None

    @property
    def terms(self) -> list[Term]:
        return [self.requires, *(term for case in self.cases for term in case.terms)]


class Let(NamedTuple):
    call: App  # Its operation on `this` and its parameters.
    value: Term


@dataclass(frozen=True, eq=False)
class Machine:
    """A sort that is written in the state notation. No entry or `let` depends on itself."""

    sort: Sort
    this: Var  # The object before the call. Its name is THIS.
    variables: tuple[Operation, ...]
    entries: tuple[Entry, ...]
    lets: tuple[Let, ...]
    invariants: tuple[Axiom, ...]  # Formulas over `this`.
    now: Operation | None = None  # One of the variables, if the spec uses it.
    wait: Operation | None = None  # The entry that adds its argument to `now`.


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
    # These define their operations, which have no axioms or domains for that.
    machines: Mapping[Sort, Machine] = field(default_factory=dict)
    warnings: tuple[Problem, ...] = ()  # About how its text reads.

    @cached_property
    def entries(self) -> Mapping[Operation, Entry]:
        return {each.operation: each for one in self.machines.values() for each in one.entries}

    @cached_property
    def lets(self) -> Mapping[Operation, Let]:
        return {each.call.operation: each for one in self.machines.values() for each in one.lets}

    @cached_property
    def terms(self) -> list[Term]:
        """All that the spec writes, but for its invariants and temporal properties."""
        terms = [each.formula for each in self.axioms]
        terms += [each.condition for each in self.domains.values()]
        terms += [each.value for each in self.lets.values()]
        for entry in self.entries.values():
            terms += [*entry.terms, *entry.operation.defaults]
        return terms

    def sorts_of_call(self, operation: Operation) -> list[Sort]:
        """Of its arguments and its result, and of what an entry returns besides the new state."""
        returned = self.entries[operation].result if operation in self.entries else None
        return [*operation.arguments, operation.result, *([returned] if returned else [])]

    def is_defined_by_state(self, operation: Operation) -> bool:
        """Whether it is an entry, a state variable or a `let`."""
        return operation.hidden or operation in self.entries

    @cached_property
    def by_key(self) -> Mapping[str, Operation]:
        return {operation.key: operation for operation in self.operations}

    def sorts_of_kind(self, kind: str) -> list[Sort]:
        return [sort for sort in dict.fromkeys(self.sorts.values()) if sort.kind == kind]

    def constructors(self, sort: Sort) -> list[Operation]:
        return self._constructors.get(sort, [])

    @cached_property
    def _constructors(self) -> dict[Sort, list[Operation]]:
        found: dict[Sort, list[Operation]] = {}
        for operation in self.operations:
            if operation.constructor:
                found.setdefault(operation.result, []).append(operation)
        return found

    def is_enumeration(self, sort: Sort) -> bool:
        if sort in self.machines:
            return False
        constructors = self.constructors(sort)
        if len(constructors) == 1 and any(each.changed is not None for each in self.operations):
            return False  # A lone creator whose mutators are declared as observers.
        return bool(constructors) and not any(each.arguments for each in constructors)

    def may_refuse(self, operation: Operation) -> bool:
        """Whether the class may refuse any call, because the operation has no domain."""
        return operation.partial and operation not in self.domains and not operation.of_parameter
