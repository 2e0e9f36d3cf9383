"""Schemes as Python: functions that give an operation's value on a long state without recursion.

A shortcut finds the outermost cell at which the rules stop, takes the value there, and does at
once what the cells above would do to it. It gives what the rules give, or else None.
"""

from collections.abc import Iterator
from textwrap import indent

from gent.analysis.model.expressions import Expressions
from gent.analysis.model.regions import (
    HEIGHT,
    ONE,
    Irregular,
    Region,
    is_summary,
    minus,
    plus,
    tidied,
)
from gent.analysis.model.schemes import NO_RULE, TOP, Branch, Scheme, Shape
from gent.analysis.model.summaries import Summaries
from gent.language.spec.model import INT, OPPOSITES, App, Const, Operation, Prim, Term, Var
from gent.language.spec.terms import conjunction, conjuncts, domain_at, variables


def shortcuts(python: Expressions) -> tuple[list[str], dict[Operation, str]]:
    """The functions, and for each operation the option that declares its shortcut or its spine."""
    functions, options = [], {}
    for spine in _spines(python):
        for operation in python.spec.operations:
            name = f"long_{python.functions[operation]}"
            if operation not in options and (found := spine.function(operation, name)):
                at, text = found
                functions.append(text)
                options[operation] = f"shortcut=({at}, {name})"
                options[spine.shape.constructor] = f"spine=lambda cells: {spine.in_domain}"
    return functions, options


def _spines(python: Expressions) -> Iterator["Shortcuts"]:
    """One for each sort whose states are a creator under calls of a single constructor."""
    for sort in python.states:
        constructors = python.spec.constructors(sort)
        creators = [each for each in constructors if sort not in each.arguments]
        growers = [each for each in constructors if sort in each.arguments]
        is_algebraic = sort not in python.spec.machines
        if is_algebraic and len(growers) == 1 and not python.rules.of(growers[0]):
            states = [each for each in growers[0].arguments if each in python.states]
            if len(states) == 1 < len(growers[0].arguments):
                yield Shortcuts(python, Shape(growers[0], creators, python.states))


class Shortcuts:
    def __init__(self, python: Expressions, shape: Shape) -> None:
        self.python, self.shape, self.regions = python, shape, shape.regions
        self.summaries = Summaries(python.spec, shape, python.rules_of)
        self.scope: dict[Term, str] = {TOP: "cells.top", shape.base: "cells.base", HEIGHT: "stop"}
        self.scope |= {each: f"field_{at}" for at, each in enumerate(shape.fields)}
        self.scope[shape.below] = "below"
        try:
            self.in_domain = " and ".join(self._domain_checks()) or "True"
        except Irregular:
            self.in_domain = "False"

    def function(self, operation: Operation, name: str) -> tuple[int, str] | None:
        """The position of the state that the operation goes down, and its shortcut."""
        for at, sort in enumerate(operation.arguments):
            if sort == self.shape.sort and not operation.constructor:
                call = self.shape.call(operation, at)
                parameters = [f"argument_{n}" for n in range(len(call.operands))]
                parameters[at] = "state"
                self.scope |= dict(zip(call.operands, parameters, strict=True))
                self.scope[self.shape.below] = "below"
                try:
                    body = "\n".join(self._statements(call))
                except Irregular:
                    continue
                return at, f"def {name}({', '.join(parameters)}):\n{indent(body, '    ')}"
        return None

    def _text(self, term: Term) -> str:
        return self.python.expression(term, self.scope)

    def _statements(self, call: App) -> Iterator[str]:
        self.summaries.of(call)  # A rule may compare with the operation's own inner call.
        scheme = self.summaries.scheme(call)
        if not scheme.passes:
            raise Irregular
        yield "cells = state.cells"
        stops: dict[Term, list[str]] = {}
        for region, value in scheme.stops:
            stops.setdefault(value, []).append(self._last(region))
        places = [_extreme("max", each) for each in stops.values()]
        if len(places) > 1:
            yield f"stops = {', '.join(places)}"
        yield f"stop = {'max(stops)' if len(places) > 1 else _extreme('max', places or ['-1'])}"
        if outside := [self._last(each) for each in self.summaries.outside(scheme.inner)]:
            yield f"if {_extreme('max', outside)} > stop:\n    return None"
        branches = [("stop < 0", f"found = {self._text(scheme.on_base)}")]
        branches += [(f"stop == stops[{n}]", self._stop(value)) for n, value in enumerate(stops)]
        if len(branches) == 1:
            yield branches[0][1]
        else:
            heads = [
                f"if {branches[0][0]}",
                *(f"elif {test}" for test, _ in branches[1:-1]),
                "else",
            ]
            for head, (_, statements) in zip(heads, branches, strict=True):
                yield f"{head}:\n{indent(statements, '    ')}"
        yield f"return {self._result(scheme)}"

    def _stop(self, value: Term) -> str:
        if value == NO_RULE:
            return "return None"
        used, lines = variables(value), []
        if set(used) & set(self.shape.fields):
            lines.append(f"[{self._fields()}] = cells.fields(stop)")
        if self.shape.below in used:
            lines.append("below = cells.below(stop)")
        return "\n".join([*lines, f"found = {self._text(value)}"])

    def _fields(self) -> str:
        return ", ".join(map(self._text, self.shape.fields))

    def _result(self, scheme: Scheme) -> str:
        """What the cells above the stop make of the value that was found there."""
        inner, shape = scheme.inner, self.shape
        operands = shape.whole.operands
        kept = App(shape.constructor, (*operands[: shape.at], inner, *operands[shape.at + 1 :]))
        values = {each.value for each in scheme.passes}
        if values == {inner}:
            return "found"
        if inner.sort == INT and (amounts := self.summaries.amounts(scheme)):
            return f"found + {self._total(amounts, has_stops=bool(scheme.stops))}"
        if self.in_domain == "False":
            raise Irregular
        if values == {kept}:
            return "cells.rebuild(stop, found)"
        match self.summaries.by_comparison(scheme.passes):
            case (column, "=", sought, value, otherwise) if (value, otherwise) == (inner, kept):
                return f"cells.rebuild(stop, found, without=({column}, {self._text(sought)}))"
        raise Irregular

    def _total(self, amounts: list[Branch], has_stops: bool) -> str:
        passed, last = minus(TOP, HEIGHT), amounts[-1].value
        if all(each.value == last for each in amounts) and isinstance(last, Const):
            return f"({self._text(tidied(Prim('*', (last, passed), INT)))})"
        match self.summaries.by_comparison(amounts):
            case (column, symbol, other, Const(then), Const(otherwise)):
                count = Var("<matches>", INT)
                self.scope[count] = f"cells.count_equal({column}, {self._text(other)}, stop)"
                if symbol != "=":
                    self.scope[count] = (
                        f"cells.count_compared({column}, {symbol!r}, {self._text(other)})"
                    )
                if symbol == "=" or not has_stops:
                    matched = Prim("*", (Const(then - otherwise, INT), count), INT)
                    rest = Prim("*", (Const(otherwise, INT), passed), INT)
                    return f"({self._text(tidied(plus(matched, rest)))})"
        amount = last
        for region, value in reversed(amounts[:-1]):
            if value != amount:
                test = conjunction(*region.facts, *region.tests)
                if region.lows or region.highs or not self.regions.is_plain(test):
                    raise Irregular
                amount = Prim("when", (test, value, amount), INT)
        return f"cells.total(lambda {self._fields()}: {self._text(amount)}, stop)"

    def _last(self, region: Region) -> str:
        """The index of the outermost cell in the region, or -1."""
        lows = [self._height(*each) for each in region.lows]
        highs = [
            self._text(limit)
            if subject == HEIGHT
            else f"{self._height(subject, plus(limit, ONE))} - 1"
            for subject, limit in region.highs
        ]
        bounds = [f"low={_extreme('max', lows)}"] if lows else []
        bounds += [f"high={_extreme('min', highs)}"] if highs else []
        test = conjunction(*region.tests)
        match self.regions.comparison(region.tests):
            case (column, "=", other) if self.regions.is_fixed(other):
                method, arguments = "last_equal", [str(column), self._text(other)]
            case (column, symbol, other) if symbol != "!=" and self.regions.is_fixed(other):
                method, arguments = "last_compared", [str(column), repr(symbol), self._text(other)]
            case (column, symbol, other) if _is_record(symbol, other) and not highs:
                method, arguments = "last_record", [str(column), repr(symbol)]
            case _ if not region.tests:
                method, arguments = "last", []
            case _ if self.regions.is_plain(test):
                method, arguments = "last_where", [f"lambda {self._fields()}: {self._text(test)}"]
            case _:
                raise Irregular
        found = f"cells.{method}({', '.join(arguments + bounds)})"
        if region.facts:
            return f"({found} if ({self._text(conjunction(*region.facts))}) else -1)"
        return found

    def _height(self, subject: Term, low: Term) -> str:
        """The height from which on the subject is at least `low`."""
        if not isinstance(subject, Prim):
            return self._text(low)
        field, sought = subject.operands
        if not self.regions.is_fixed(sought):
            raise Irregular
        column = self.shape.fields.index(field)
        return f"cells.height_with({column}, {self._text(sought)}, {self._text(tidied(low))})"

    def _domain_checks(self) -> Iterator[str]:
        """Conditions on some cells that put every one of them inside the constructor's domain."""
        if (domain := self.python.spec.domains.get(self.shape.constructor)) is None:
            return
        for condition in conjuncts(domain_at(domain, self.shape.whole.operands)):
            for region, inside in self.regions.split(Region(), self.summaries.of(condition)):
                if not inside:
                    yield self._rules_out(region)

    def _rules_out(self, region: Region) -> str:
        for column, field in enumerate(self.shape.fields):
            if (Prim("<count>", (field, field), INT), ONE) in region.lows:
                return f"cells.is_distinct({column})"
        match self.regions.comparison(region.tests):
            case (column, "<" | "<=" | ">" | ">=" as symbol, other) if is_summary(
                other, "previous"
            ):
                return f"cells.is_sorted({column}, {OPPOSITES[symbol]!r})"
        return f"{self._last(region)} < 0"


def _is_record(symbol: str, other: Term) -> bool:
    """Whether the comparison holds of a field that beats, or ties with, all those below it."""
    if is_summary(other, "least"):
        return symbol in ("<", "<=")
    return is_summary(other, "greatest") and symbol in (">", ">=")


def _extreme(function: str, numbers: list[str]) -> str:
    return numbers[0] if len(numbers) == 1 else f"{function}({', '.join(numbers)})"
