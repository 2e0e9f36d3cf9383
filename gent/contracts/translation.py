"""Python expressions as terms over the integers.

The terms only steer the search: every input then goes through the real precondition. So what has no
translation becomes a variable of its own, about which nothing is known.
"""

import ast
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice, pairwise
from typing import Any

from gent.contracts.meanings import (
    Known,
    Meaning,
    Part,
    Scaled,
    Scope,
    Several,
    as_scaled,
    disjunction,
    is_opaque,
    number,
    present,
)
from gent.contracts.shapes import (
    BOOLEAN,
    INTEGER,
    NONE,
    Choice,
    Collection,
    Either,
    Instance,
    Record,
    Scalar,
    Shape,
)
from gent.contracts.sources import sole_expression, visible
from gent.contracts.values import FLOAT_SCALE
from gent.spec.model import (
    BOOL,
    FALSE,
    INT,
    Const,
    Prim,
    Term,
    Var,
    conjunction,
    equal,
    negation,
    subterms,
)

_ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "/", ast.Mod: "%"}
_ORDER = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "="}
_NEGATED = {ast.NotEq: ast.Eq, ast.NotIn: ast.In, ast.IsNot: ast.Is}
_TEXTS = (Scalar(str), Scalar(bytes))
_LARGEST_TERM = 150
_LONGEST = 5000
_MOST_MEMBERS = 12


class Translator:
    def __init__(
        self, fields: Callable[[type], dict[str, Shape]], evaluate: Callable[[str], Any]
    ) -> None:
        self._fields, self._evaluate = fields, evaluate
        self.ranges: dict[Var, Term] = {}  # What each variable's meaning implies.
        self.cases: list[Term] = []  # Conditions met inside expressions.
        # Calls of functions with several statements, and what it takes to reach each.
        self.helpers: list[tuple[Any, Scope, tuple[Term, ...]]] = []
        self._assumed: tuple[Term, ...] = ()
        self.may_call = False  # Whether the receiver's queries may be run.
        self.function: Any = None
        self._outer: dict[str, Any] = {}
        self._presence: dict[str, Term] = {}  # What it takes for an indexed element to exist.
        self._unknowns = self._depth = 0

    def opaque(self) -> Var:
        self._unknowns += 1
        return Var(f"?{self._unknowns}", INT)

    def enter(self, function: Any) -> None:
        """Free names are those of this function from now on."""
        self.function, self._outer = function, visible(function)

    def result_of(self, function: Any, scope: Scope) -> Meaning:
        expression = sole_expression(function)
        if expression is None:
            self.helpers.append((function, scope, self._assumed))
        if expression is None or self._depth > 3:
            return self.opaque()
        own = {
            name: scope.get(name, self.opaque() if p.default is p.empty else Known(p.default))
            for name, p in inspect.signature(function).parameters.items()
        }
        outer, self._depth = (self.function, self._outer), self._depth + 1
        self.enter(function)
        try:
            return self.meaning(expression, own)
        finally:
            (self.function, self._outer), self._depth = outer, self._depth - 1

    def meaning(self, node: ast.expr, scope: Scope) -> Meaning:
        found = self._meaning(node, scope)
        if found is None:
            return self.opaque()
        term = found.term if isinstance(found, Scaled) else found
        is_large = isinstance(term, Prim) and any(islice(subterms(term), _LARGEST_TERM, None))
        return self.opaque() if is_large else found

    def truth(self, meaning: Meaning) -> Term:
        match meaning:
            case Known(value) if type(value) in (bool, int, str, list, dict, set, type(None)):
                return Const(bool(value), BOOL)
            case Part(_, Either((_, _) as options)) if NONE in options:
                return conjunction(negation(self._is_none(meaning)), self.truth(present(meaning)))
            case Part(_, shape) if shape == BOOLEAN:
                return equal(self.integer(meaning), number(1))
            case Prim() | Const() if meaning.sort == BOOL:
                return meaning
            case Var() if is_opaque(meaning):
                return equal(meaning, number(1))
        return Prim(
            "!=", (self._length(meaning) or as_scaled(meaning) or self.integer(meaning), number(0))
        )

    def integer(self, meaning: Meaning) -> Term:
        match present(meaning):
            case Known(int(value)):
                return number(value)
            case _ if scaled := as_scaled(meaning):
                return Prim("/", (scaled, number(FLOAT_SCALE)), INT)
            case Part(path, shape) if shape == INTEGER:
                return Var(path, INT)
            case Part(path, shape) if shape == BOOLEAN:
                return self._ranged(path, 1)
            case Part(path, Choice(texts)) if all(t.lstrip("-").isdigit() for t in texts):
                term: Term = number(int(texts[0]))
                for at, text in enumerate(texts[1:_MOST_MEMBERS], start=1):
                    chosen = equal(self._ranged(path, len(texts) - 1), number(at))
                    term = Prim("when", (chosen, number(int(text)), term), INT)
                return term
            case Var() | Const() | Prim() as term:
                return term if term.sort == INT else Prim("when", (term, number(1), number(0)), INT)
        return self.opaque()

    @contextmanager
    def _assuming(self, *conditions: Term) -> Iterator[None]:
        before, self._assumed = self._assumed, (*self._assumed, *conditions)
        yield
        self._assumed = before

    def _meaning(self, node: ast.expr, scope: Scope) -> Meaning | None:
        def of(inner: ast.expr) -> Meaning:
            return self.meaning(inner, scope)

        match node:
            case ast.Constant(value):
                return Known(value)
            case ast.Name(name) if name in scope:
                return scope[name]
            case ast.Name(name) if name in self._outer:
                return Known(self._outer[name])
            case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                return Several(tuple(map(of, items)))
            case ast.Attribute(value, name):
                return self._attribute(present(of(value)), name)
            case ast.Subscript(value, index):
                return self._item(present(of(value)), of(index))
            case ast.UnaryOp(ast.Not(), operand):
                return negation(self.truth(of(operand)))
            case ast.UnaryOp(ast.USub(), operand):
                return self._arithmetic(ast.Sub(), Known(0), of(operand))
            case ast.BinOp(left, operator, right):
                return self._arithmetic(operator, of(left), of(right))
            case ast.BoolOp(operator, operands):
                truths: list[Term] = []
                for each in operands:
                    reached = truths if isinstance(operator, ast.And) else map(negation, truths)
                    with self._assuming(*reached):
                        truths.append(self.truth(of(each)))
                return (conjunction if isinstance(operator, ast.And) else disjunction)(*truths)
            case ast.Compare(left, operators, rest):
                pairs = zip(operators, pairwise(map(of, [left, *rest])), strict=True)
                return conjunction(*(self.compare(op, *sides) for op, sides in pairs))
            case ast.IfExp(test, then, otherwise):
                condition, branches = self.truth(of(test)), (of(then), of(otherwise))
                self.cases.append(condition)
                if any(isinstance(each, Prim) and each.sort == BOOL for each in branches):
                    return Prim("when", (condition, *map(self.truth, branches)))
                return Prim("when", (condition, *map(self.integer, branches)), INT)
            case ast.Call(ast.Attribute(text, "startswith" | "endswith" as test), [word], []):
                affix = of(word)
                if isinstance(affix, Known) and isinstance(affix.value, str | bytes):
                    return self._text_test(of(text), test, affix.value)
            case ast.Call(
                ast.Name("all" | "any" as word),
                [ast.GeneratorExp(test, [ast.comprehension(ast.Name(name), items, [])])],
            ):
                return self._quantified(word, test, name, present(of(items)), scope)
            case ast.Call(callee, arguments, []):
                called = of(callee)
                given = list(map(of, arguments))
                return self._call(called.value, given) if isinstance(called, Known) else None
        return None

    def _quantified(
        self, word: str, test: ast.expr, name: str, items: Meaning, scope: Scope
    ) -> Term | None:
        """One element stands for the rest: for `any` the first, for `all` a typical one."""
        match items:
            case Part(path, Collection(_, element)):
                one = self.element_of(items) if word == "any" else Part(f"{path}[*]", element)
                return self.truth(self.meaning(test, scope | {name: one}))
        return None

    def _attribute(self, owner: Meaning, name: str) -> Meaning | None:
        match owner:
            case Part(path, Instance(kind)):
                shape = self._fields(kind).get(name.lstrip("_"))
                return Part(f"{path}.{name.lstrip('_')}".lstrip("."), shape) if shape else None
            case Known(value):
                stored = inspect.getattr_static(value, name, None)
                if self.may_call or not isinstance(stored, property):
                    return _attempt(getattr, value, name)
        return None

    def _item(self, owner: Meaning, index: Meaning) -> Meaning | None:
        key = index.value if isinstance(index, Known) else None
        match owner:
            case Part(path, Record(parts, keys)) if key in (keys or range(len(parts))):
                return Part(
                    f"{path}[{key!r}]", parts[keys.index(str(key)) if keys else int(key or 0)]
                )
            case Part(path, Collection("list" | "tuple", element) | (Scalar() as element)) if (
                type(key) is int
            ):
                element = (
                    INTEGER
                    if isinstance(owner.shape, Scalar) and element == Scalar(bytes)
                    else element
                )
                part = Part(f"{path}[{key}]", element)
                count = self._ranged(f"{path} length", _LONGEST)
                is_there = Prim(">", (count, number(max(key, -key - 1))))
                self.ranges[Var(part.path, INT)] = self._presence[part.path] = is_there
                return part
            case Part(path, Collection("dict", _, value)) if value and type(key) in (int, str):
                self.ranges[Var(f"{path}[{key!r}]", INT)] = self._text_test(owner, "holds", key)
                return Part(f"{path}[{key!r}]", value)
            case Several(items) if type(key) is int and -len(items) <= key < len(items):
                return items[key]
            case Known(value) if key is not None and type(value) in (list, tuple, dict, str):
                return _attempt(value.__getitem__, key)
        if size := self._length(owner):
            self.cases.append(Prim("<", (self.integer(index), size)))
        return None

    def _arithmetic(self, operator: ast.operator, left: Meaning, right: Meaning) -> Meaning | None:
        if as_scaled(left) or as_scaled(right):
            return self._float_arithmetic(operator, *self._on_one_scale(left, right))
        one, other = self.integer(left), self.integer(right)
        if isinstance(operator, ast.Div | ast.FloorDiv | ast.Mod):
            self.cases.append(equal(other, number(0)))
        if isinstance(other, Const) and 0 <= other.value <= 256:
            power = number(2**other.value)
            match operator:
                case ast.Pow() if isinstance(one, Const) and one.value.bit_length() <= 64:
                    return Known(one.value**other.value)
                case ast.Pow() if other.value in (2, 3):
                    square = Prim("*", (one, one), INT)
                    return square if other.value == 2 else Prim("*", (square, one), INT)
                case ast.LShift():
                    operator, other = ast.Mult(), power
                case ast.RShift():
                    operator, other = ast.FloorDiv(), power
                case ast.BitAnd() if other.value & (other.value + 1) == 0:
                    operator, other = ast.Mod(), number(other.value + 1)
        symbol = _ARITHMETIC.get(type(operator))
        if symbol in ("+", "-", "*") and isinstance(one, Const) and isinstance(other, Const):
            a, b = one.value, other.value
            return Known(a + b if symbol == "+" else a - b if symbol == "-" else a * b)
        return Prim(symbol, (one, other), INT) if symbol else None

    def _on_one_scale(self, *sides: Meaning) -> tuple[Term, ...]:
        if not any(map(as_scaled, sides)):
            return tuple(map(self.integer, sides))
        scale = number(FLOAT_SCALE)
        return tuple(
            as_scaled(each) or Prim("*", (self.integer(each), scale), INT) for each in sides
        )

    def _float_arithmetic(self, operator: ast.operator, one: Term, other: Term) -> Scaled | None:
        match operator:
            case ast.Add() | ast.Sub():
                return Scaled(Prim(_ARITHMETIC[type(operator)], (one, other), INT))
            case ast.Mult():
                return Scaled(Prim("/", (Prim("*", (one, other), INT), number(FLOAT_SCALE)), INT))
            case ast.Div() | ast.FloorDiv() | ast.Mod():
                self.cases.append(equal(other, number(0)))
        return None

    def compare(self, operator: ast.cmpop, left: Meaning, right: Meaning) -> Term:
        if positive := _NEGATED.get(type(operator)):
            return negation(self.compare(positive(), left, right))
        if isinstance(operator, ast.In):
            return self._member(left, right)
        if isinstance(operator, ast.Is | ast.Eq):
            for one, other in ((left, right), (right, left)):
                match present(one), other:
                    case _, Known(None):
                        return self._is_none(one)
                    case Part(path, Choice(texts)), Known(value):
                        chosen = self._ranged(path, len(texts) - 1)
                        places = (at for at, t in enumerate(texts) if self._evaluate(t) == value)
                        return disjunction(*(equal(chosen, number(at)) for at in places))
                    case Part(_, shape), Known(str() | bytes() as word) if shape in _TEXTS:
                        return self._text_test(one, "equals", word)
                    case Known(str(text)), Known(str(value)):
                        return Const(text == value, BOOL)
        sides = self._on_one_scale(left, right)
        return Prim(_ORDER.get(type(operator), "="), sides)

    def _text_test(self, subject: Meaning, test: str, word: Any) -> Term:
        """A flag, named so that a draw can make it true. z3 knows only the length it needs."""
        part, size = present(subject), self._length(subject)
        if not isinstance(part, Part) or size is None:
            return self.truth(self.opaque())
        flag = self._ranged(f"{part.path} {test} {word!r}", 1)
        holds = equal(flag, number(1))
        least = len(word) if part.shape in _TEXTS else 1
        fits: Term = Prim("=" if test == "equals" else ">=", (size, number(least)))
        fits = conjunction(fits, self._presence.get(part.path, fits))
        self.ranges[flag] = conjunction(self.ranges[flag], disjunction(negation(holds), fits))
        return holds

    def element_of(self, collection: Meaning) -> Meaning:
        """What a loop over it sees on its first turn."""
        return self._item(present(collection), Known(0)) or self.opaque()

    def _member(self, item: Meaning, among: Meaning) -> Term:
        match item, present(among):
            case Known(word), Part(_, Collection(_, kind) | kind) if kind == Scalar(type(word)):
                return self._text_test(among, "holds", word)
        match among:
            case Known(range() as span):
                among = Several(tuple(map(Known, (span.start, span.stop, span.step))))
                return self._in_range(self.integer(item), among.items)
            case Known(value) if type(value) in (list, tuple, set, frozenset, dict):
                listed = sorted((each for each in value if isinstance(each, int | str)), key=repr)
                if len(listed) == len(value):
                    among = Several(tuple(map(Known, listed[:_MOST_MEMBERS])))
        match among:
            case Several((Known(callee), *bounds)) if callee is range:
                return self._in_range(self.integer(item), tuple(bounds))
            case Several(items):
                return disjunction(*(self.compare(ast.Eq(), item, each) for each in items))
        return self.truth(self.opaque())

    def _in_range(self, item: Term, bounds: tuple[Meaning, ...]) -> Term:
        start, stop, *step = map(self.integer, bounds if len(bounds) > 1 else (Known(0), *bounds))
        offset = Prim("-", (item, start), INT)
        strides = [equal(Prim("%", (offset, s), INT), number(0)) for s in step if s != number(1)]
        return conjunction(Prim("<=", (start, item)), Prim("<", (item, stop)), *strides)

    def _call(self, callee: Any, given: list[Meaning]) -> Meaning | None:
        if callee is len and len(given) == 1:
            return self._length(given[0])
        if callee is sum and len(given) == 1:
            return self._sum(present(given[0]))
        if callee is bool and len(given) == 1:
            return self.truth(given[0])
        if callee is range and given:
            return Several((Known(range), *given))
        if callee is abs and len(given) == 1:
            self.cases.append(Prim("<", (self.integer(given[0]), number(0))))
            return Prim("abs", (self.integer(given[0]),), INT)
        if (callee is min or callee is max) and len(given) > 1:
            term, *others = map(self.integer, given)
            for other in others:
                self.cases.append(Prim("<", (term, other)))
                term = Prim(callee.__name__, (term, other), INT)
            return term
        if callee is divmod and len(given) == 2:
            parts = (self._arithmetic(op, *given) for op in (ast.FloorDiv(), ast.Mod()))
            return Several(tuple(each or self.opaque() for each in parts))
        if inspect.ismethod(callee):
            if self.may_call and not given:
                return _attempt(callee)
            callee, given = callee.__func__, [Known(callee.__self__), *given]
        if inspect.isfunction(callee):
            body = inspect.unwrap(callee)
            if inspect.isfunction(body):
                names = inspect.signature(body).parameters
                return self.result_of(body, dict(zip(names, given, strict=False)))
        return None

    def _sum(self, collection: Meaning) -> Term | None:
        match collection:
            case Part(path, Collection("list" | "tuple", element)) if element == INTEGER:
                total, size = Var(f"{path} sum", INT), self._ranged(f"{path} length", _LONGEST)
                self.ranges[total] = disjunction(
                    equal(total, number(0)), Prim(">", (size, number(0)))
                )
                return total
        return None

    def _length(self, meaning: Meaning) -> Term | None:
        match present(meaning):
            case Part(path, shape) if isinstance(shape, Collection) or shape in _TEXTS:
                return self._ranged(f"{path} length", _LONGEST)
            case Known(value) if self.may_call or type(value).__module__ == "builtins":
                size = _attempt(len, value)
                return number(size.value) if size else None
        return None

    def _is_none(self, meaning: Meaning) -> Term:
        match meaning:
            case Part(path, Either(options)) if NONE in options:
                return equal(self._ranged(f"{path} is None", 1), number(1))
            case Known(value):
                return Const(value is None, BOOL)
            case Var() if is_opaque(meaning):
                return self.truth(self.opaque())
        return FALSE

    def _ranged(self, name: str, most: int) -> Var:
        variable = Var(name, INT)
        bounds = Prim(">=", (variable, number(0))), Prim("<=", (variable, number(most)))
        self.ranges[variable] = conjunction(*bounds)
        return variable


def _attempt(function: Callable[..., Any], *arguments: Any) -> Known | None:
    try:
        return Known(function(*arguments))
    except Exception:
        return None
