"""The least integers that satisfy a formula with no operations in it."""

from typing import Any

from gent.analysis.solver.encoder import Encoded, Encoder
from gent.analysis.solver.session import Session
from gent.analysis.solver.smt import text
from gent.language.spec.model import Operation, Sort, Term
from gent.language.spec.terms import variables

Point = dict[str, int]  # By the variable's name.


class _Arithmetic(Encoder):
    def __init__(self) -> None:
        """Only calls need a spec, and there are none."""

    def call(self, operation: Operation, arguments: tuple[Any, ...]) -> Encoded:
        raise NotImplementedError(operation)

    def share(self, value: Any, sort: Sort) -> Any:
        return value


class PointFinder:
    def __init__(self) -> None:
        self._session = Session(steps=400_000)
        self._found: dict[Term, Point | None] = {}

    def least(self, formula: Term) -> Point | None:
        """None if there is no such point, or if z3 cannot tell. Every variable is an integer."""
        if formula not in self._found:
            self._found[formula] = self._solve(formula)
        return self._found[formula]

    def _solve(self, formula: Term) -> Point | None:
        unknowns = variables(formula)
        symbols = [self._session.name("n") for _ in unknowns]
        scope = dict[Term, Any](zip(unknowns, symbols, strict=True))
        holds = text(_Arithmetic().encode(formula, scope).is_true)
        declarations = [f"(declare-const {symbol} Int)" for symbol in symbols]
        with self._session.scope(*declarations, f"(assert {holds})"):
            if not self._session.check():
                return None
            values = self._session.least(symbols)
        return {each.name: value for each, value in zip(unknowns, values, strict=True)}
