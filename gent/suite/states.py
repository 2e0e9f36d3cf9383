"""The states that tests start from: for each a name, a function that builds it, and its rows."""

import ast
import zlib
from collections.abc import Iterator, Sequence
from textwrap import indent
from typing import Any

from gent.analysis.model.evaluator import State
from gent.common.names import snake_case
from gent.engine.printing import filled, python, quoted
from gent.engine.programs import Call
from gent.engine.rendering import Renderer, repetition
from gent.engine.sorts import Elements, Integers, Members
from gent.language.spec.model import Sort
from gent.suite.context import Context
from gent.suite.routes import Route, Router
from gent.suite.sorts import literal
from gent.suite.steps import Through

_LONGEST_NAME = 36


class States:
    def __init__(self, context: Context) -> None:
        self.context, self.router = context, Router(context)
        self.routes: dict[str, Route] = {}
        self._names: dict[Route, str] = {}

    def name(self, state: State) -> str | None:
        """None if no bound calls build it."""
        route = self.router.route(state)
        if route is not None and route not in self._names:
            name = self._names[route] = self.context.names.uncollected(*self._wishes(state, route))
            self.routes[name] = route
        return None if route is None else self._names[route]

    def functions(self, used: set[str]) -> Iterator[str]:
        for name, route in self._in_order(used):
            renderer = Renderer(self.context.system, self.context.names.taken)
            if self.context.is_inline:
                body = renderer.render(route)
            else:
                body = renderer.render(route, Through)
            last: Any = body[-1]
            if isinstance(last, ast.Assign) and python(last.targets[0]) == renderer.names[0]:
                body[-1] = ast.Return(last.value)
            else:
                body.append(ast.Return(ast.Name(renderer.names[0])))
            yield f"def {name}():\n{indent(python(*body), '    ')}"

    def definitions(self, used: set[str]) -> Iterator[str]:
        for name, route in self._in_order(used):
            yield filled("suite.state(", [quoted(name), *rows(self.context, route)], ")", 4)

    def _in_order(self, used: set[str]) -> list[tuple[str, Route]]:
        pairs = [pair for pair in self.routes.items() if pair[0] in used]
        return sorted(pairs, key=lambda pair: (len(pair[1]), pair[0]))

    def _wishes(self, state: State, route: Route) -> list[str]:
        """It is named for what it holds where one constructor fills it, and else for its calls."""
        context = self.context
        sort = context.evaluator.unpack(state)[0].result
        kind = noun(sort)
        own = context.spec.constructors(sort)
        growers = [each for each in own if each.changed is not None]
        first, *rest = route
        start = _words(first)
        if len(own) - len(growers) > 1:
            start.insert(0, snake_case(first.method.operation))
        holds = len(growers) == 1 and len(growers[0].arguments) > 1
        words = [kind, *start] if start else []
        if not rest:
            words = ["empty" if holds else "new", kind, *start]
        elif holds and all(len(each.uses) == 1 and each.method is rest[0].method for each in rest):
            words += ["holding", *("".join(_words(each)) for each in rest)]
        else:
            words.append("after")
            words += [word for e in rest for word in (snake_case(e.method.operation), *_words(e))]
        name = "_".join(words)
        # A checksum and not a count, so that one more state renames no other.
        mark = f"{zlib.crc32(' '.join(rows(context, route)).encode()) % 4096:03x}"
        if len(name) > _LONGEST_NAME or not name.isidentifier():
            last = snake_case(route[-1].method.operation)
            name = f"holding_{len(rest)}_items" if holds else f"after_{len(rest)}_calls_to_{last}"
            return [name, f"{name}_{mark}"]
        return [name, f"{kind}_{name}", f"{name}_{mark}"]


def noun(sort: Sort) -> str:
    """`stack` for `Stack[Element]`."""
    return snake_case(sort.name.partition("[")[0])


def _words(call: Call) -> list[str]:
    pairs = zip(call.method.sorts, call.args, strict=True)
    return [label(sort, value) for sort, value in pairs if not sort.is_object]


def label(sort: Any, value: Any) -> str:
    """A value as a part of a name."""
    if isinstance(sort, Elements):
        return f"{sort.label.lower()}{value}"
    text = value[0] if isinstance(sort, Members) else python(sort.to_ast(value))
    text = text.replace("-", "minus").replace(".", "_").encode("ascii", "backslashreplace").decode()
    if not any(each.isalnum() for each in text):
        return "empty"
    return snake_case(f"a_{text[:24]}").removeprefix("a_")


def rows(context: Context, calls: Sequence[Call]) -> Iterator[str]:
    """Calls as the model file has them. A long regular run is one comprehension."""
    at = 0
    while at < len(calls):
        length, period = repetition(calls, at)
        cycle = [_counting(calls[at + k : at + length : period]) for k in range(period)]
        if length > period and all(cycle):
            texts = [_row(context, calls[at + k], each) for k, each in enumerate(cycle)]
            yield f"*[row for n in range({length // period}) for row in [{', '.join(texts)}]]"
        else:
            yield from (_row(context, each, None) for each in calls[at : at + length])
        at += length


def _row(context: Context, call: Call, arguments: Sequence[str] | None) -> str:
    texts = arguments or list(map(literal, call.args))
    return f"({', '.join([str(call.target), quoted(context.row_name(call.method)), *texts])})"


def _counting(calls: Sequence[Call]) -> list[str] | None:
    """Each argument in terms of the lap `n`, if they all stay or go up in equal steps."""
    texts = []
    for at, sort in enumerate(calls[0].method.sorts):
        column = [each.args[at] for each in calls]
        if len(set(column)) == 1:
            texts.append(literal(column[0]))
            continue
        if not isinstance(sort, Integers | Elements):
            return None
        first, stride = column[0], column[1] - column[0]
        if column != list(range(first, first + stride * len(column), stride or 1)):
            return None
        texts.append(f"{first} + {stride} * n")
    return texts
