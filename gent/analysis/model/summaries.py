"""Calls on the state below a cell, as summaries of its cells: `size(S)` as its height, say."""

from collections.abc import Callable

from gent.analysis.model.regions import (
    HEIGHT,
    ONE,
    ZERO,
    Irregular,
    Region,
    minus,
    plus,
    tidied,
    times,
)
from gent.analysis.model.schemes import Branch, Scheme, Shape
from gent.language.spec.model import INT, OPPOSITES, App, Const, Operation, Prim, Spec, Term, Var
from gent.language.spec.rules import Rule
from gent.language.spec.terms import domain_at, rewrite, substitute, subterms

_BOTTOM, _ABOVE = Region(highs=((HEIGHT, ZERO),)), Region(lows=((HEIGHT, ONE),))


class Summaries:
    def __init__(
        self, spec: Spec, shape: Shape, rules_of: Callable[[Operation], list[Rule]]
    ) -> None:
        self.spec, self.shape, self.rules_of = spec, shape, rules_of
        self.regions = shape.regions
        self._known: dict[App, Term | None] = {}
        self._unfolding: set[Operation] = set()

    def of(self, term: Term) -> Term:
        """The term with a summary in place of each call that has one."""
        return rewrite(term, lambda each: self._of_call(each) if isinstance(each, App) else None)

    def scheme(self, call: App) -> Scheme:
        body = self.shape.body(call, self.rules_of(call.operation))
        if isinstance(body, Prim) and body.symbol in ("and", "or") and self._at_base(call):
            # The call always has a value, so `has(S, F) or E = F` may be read from the right.
            operands = sorted(body.operands, key=lambda each: each == call)
            body = body._replace(operands=tuple(operands))
        return self.shape.scheme(call, body, self.of)

    def outside(self, call: App) -> list[Region]:
        """Where the call is outside its operation's domain."""
        if (domain := self.spec.domains.get(call.operation)) is None:
            return []
        parts = self.regions.split(Region(), self.of(domain_at(domain, call.operands)))
        return [region for region, inside in parts if not inside]

    def amounts(self, scheme: Scheme) -> list[Branch] | None:
        """What each kind of cell adds to the inner call's result, if that is all that they do."""
        found = [
            Branch(region, tidied(minus(value, scheme.inner))) for region, value in scheme.passes
        ]
        if all(self.regions.is_plain(each.value) for each in found):
            return found
        return None

    def by_comparison(self, cases: list[Branch]) -> tuple[int, str, Term, Term, Term] | None:
        """Two cases that one comparison of a field tells apart: that, and their two values."""
        if len(cases) != 2 or any(each.region != Region(tests=each.region.tests) for each in cases):
            return None
        for one, other in (cases, cases[::-1]):
            found = self.regions.comparison(one.region.tests)
            if found and found[1] != "!=" and self.regions.is_fixed(found[2]):
                denied = (found[0], OPPOSITES[found[1]], found[2])
                if self.regions.comparison(other.region.tests) == denied:
                    return *found, one.value, other.value
        return None

    def _of_call(self, call: App) -> Term:
        call = App(call.operation, tuple(map(self.of, call.operands)))
        operation, rules = call.operation, self.rules_of(call.operation)
        if operation.constructor or operation.result in self.regions.states or not rules:
            return call
        if all(isinstance(each, Var) for each in rules[0].call.operands):
            if rules[0].conditions or operation in (*self.spec.domains, *self._unfolding):
                return call
            self._unfolding.add(operation)
            names = dict(zip(rules[0].call.operands, call.operands, strict=True))
            unfolded = self.of(substitute(rules[0].value, names))
            self._unfolding.remove(operation)
            return unfolded
        if self.shape.below not in call.operands:
            return call
        general = self.shape.call(operation, call.operands.index(self.shape.below))
        if general not in self._known:
            self._known[general] = None
            self._known[general] = self._attempt(self._summary, general) or self._extreme(general)
        if summary := self._known[general]:
            return substitute(summary, dict(zip(general.operands, call.operands, strict=True)))
        if operation in self._unfolding:
            return call
        self._unfolding.add(operation)
        previous = self._attempt(self._previous, call)
        self._unfolding.remove(operation)
        return previous or call

    def _attempt(self, read: Callable[[App], Term | None], call: App) -> Term | None:
        try:
            return read(call)
        except Irregular:
            return None

    def _at_base(self, call: App) -> Term | None:
        """The value on any creator, if the operation is total and its rules give that outright."""
        at, values = call.operands.index(self.shape.below), set()
        for creator in self.shape.creators:
            for rule in self.rules_of(call.operation):
                state = rule.call.operands[at]
                if not isinstance(state, App) or state.operation is creator:
                    break
            else:
                return None
            patterns = {each for each in subterms(rule.call) if not isinstance(each, Var)}
            general = patterns <= {rule.call, state} and not rule.conditions
            if not general or not self.regions.is_plain(rule.value):
                return None
            values.add(rule.value)
        if call.operation in self.spec.domains or not values:
            return None
        if len(values) == 1 and isinstance(value := values.pop(), Const):
            return value
        return substitute(call, {self.shape.below: self.shape.base})

    def _summary(self, call: App) -> Term | None:
        """A size, a count, a value that only the creator has, or whether there is some cell."""
        if (base := self._at_base(call)) is None:
            return None
        scheme = self.scheme(call)
        if scheme.inner != call:
            return None
        cases = scheme.stops + scheme.passes
        if [each.value for each in cases] == [call]:
            return base
        if len(cases) == 1 and isinstance(cases[0].value, Const):
            return Prim("when", (Prim(">", (HEIGHT, ZERO)), cases[0].value, base), call.sort)
        if len(cases) == 1 and isinstance(step := tidied(minus(cases[0].value, call)), Const):
            return plus(base, times(step.value, HEIGHT))
        match self.by_comparison(cases):
            case (column, "=", sought, value, otherwise) if otherwise == call:
                count = Prim("<count>", (self.shape.fields[column], sought), INT)
                if isinstance(value, Const):
                    return Prim("when", (Prim(">", (count, ZERO)), value, base), call.sort)
                if tidied(minus(value, call)) == ONE:
                    return plus(base, count)
        return None

    def _extreme(self, call: App) -> Term | None:
        """The least or the greatest value of a column. Supposes so, and sees if the rules agree."""
        for field in self.shape.fields:
            for kind, symbols in (("least", ("<", "<=")), ("greatest", (">", ">="))):
                best, known = Prim(f"<{kind}>", (field,), field.sort), self._known
                self._known = known | {call: best}
                try:
                    scheme, outside = self.scheme(call), self.outside(call)
                except Irregular:
                    continue
                finally:
                    self._known = known
                for symbol in symbols:
                    wins, loses = (
                        _ABOVE._replace(tests=(Prim(each, (field, best)),))
                        for each in (symbol, OPPOSITES[symbol])
                    )
                    cases = {Branch(_BOTTOM, field), Branch(wins, field), Branch(loses, call)}
                    if {*scheme.stops, *scheme.passes} == cases and set(outside) <= {_BOTTOM}:
                        return best
        return None

    def _previous(self, call: App) -> Term | None:
        """A field of the cell just below, if that is what the call gives wherever there is one."""
        shape = self.shape
        general = shape.call(call.operation, call.operands.index(shape.below))
        others = [each for each in call.operands if each != shape.below]
        if not all(self.regions.is_fixed(substitute(each, {HEIGHT: ZERO})) for each in others):
            return None
        if not set(self.outside(call)) <= {_BOTTOM}:
            return None
        # From here on, the cell at hand is the one below, and HEIGHT is one less.
        lower = [substitute(each, {HEIGHT: plus(HEIGHT, ONE)}) for each in call.operands]
        body = shape.body(general, self.rules_of(call.operation))
        value = substitute(body, dict(zip(general.operands, lower, strict=True)))
        while isinstance(value, Prim) and value.symbol == "when":
            test, then, otherwise = value.operands
            truths = {truth for _, truth in self.regions.split(Region(), self.of(test))}
            if len(truths) > 1:
                return None
            value = then if truths.pop() else otherwise
        return Prim("<previous>", (value,), value.sort) if value in shape.fields else None
