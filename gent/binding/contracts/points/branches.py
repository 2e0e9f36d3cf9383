"""The branches of a function's body, read as conditions on its arguments. Nothing is run."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from gent.binding.contracts.points.meanings import Meaning, Scope, Several, disjunction
from gent.binding.contracts.points.translation import Translator
from gent.binding.contracts.sources import package_of
from gent.binding.inspection import definition, parameter_names
from gent.language.spec.model import FALSE, TRUE, Term
from gent.language.spec.terms import negation

Path = tuple[Term, ...]

_MOST_STATEMENTS = 200


@dataclass
class Branches:
    translator: Translator
    guards: list[tuple[Path, Term]] = field(default_factory=list)
    results: list[tuple[Path, Meaning]] = field(default_factory=list)
    _callers: list[Any] = field(default_factory=list)
    _statements: int = 0

    def follow(self, statements: Sequence[ast.stmt], scope: Scope, path: Path = ()) -> None:
        for at, statement in enumerate(statements):
            self._statements += 1
            if self._statements > _MOST_STATEMENTS:
                return
            rest = statements[at + 1 :]
            match statement:
                case ast.If(test, then, otherwise):
                    guard = self._guard(test, scope, path)
                    for literal, block in ((guard, then), (negation(guard), otherwise)):
                        if literal not in (FALSE, negation(TRUE)):
                            self.follow([*block, *rest], dict(scope), (*path, literal))
                    return
                case ast.Match(subject, cases):
                    value = self._meaning(subject, scope, path)
                    for case in cases:
                        guard = self._matches(value, case.pattern, scope)
                        self.guards.append((path, guard))
                        self.follow([*case.body, *rest], dict(scope), (*path, guard))
                        path = (*path, negation(guard))
                case ast.Return(ast.IfExp(test, one, other)):
                    self.follow([ast.If(test, [ast.Return(one)], [ast.Return(other)])], scope, path)
                    return
                case ast.Return(value) if value:
                    self.results.append((path, self._meaning(value, scope, path)))
                    return
                case ast.Return() | ast.Raise() | ast.Break() | ast.Continue():
                    return
                case ast.Assert(test):
                    self._guard(test, scope, path)
                case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                    self._assign(target, self._meaning(value, scope, path), scope)
                case ast.AugAssign(target, operator, value):
                    total = self._meaning(ast.BinOp(target, operator, value), scope, path)
                    self._assign(target, total, scope)
                case ast.Expr(value):
                    self._meaning(value, scope, path)
                case ast.With(body=body) | ast.Try(body):
                    self.follow([*body, *rest], scope, path)
                    return
                case ast.While(test, body):  # Only its first turn.
                    self.follow(body, dict(scope), (*path, self._guard(test, scope, path)))
                    self._forget(statement, scope)
                case ast.For(target, items, body):
                    first = dict(scope)
                    element = self.translator.element_of(self._meaning(items, scope, path))
                    self._assign(target, element, first)
                    self.follow(body, first, path)
                    self._forget(statement, scope)
                case _:
                    self._forget(statement, scope)

    def _meaning(self, node: ast.expr, scope: Scope, path: Path) -> Meaning:
        meaning = self.translator.meaning(node, scope)
        self.guards += [(path, each) for each in self.translator.cases]
        self.translator.cases.clear()
        helpers, self.translator.helpers = self.translator.helpers, []
        for helper, given, conditions in helpers:
            self._follow_helper(helper, given, (*path, *conditions))
        return meaning

    def _follow_helper(self, helper: Any, given: Scope, path: Path) -> None:
        """Its branches are cases of the caller's too. Its results are not the caller's."""
        caller, tree = self.translator.function, definition(helper)
        if helper in (caller, *self._callers) or package_of(helper) != package_of(caller):
            return
        if isinstance(tree, ast.FunctionDef):
            scope = {
                name: given.get(name, self.translator.opaque()) for name in parameter_names(tree)
            }
            results = len(self.results)
            self._callers.append(caller)
            self.translator.enter(helper)
            self.follow(tree.body, scope, path)
            self.translator.enter(self._callers.pop())
            del self.results[results:]

    def _guard(self, test: ast.expr, scope: Scope, path: Path) -> Term:
        guard = self.translator.truth(self._meaning(test, scope, path))
        self.guards.append((path, guard))
        return guard

    def _matches(self, value: Meaning, pattern: ast.pattern, scope: Scope) -> Term:
        match pattern:
            case ast.MatchValue(node):
                return self.translator.compare(ast.Eq(), value, self._meaning(node, scope, ()))
            case ast.MatchOr(patterns):
                return disjunction(*(self._matches(value, each, scope) for each in patterns))
        return self.translator.truth(self.translator.opaque())

    def _assign(self, target: ast.expr, value: Meaning, scope: Scope) -> None:
        match target, value:
            case ast.Name(name), _:
                scope[name] = value
            case ast.Tuple(targets), Several(items) if len(targets) == len(items):
                for each, item in zip(targets, items, strict=True):
                    self._assign(each, item, scope)
            case _:
                self._forget(target, scope)

    def _forget(self, node: ast.AST, scope: Scope) -> None:
        for each in ast.walk(node):
            if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store):
                scope[each.id] = self.translator.opaque()
