"""Python for values, steps and states, and the names that one suite gives to things."""

import ast
import textwrap
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby

from gent.analysis.analyse import Analysis
from gent.analysis.model.evaluator import Value
from gent.analysis.model.python import operation_name
from gent.binding.fragments import Fragment
from gent.binding.model import Bindings, Spelling
from gent.common.names import Names, snake_case
from gent.language.spec.model import INT, Axiom, Sort, calls
from gent.planners.steps import ITSELF, Route, Router, Step

_WIDTH = 80
_SHORTEST_RUN = 6


class Writer:
    def __init__(self, analysis: Analysis, bindings: Bindings, reserved: Names) -> None:
        self.analysis, self.bindings = analysis, bindings
        self.spec, self.evaluator = analysis.spec, analysis.evaluator
        self.router = Router(self.evaluator, bindings)
        self.translator = self.evaluator.translator
        self.names = Names([*reserved.taken, *bindings.names, *self.translator.names.taken])
        self.labels = {
            sort: self.names.fresh(snake_case(sort.name)[0].upper(), snake_case(sort.name).upper())
            for sort in self.spec.sorts_of_kind("parameter")
        }
        self.methods = {
            spelling: self.names.uncollected(*self._method_wishes(spelling, spellings))
            for spellings in bindings.spellings.values()
            for spelling in spellings
        }
        self.builders: dict[tuple[Step, ...], str] = {}
        self.laws: dict[Axiom, str] = {}
        self.notes: list[str] = []
        self._telling: dict[Sort, set[str]] = {}

    @cached_property
    def spellings(self) -> list[Spelling]:
        return list(self.methods)

    @cached_property
    def awaits(self) -> bool:
        bindings = self.bindings
        fragments = [code for spelling in self.spellings for code in spelling.fragments]
        fragments += [code for each in bindings.collaborators.values() for code in each.values()]
        return any(
            code.awaits for code in [*fragments, *(c for _, c in bindings.cleanups.values())]
        )

    @cached_property
    def inline(self) -> bool:
        """Whether a test can make its calls itself, with nothing to set up, await or clean up."""
        firsts = [spellings[0] for spellings in self.bindings.spellings.values()]
        if any(each.style == "gives" or self.spec.may_refuse(each.operation) for each in firsts):
            return False
        return not (self.awaits or self.bindings.collaborators or self.bindings.cleanups)

    def can_observe(self, sort: Sort) -> bool:
        bindings = self.bindings
        return sort in bindings.comparable or any(
            (at := bindings.position(each)) is not None
            and each.arguments[at] == sort
            and each.result != sort
            for each in bindings.spellings
        )

    def telling_operations(self, sort: Sort) -> set[str]:
        """The bound operations, but for those that `==` ignores and whatever depends on them."""
        if sort not in self._telling:
            rules, domains = self.evaluator.rules, self.spec.domains
            ignored = set(self.bindings.comparable[sort])
            needs = {
                each: {
                    call.operation
                    for call in calls(
                        *(
                            term
                            for rule in rules.of(each)
                            for term in (rule.value, *rule.conditions)
                        ),
                        *([domains[each].condition] if each in domains else []),
                    )
                    if not call.operation.constructor
                }
                for each in self.spec.operations
            }
            while more := {each for each in needs if needs[each] & ignored} - ignored:
                ignored |= more
            bound = self.bindings.spellings
            self._telling[sort] = {operation_name(each) for each in bound if each not in ignored}
        return self._telling[sort]

    def value(self, value: Value, sort: Sort) -> str:
        if sort in self.labels:
            return f"{self.labels[sort]}[{value}]"
        if sort in self.bindings.members:
            return self.bindings.members[sort][self.evaluator.unpack(value)[0]].text
        return repr(value)

    def label(self, value: Value, sort: Sort) -> str:
        """The value as a part of a name."""
        if isinstance(value, Route):
            return self.builder(value)
        return snake_case(self.evaluator.show(value, sort).replace("-", "minus")).removeprefix("x")

    def law(self, axiom: Axiom) -> str:
        if axiom not in self.laws:
            family = next(each for each in self.analysis.families if each.source is axiom)
            self.laws[axiom] = self.names.fresh(f"law_{family.name}")
        return self.laws[axiom]

    def builder(self, route: Route) -> str:
        """The name of a function that makes an object by the route."""
        if route.steps not in self.builders:
            self.builders[route.steps] = self.names.uncollected(*self._builder_wishes(route))
        return self.builders[route.steps]

    def builder_definitions(self) -> list[str]:
        return [
            f"def {name}():\n{textwrap.indent(self.call('return build', steps), '    ')}"
            for steps, name in sorted(self.builders.items(), key=lambda e: (len(e[0]), e[1]))
        ]

    def call(self, head: str, steps: Sequence[Step | str]) -> str:
        """A call with the steps as its arguments, packed into lines."""
        groups = list(self._groups(steps))
        items = _items(groups)
        if len(head) + sum(len(item) + 2 for item in items) <= _WIDTH:
            return f"{head}({', '.join(items)})"
        lines: list[str] = []
        waiting: list[str] = []
        for observed, inner in groups:
            if observed:
                waiting += inner
            elif sum(map(len, inner)) < _WIDTH // 2:
                waiting.append(_quietly(inner))
            else:
                lines += [*_packed(waiting, 1), "    *quietly(", *_packed(inner, 2), "    ),"]
                waiting = []
        return "\n".join([f"{head}(", *lines, *_packed(waiting, 1), ")  # fmt: skip"])

    def items(self, steps: Sequence[Step | str]) -> list[str]:
        """The steps as arguments, each of them whole."""
        return _items(self._groups(steps))

    def step(self, step: Step, counted: Sequence[int] = ()) -> str:
        """`counted` are the arguments that go up by one with `n`."""
        operation = step.spelling.operation
        texts = []
        for at, (sort, value) in enumerate(zip(operation.arguments, step.arguments, strict=True)):
            if at == self.bindings.position(operation):
                continue
            if isinstance(value, Route):
                texts.append(f"[{', '.join(self.items(value.steps))}]")
            elif at in counted:
                number = f"n + {value}".replace("+ -", "- ") if value else "n"
                texts.append(number if sort == INT else self.value(number, sort))
            else:
                texts.append(ITSELF if value is ITSELF else self.value(value, sort))
        return f"{self.methods[step.spelling]}({', '.join(texts)})"

    def _groups(self, steps: Sequence[Step | str]) -> Iterator[tuple[bool, list[str]]]:
        """Runs of steps that are observed, and of steps that are not."""
        for observed, group in groupby(steps, lambda step: getattr(step, "observed", True)):
            yield observed, list(self._runs(list(group)))

    def _runs(self, steps: list[Step | str]) -> Iterable[str]:
        """The steps, with a long regular run as one comprehension."""
        start = 0
        while start < len(steps):
            step, end = steps[start], start + 1
            counted = _counted(step, steps[end], 1) if end < len(steps) else None
            while end < len(steps) and counted is not None:
                if _counted(step, steps[end], end - start) != counted:
                    break
                end += 1
            if isinstance(step, str) or counted is None or end - start < _SHORTEST_RUN:
                yield step if isinstance(step, str) else self.step(step)
                end = start + 1
            elif counted:
                yield f"*[{self.step(step, counted)} for n in range({end - start})]"
            else:
                yield f"*[{self.step(step)}] * {end - start}"
            start = end

    def _method_wishes(self, spelling: Spelling, siblings: list[Spelling]) -> list[str]:
        name = snake_case(spelling.operation.key)
        if spelling is siblings[0]:
            return [name, f"{name}_of" if spelling.operation.changed is None else f"do_{name}"]
        words = [each for each in _words(spelling.code) if each not in _words(siblings[0].code)]
        words = words or _words(spelling.code) or ["hand"]
        return [f"{name}_by_{'_'.join(words[:length])}" for length in (1, 2, 3)]

    def _builder_wishes(self, route: Route) -> list[str]:
        def labels(step: Step) -> list[str]:
            pairs = zip(step.arguments, step.spelling.operation.arguments, strict=True)
            return [self.label(value, sort) for value, sort in pairs if value is not ITSELF]

        first, *rest = route.steps
        sort = self.evaluator.unpack(route.state)[0].result
        creators = [each for each in self.spec.constructors(sort) if each.changed is None]
        start = "new" if creators == [first.spelling.operation] else self.methods[first.spelling]
        kind = snake_case(sort.name.partition("[")[0])
        if not rest:
            return ["_".join([start if start == "new" else f"new_{start}", kind, *labels(first)])]
        growers = [each for each in self.spec.constructors(sort) if each.changed is not None]
        if len(growers) == 1 and all(
            step.spelling.operation in growers and labels(step) for step in rest
        ):
            words = ["holding", *("".join(labels(step)) for step in rest)]
        else:
            words = ["after", *("_".join([self.methods[s.spelling], *labels(s)]) for s in rest)]
        name = "_".join([start, *labels(first), *words][start == "new" and not labels(first) :])
        if len(name) > 28:
            name = f"after_{len(rest)}_calls"
        # A checksum and not a count, so that one more state renames no other.
        mark = zlib.crc32(" ".join(self.items(route.steps)).encode()) % 36**3
        marked = f"{name}_{mark:x}"
        return [marked] if name.endswith("_calls") else [name, f"{kind}_{name}", marked]


def _items(groups: Iterable[tuple[bool, list[str]]]) -> list[str]:
    return [item for seen, inner in groups for item in (inner if seen else [_quietly(inner)])]


def _quietly(items: list[str]) -> str:
    return f"*quietly({', '.join(items)})"


def _packed(items: list[str], depth: int) -> list[str]:
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + len(item) + 2 < _WIDTH:
            lines[-1] += f" {item},"
        else:
            lines.append(f"{'    ' * depth}{item},")
    return lines


def _counted(first: Step | str, later: Step | str, distance: int) -> list[int] | None:
    """The arguments that have gone up by the distance, if the others have stayed the same."""
    if isinstance(first, str) or isinstance(later, str) or first.spelling is not later.spelling:
        return None
    pairs = list(zip(first.arguments, later.arguments, strict=True))
    moved = [at for at, (one, other) in enumerate(pairs) if one != other]
    regular = all(
        type(pairs[at][0]) is int and pairs[at][1] == pairs[at][0] + distance for at in moved
    )
    return moved if regular else None


def _words(code: Fragment) -> list[str]:
    words = []
    for node in ast.walk(code.tree):
        if isinstance(node, ast.Attribute):
            words.append(node.attr)
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            words.append(node.func.id)
        elif isinstance(node, ast.operator | ast.cmpop | ast.unaryop | ast.Slice | ast.Subscript):
            words.append(type(node).__name__.removeprefix("Bit"))
        elif isinstance(node, ast.Delete | ast.AugAssign):
            words.append("del" if isinstance(node, ast.Delete) else "inplace")
        elif isinstance(node, ast.keyword) and node.arg:
            words.append(node.arg)
    return list(dict.fromkeys(snake_case(word) for word in words))
