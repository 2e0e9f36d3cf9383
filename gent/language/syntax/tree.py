"""The syntax tree: what the user wrote, with no name resolved."""

from fractions import Fraction
from typing import NamedTuple

from gent.common.errors import Problem, Span


class Name(NamedTuple):
    text: str
    span: Span


class Number(NamedTuple):
    value: int
    span: Span


class Literal(NamedTuple):
    value: Fraction | str | bytes
    span: Span


class Call(NamedTuple):
    name: Name
    arguments: tuple["Expression", ...]
    span: Span


class Operator(NamedTuple):
    """Any other form, by its symbol.

    `a when c else b` has the symbol `when` and the operands c, a, b. A method has its name after
    a dot, and its receiver first. Brackets are `()`. The displays are `[,]`, `(,)`, `{,}` and
    `{:}`, whose operands are pairs. An index is `[]`, and a slice `[:]`, with all three bounds.
    `key=lambda X: F` is `lambda`, with the operands X and F.
    """

    symbol: str
    operands: tuple["Expression", ...]
    span: Span


class Loop(NamedTuple):
    """`for target in source if condition`. The target is a name, or a tuple of targets."""

    target: "Expression"
    source: "Expression"
    conditions: tuple["Expression", ...]


class Generator(NamedTuple):
    """The inside of a comprehension: the only operand of a display, or an argument."""

    element: "Expression"
    loops: tuple[Loop, ...]
    span: Span


class Omitted(NamedTuple):
    """A bound that a slice leaves out."""

    span: Span


Expression = Name | Number | Literal | Call | Operator | Generator | Omitted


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


class Declaration(NamedTuple):
    """A state variable with its first value, or a parameter with its default."""

    name: Name
    sort: SortName
    value: Expression | None


class Choice(NamedTuple):
    """`choose X: Sort` or `choose X in XS`."""

    name: Name
    among: SortName | Expression


class Update(NamedTuple):
    """`place := value`, or `del place`, which has no value."""

    place: Expression
    value: Expression | None
    span: Span
    if_present: bool = False  # `discard place`


class Case(NamedTuple):
    condition: Expression | None
    result: Expression | None
    exception: Name | None
    blocks: bool
    updates: tuple[Update, ...]
    span: Span


class Entry(NamedTuple):
    name: Name
    new: bool
    parameters: tuple[Declaration, ...]
    requires: Expression | None
    choices: tuple[Choice, ...]
    cases: tuple[Case, ...]
    locals: tuple[tuple[Name, Expression], ...] = ()  # Its own `let`s.


class Let(NamedTuple):
    name: Name
    parameters: tuple[Declaration, ...]
    value: Expression


Member = Declaration | Entry | Let


class Specification(NamedTuple):
    name: Name
    parameters: tuple[Name, ...]
    parents: tuple[SortName, ...]
    sorts: tuple[SortName, ...]
    signatures: tuple[Signature, ...]
    sections: tuple[Section, ...]
    members: tuple[Member, ...] = ()  # What `state` and `operations` hold.
    invariants: tuple[Statement, ...] = ()


class Raises(NamedTuple):
    exceptions: tuple[Name, ...]
    condition: Expression | None


class Refuses(NamedTuple):
    result: Span
    condition: Expression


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
    refusals: tuple[Refuses, ...] = ()  # Those with a condition.
    unchecked: bool = False
    atomic: bool = False


class Directive(NamedTuple):
    """Any other refinement line.

    The kinds are import, hidden, optional, ignores, unused, in, also, from, fixture, with,
    finally and concurrent.
    """

    kind: str
    names: tuple[Name, ...]
    code: Span
    sort: SortName | None = None  # For in, also and from.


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
    warnings: tuple[Problem, ...] = ()
