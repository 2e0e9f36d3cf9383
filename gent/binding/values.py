"""The user's own values for sorts."""

from functools import partial
from itertools import islice, pairwise, product
from typing import Any

from gent import engine
from gent.analysis.model.algebra import Given, Table
from gent.binding.convention import by_convention
from gent.binding.fragments import Fragment
from gent.binding.imports import Imports, describe
from gent.binding.model import Bindings, Pool, Spelling
from gent.binding.sorts import converter, named_sort
from gent.common import resources
from gent.common.errors import GentError, Span, error
from gent.engine.sorts import NotOfSort
from gent.engine.sorts.opaque import Seen
from gent.language.spec.model import BOOL, INT, Operation, Sort, Spec
from gent.language.syntax import tree

_MOST_VALUES = 1000
_MOST_CELLS = 1600
_ORDERED_VALUES = Fragment("range(200)")  # For `also`, since mocks compare only with mocks.


class Values:
    def __init__(self, spec: Spec, imports: Imports, bindings: Bindings) -> None:
        self.spec, self.imports, self.bindings = spec, imports, bindings
        self.given: dict[Sort, list[Any]] = {}
        self._written: dict[Sort, dict[str, list[Fragment]]] = {}
        self._spans: dict[Sort, Span] = {}
        self._evaluated: dict[Fragment, list[Any]] = {}

    def add(self, line: tree.Directive, code: Fragment) -> None:
        assert line.sort
        sort, kind = named_sort(self.spec, line.sort), "also" if line.kind == "also" else "in"
        if line.kind == "from":
            code = Fragment(f"gent.drawn_from({code.text})")
        values = self._listed(code, line.code)
        if sort == INT and kind == "also" and all(type(each) is int for each in values):
            self.bindings.integers += values
            return
        written = self._written.setdefault(sort, {"in": [], "also": []})
        if kind == "in":
            written["in"].clear()
            if self._spans.get(sort, line.code).source is not line.code.source:
                written["also"].clear()  # Another file's extras may not suit this class.
        written[kind].append(code)
        self._spans[sort] = line.code

    def only(self, sort: Sort) -> list[Any]:
        """The values that stand in place of the sort's mocks."""
        lists = self._written.get(sort, {}).get("in", [])
        return [each for code in lists for each in self._listed(code, self._spans[sort])]

    def from_library(self) -> list[Sort]:
        """The sorts whose mocks have values beside them that the library chose, such as None."""
        return [
            sort
            for sort, pool in self.bindings.pools.items()
            if not pool.replaces_mocks and resources.in_library(self._spans[sort].source.path)
        ]

    def may_be_opaque(self, sort: Sort) -> bool:
        return sort not in self._written

    def settle(self, spellings: dict[Operation, list[Spelling]]) -> None:
        """Fix each sort's pool, and what the parameter's operations come to on it."""
        ordered = {each.arguments[0] for each in self.spec.operations if _is_order(each)}
        abstract = [each for each in self.spec.operations if each.of_parameter]
        for sort, written in self._written.items():
            if sort.kind != "parameter":
                continue
            if not written["in"] and sort not in ordered:
                if any(sort in each.arguments for each in abstract):
                    message = f"`{sort.name}` has operations, so give all its values with `in`"
                    raise error(message, self._spans[sort])
            self._settle_pool(sort, written["in"], written["also"], sort in ordered)
        tables = {}
        for operation in abstract:
            if any(sort in self.given for sort in (*operation.arguments, operation.result)):
                if (table := self._tabulate(operation, spellings.get(operation, []))) is not None:
                    tables[operation] = table
        sizes = {sort: len(values) for sort, values in self.given.items()}
        pools: dict[Sort, tuple[Any, ...]] = {}
        for sort, written in self._written.items():
            if sort.kind != "parameter":
                values = self._settle_built_in(sort, written["in"], written["also"])
                if written["in"]:
                    pools[sort] = values
        self.bindings.given = Given(sizes, tables, frozenset(ordered & self.given.keys()), pools)

    def _settle_built_in(
        self, sort: Sort, main: list[Fragment], extra: list[Fragment]
    ) -> tuple[Any, ...]:
        """Gives the values in the model's form."""
        if sort == INT and self.bindings.integers:
            extra = [*extra, Fragment(repr(self.bindings.integers))]
        code, values = self._joined(main + extra, self._spans[sort], is_ordered=False)
        self.bindings.pools[sort] = Pool(code, replaces_mocks=bool(main))
        reader, converted = converter(sort, self.given), []
        for each in values:
            try:
                converted.append(reader.from_python(each))
            except NotOfSort:
                message = f"{each!r} is not a value of sort `{sort.name}`"
                raise error(message, self._spans[sort]) from None
        return tuple(dict.fromkeys(converted))

    def _settle_pool(
        self, sort: Sort, main: list[Fragment], extra: list[Fragment], is_ordered: bool
    ) -> None:
        if is_ordered and not main:
            main = [_ORDERED_VALUES]
        span = self._spans[sort]
        code, values = self._joined(main + extra, span, is_ordered)
        seen = Seen()
        for each in values:
            known = len(seen.values)
            first = seen.values[number := seen.number(each)]
            if number < known and repr(first) == repr(each):
                raise error(f"the values must be distinct, but {first!r} is there twice", span)
        self.bindings.pools[sort] = Pool(code, bool(main), len(seen.values) < len(values))
        if main:
            self.given[sort] = seen.values

    def _joined(self, parts: list[Fragment], span: Span, is_ordered: bool) -> tuple[Fragment, Any]:
        code = parts[0]
        if len(parts) > 1:
            items = ", ".join(f"*{part.text}" for part in parts)
            code = Fragment(f"sorted({{{items}}})" if is_ordered else f"[{items}]")
        values = self._listed(code, span)
        if len(values) > _MOST_VALUES:
            code = Fragment(f"[each for each, _ in zip({code.text}, range({_MOST_VALUES}))]")
        return code, values[:_MOST_VALUES]

    def _listed(self, code: Fragment, span: Span) -> list[Any]:
        if code not in self._evaluated:
            listing = Fragment(f"(lambda gent, first: first({code.text}))")
            make = self.imports.evaluate(listing, span, "these values")
            try:
                self._evaluated[code] = make(engine, partial(_first_values, span))
            except GentError:
                raise
            except Exception as failure:
                raise error(f"cannot work out these values: {describe(failure)}", span) from None
        return self._evaluated[code]

    def _tabulate(self, operation: Operation, spellings: list[Spelling]) -> Table | None:
        """None for an order that the values' own positions give."""
        sort = next(s for s in (*operation.arguments, operation.result) if s in self.given)
        span, values = self._spans[sort], self.given[sort]
        guessed = by_convention(operation, type(values[0]), type(values[0]))
        spelling = next(iter(spellings), None) or next(guessed, None)
        if _is_order(operation) and (not spellings or len(values) ** 2 > _MOST_CELLS):
            for low, high in pairwise(values):
                if not _ascends(low, high):
                    raise error(f"the values must ascend, but {high!r} follows {low!r}", span)
            return None
        if spelling is None or not all(each in self.given for each in operation.arguments):
            line = f"{operation.name}({', '.join('abcdefgh'[: len(operation.arguments)])}) is ...;"
            message = f"gent cannot tell what `{operation.name}` is on these values"
            raise error(message, span, f"Give values for all its arguments, and add `{line}`")
        names = ", ".join([*(each.name for each in spelling.parameters), "Impl"])
        source = Fragment(f"lambda {names}: {spelling.code.text}")
        function = self.imports.evaluate(source, span, f"`{operation.name}`")
        keys = product(*(range(len(self.given[each])) for each in operation.arguments))
        table: Table = {}
        for key in islice(keys, _MOST_CELLS + 1):
            arguments = [self.given[s][at] for s, at in zip(operation.arguments, key, strict=True)]
            call = f"{operation.name}({', '.join(map(repr, arguments))})"
            try:
                result = function(*arguments, Impl=type(values[0]))
            except Exception as failure:
                if operation.partial:
                    table[key] = 0
                    continue
                raise error(f"`{call}` raises {describe(failure)}", span) from None
            if operation.result in (INT, BOOL):
                table[key] = int(result if operation.result == INT else bool(result))
            elif result in self.given.get(operation.result, ()):
                table[key] = self.given[operation.result].index(result)
            else:
                raise error(f"`{call}` is {result!r}, which is not among the values", span)
        if len(table) > _MOST_CELLS:
            raise error(f"`{operation.name}` has over {_MOST_CELLS} cases; give fewer values", span)
        return table


def _first_values(span: Span, values: Any) -> list[Any]:
    if isinstance(values, set | frozenset):
        raise error("a set has no fixed order", span, "Write a list.")
    if not (first := list(islice(values, _MOST_VALUES + 1))):
        raise error("there are no values here", span)
    return first


def _is_order(operation: Operation) -> bool:
    arguments = operation.arguments
    is_binary = len(arguments) == 2 and arguments[0] == arguments[1]
    return operation.of_parameter and is_binary and operation.result == BOOL


def _ascends(low: Any, high: Any) -> bool:
    try:
        return not high < low
    except TypeError:
        return True  # The class may order them in a way of its own.
