"""The syntax tree: what the user wrote, with no name resolved."""

from typing import NamedTuple

from gent.common.errors import Span


class Name(NamedTuple):
    text: str
    span: Span


class Number(NamedTuple):
    value: int
    span: Span


class Call(NamedTuple):
    name: Name
    arguments: tuple["Expression", ...]
    span: Span


class Operator(NamedTuple):
    """`a when c else b` has the symbol `when` and the operands c, a, b."""

    symbol: str
    operands: tuple["Expression", ...]
    span: Span


Expression = Name | Number | Call | Operator


class SortName(NamedTuple):
    name: Name
    arguments: tuple["SortName", ...]


class Signature(NamedTuple):
    name: Name
    section: str
    arguments: tuple[SortName, ...]
    result: SortName | None
    partial: bool


class Variable(NamedTuple):
    name: Name
    sort: SortName


class Statement(NamedTuple):
    """An axiom, or a domain: an `if` with a call on its left."""

    label: Name | None
    formula: Expression


class Temporal(NamedTuple):
    label: Name | None
    text: Span


class Section(NamedTuple):
    """`domains`, `axioms`, `properties` or `objectives`."""

    kind: str
    variables: tuple[Variable, ...]
    entries: tuple[Statement | Temporal, ...]


class Specification(NamedTuple):
    name: Name
    parameters: tuple[Name, ...]
    parents: tuple[SortName, ...]
    sorts: tuple[SortName, ...]
    signatures: tuple[Signature, ...]
    sections: tuple[Section, ...]


class Raises(NamedTuple):
    exceptions: tuple[Name, ...]
    condition: Expression | None


class Spelling(NamedTuple):
    """`op(a, b) is EXPR` or `op(a, b) does STATEMENT`, with its clauses."""

    name: Name
    parameters: tuple[Name, ...]
    does: bool
    code: Span
    optional: str = ""  # `optional`, `otherwise`, or neither.
    gives: Span | None = None
    returns: tuple[Expression, ...] = ()
    raises: tuple[Raises, ...] = ()
    refuses: Span | None = None
    unchecked: bool = False


class Directive(NamedTuple):
    """Any other refinement line.

    The kinds are import, hidden, optional, ignores, unused, in, also, fixture, with and finally.
    """

    kind: str
    names: tuple[Name, ...]
    code: Span


Line = Spelling | Directive


class Refinement(NamedTuple):
    name: Name
    lines: tuple[Line, ...]


class Module(NamedTuple):
    core: tuple[Name, ...]


class File(NamedTuple):
    specifications: tuple[Specification, ...]
    refinements: tuple[Refinement, ...]
    modules: tuple[Module, ...]
    span: Span
