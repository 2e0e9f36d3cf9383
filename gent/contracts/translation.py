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
    disjunction,
    number,
    present,
)
from gent.contracts.operators import Operators
from gent.contracts.readings import LONGEST, attempt
from gent.contracts.shapes import (
    INTEGER,
    Collection,
    Instance,
    Record,
    Scalar,
    Shape,
)
from gent.contracts.sources import sole_expression, visible
from gent.language.spec.model import (
    BOOL,
    INT,
    Prim,
    Term,
    Var,
    conjunction,
    negation,
    subterms,
)

_LARGEST_TERM = 300  # Assignments can double a term at each line.


class Translator(Operators):
    def __init__(
        self, fields: Callable[[type], dict[str, Shape]], evaluate: Callable[[str], Any]
    ) -> None:
        super().__init__(evaluate)
        self._fields = fields
        # Calls of functions with several statements, and what it takes to reach each.
        self.helpers: list[tuple[Any, Scope, tuple[Term, ...]]] = []
        self._assumed: tuple[Term, ...] = ()
        self.function: Any = None
        self._outer: dict[str, Any] = {}
        self._depth = 0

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

    def element_of(self, collection: Meaning) -> Meaning:
        """What a loop over it sees on its first turn."""
        return self._item(present(collection), Known(0)) or self.opaque()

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
                    return attempt(getattr, value, name)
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
                count = self._ranged(f"{path} length", LONGEST)
                is_there = Prim(">", (count, number(max(key, -key - 1))))
                self.ranges[Var(part.path, INT)] = self._presence[part.path] = is_there
                return part
            case Part(path, Collection("dict", _, value)) if value and type(key) in (int, str):
                self.ranges[Var(f"{path}[{key!r}]", INT)] = self._text_test(owner, "holds", key)
                return Part(f"{path}[{key!r}]", value)
            case Several(items) if type(key) is int and -len(items) <= key < len(items):
                return items[key]
            case Known(value) if key is not None and type(value) in (list, tuple, dict, str):
                return attempt(value.__getitem__, key)
        if size := self._length(owner):
            self.cases.append(Prim("<", (self.integer(index), size)))
        return None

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
                return attempt(callee)
            callee, given = callee.__func__, [Known(callee.__self__), *given]
        if inspect.isfunction(callee):
            body = inspect.unwrap(callee)
            if inspect.isfunction(body):
                names = inspect.signature(body).parameters
                return self.result_of(body, dict(zip(names, given, strict=False)))
        return None
