"""Python expressions as terms over the integers.

The terms only steer the search: every input then goes through the real precondition. So what has no
translation becomes a variable of its own, about which nothing is known.
"""

import ast
import inspect
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice, pairwise
from typing import Any

from gent.binding.contracts.constants import constant_value
from gent.binding.contracts.points.meanings import (
    Bound,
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
from gent.binding.contracts.points.parts import Parts
from gent.binding.contracts.sources import body_of, sole_expression, visible
from gent.binding.inspection import signature
from gent.engine.sorts.annotated import Collections
from gent.language.spec.model import BOOL, INT, Prim, Term
from gent.language.spec.terms import conjunction, negation, subterms

_LARGEST_TERM = 300  # Assignments can double a term at each line.


class Translator(Parts):
    def __init__(self, constants: Sequence[int]) -> None:
        super().__init__(constants)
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
            for name, p in signature(function).parameters.items()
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
                found = self._attribute(present(of(value)), name)
                if isinstance(found, Bound) and isinstance(found.function, property):
                    return self._call(found.function.fget, [found.receiver])
                return found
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
            case ast.Call(ast.Attribute(owner, "match" | "fullmatch" | "search"), [*_, text], []):
                pattern = constant_value(node, self._outer) or constant_value(owner, self._outer)
                if isinstance(pattern, re.Pattern) and isinstance(pattern.pattern, str):
                    return self._text_test(of(text), "matches", pattern.pattern)
            case ast.Call(
                ast.Name("all" | "any" as word),
                [ast.GeneratorExp(test, [ast.comprehension(ast.Name(name), items, [])])],
            ):
                if isinstance(items, ast.Subscript) and isinstance(items.slice, ast.Slice):
                    items = items.value  # What is said of the rest takes precedence.
                return self._quantified(word, test, name, present(of(items)), scope)
            case ast.Call() if (made := constant_value(node, self._outer)) is not None:
                return Known(made)
            case ast.Call(callee, arguments, []):
                called, given = of(callee), list(map(of, arguments))
                if isinstance(called, Bound):
                    return self._call(called.function, [called.receiver, *given])
                return self._call(called.value, given) if isinstance(called, Known) else None
        return None

    def _quantified(
        self, word: str, test: ast.expr, name: str, items: Meaning, scope: Scope
    ) -> Term | None:
        """One element stands for the rest: for `any` the first, for `all` a typical one."""
        match items:
            case Part(path, Collections(item=element) as sort) if sort.display is not dict:
                one = self.element_of(items) if word == "any" else Part(f"{path}[*]", element)
                return self.truth(self.meaning(test, scope | {name: one}))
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
        if inspect.isfunction(body := body_of(callee)):
            return self.result_of(body, dict(zip(signature(body).parameters, given, strict=False)))
        return None
