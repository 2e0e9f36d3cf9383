"""Reading an operation's rules as one pass down the cells of a long state.

At each cell the rules either stop, with a value, or pass on to the state below and put something
round its result. All of this is read from the shape of the rules, and none from their names.
"""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from gent.analysis.model.regions import (
    HEIGHT,
    ZERO,
    Irregular,
    Region,
    Regions,
    as_choice,
    minus,
    plus,
    tidied,
    times,
)
from gent.language.spec.model import INT, App, Const, Operation, Prim, Sort, Term, Var
from gent.language.spec.rules import Rule
from gent.language.spec.terms import calls, conjunction, equal, substitute, subterms, variables

TOP = Var("<top>", INT)  # The index of the outermost cell.
NO_RULE = Var("<no rule>", INT)
_MOST_CASES = 40
Summariser = Callable[[Term], Term]


class Branch(NamedTuple):
    region: Region
    value: Term


class Scheme(NamedTuple):
    stops: list[Branch]
    passes: list[Branch]  # Their values hold `inner`, the call on the state below.
    inner: App
    on_base: App  # The call that is left where no cell stops.


class Shape:
    """The variables in which rules on one spine are written here."""

    def __init__(self, constructor: Operation, creators: list[Operation], states: list[Sort]):
        self.constructor, self.creators, self.sort = constructor, creators, constructor.result
        self.below, self.base = Var("<below>", self.sort), Var("<base>", self.sort)
        sorts = [sort for sort in constructor.arguments if sort != self.sort]
        self.fields = tuple(Var(f"<field {at}>", sort) for at, sort in enumerate(sorts))
        self.at = constructor.arguments.index(self.sort)
        self.whole = App(
            constructor, (*self.fields[: self.at], self.below, *self.fields[self.at :])
        )
        self.regions = Regions(self.fields, self.base, states)

    def call(self, operation: Operation, at: int) -> App:
        """The operation on the state below, with a variable for each other argument."""
        operands = [Var(f"<argument {n}>", sort) for n, sort in enumerate(operation.arguments)]
        return App(operation, (*operands[:at], self.below, *operands[at + 1 :]))

    def body(self, call: App, rules: list[Rule]) -> Term:
        """The rules as one term: the call's value with one more cell on its state."""
        body: Term = NO_RULE
        for rule in reversed(rules):
            if read := self._read(call, rule):
                conditions, value = read
                choice = Prim("when", (conjunction(*conditions), value, body), call.sort)
                body = choice if conditions else value
        return body

    def _read(self, call: App, rule: Rule) -> tuple[list[Term], Term] | None:
        """A rule's conditions and value, or None if it is about a creator."""
        state = rule.call.operands[call.operands.index(self.below)]
        if not isinstance(state, App):
            return [], NO_RULE
        if state.operation in self.creators:
            return None
        if state.operation is not self.constructor:
            raise Irregular
        names: dict[Term, Term] = {}
        conditions: list[Term] = []
        patterns = (*rule.call.operands, *state.operands)
        for pattern, variable in zip(patterns, call.operands + self.whole.operands, strict=True):
            if pattern == state:
                continue
            if isinstance(pattern, Var):
                names[pattern] = variable
            elif variable == self.below:
                names[pattern] = variable
                conditions.append(self._inner_pattern(pattern))
            elif variables(pattern):
                raise Irregular
            else:
                conditions.append(equal(variable, pattern))
        value, *own = (substitute(each, names) for each in (rule.value, *rule.conditions))
        if set(variables(value, *own)) & set(variables(rule.call)):
            raise Irregular  # It reads a second cell.
        return conditions + own, value

    def _inner_pattern(self, pattern: Term) -> Term:
        """What `f(push(make(), E))` or `f(push(push(S, E), F))` asks of the state below."""
        if isinstance(pattern, App) and all(isinstance(each, Var) for each in pattern.operands):
            if [pattern.operation] == self.creators:
                return equal(HEIGHT, ZERO)
            if pattern.operation is self.constructor:
                return Prim(">", (HEIGHT, ZERO))
        raise Irregular

    def scheme(self, call: App, body: Term, summarised: Summariser) -> Scheme:
        """`summarised` puts a condition in terms of summaries of the state below."""
        at = call.operands.index(self.below)
        inner, *others = [
            each
            for each in calls(body)
            if each.operation is call.operation and each.operands[at] == self.below
        ] or [call]
        if others:
            raise Irregular
        # An argument may count the cells that were passed, as in `get(S, I - 1)`.
        shifted: dict[Term, Term] = {}
        for given, passed in zip(call.operands, inner.operands, strict=True):
            if given != passed:
                shift = tidied(minus(passed, given))
                if given.sort != INT or not isinstance(shift, Const):
                    raise Irregular
                shifted[given] = plus(given, times(shift.value, minus(TOP, HEIGHT)))
        on_base = substitute(substitute(call, shifted), {HEIGHT: Const(-1, INT)})
        body, here = substitute(body, shifted), substitute(inner, shifted)
        on_base = substitute(on_base, {self.below: self.base})
        assert isinstance(here, App) and isinstance(on_base, App)
        cases = list(islice(self._cases(Region(), body, here, summarised), _MOST_CASES))
        if len(cases) == _MOST_CASES:
            raise Irregular
        passes = [each for each in cases if here in subterms(each.value)]
        return Scheme([each for each in cases if each not in passes], passes, here, on_base)

    def _cases(
        self, region: Region, term: Term, inner: App, summarised: Summariser
    ) -> Iterator[Branch]:
        is_value = not {inner, NO_RULE} & set(subterms(term))
        choice = None if is_value else _first_choice(term)
        if choice is None:
            yield Branch(region, term)
            return
        test, then, otherwise = choice
        for part, truth in self.regions.split(region, summarised(test)):
            yield from self._cases(part, then if truth else otherwise, inner, summarised)


def _first_choice(term: Term) -> tuple[Term, Term, Term] | None:
    """The term as a test and two branches, if what it does with the inner call depends on one."""
    match term:
        case Prim("when" | "and" | "or" | "if"):
            return as_choice(term)
        case Prim("min" | "max" as symbol, (one, other)):
            return Prim("<=" if symbol == "min" else ">=", (one, other)), one, other
        case Prim("+" | "-", operands):
            for each in operands:
                if isinstance(each, Prim) and each.symbol == "when":
                    test, then, otherwise = each.operands
                    return test, substitute(term, {each: then}), substitute(term, {each: otherwise})
    return None
