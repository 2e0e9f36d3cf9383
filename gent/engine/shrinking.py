"""Shrinking: making a failing program as short, and its values as simple, as will still fail."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, count, islice, product, repeat
from math import ceil, floor
from typing import Any

from .methods import Method
from .programs import Call, Look, Program, Step, compacted
from .sorts import Elements, Integers

Replay = Callable[[list[Step]], list[Step] | None]  # The steps up to a failure, if there is one.
_LONG_RUN = 100


def shrink(
    program: Program, replay: Replay, budget: int, growers: Sequence[Method] = ()
) -> list[Step]:
    """The budget counts the steps that are replayed. `growers` are the plainest changes."""
    shrinker = _Shrinker(list(program), replay, budget)
    before = None
    while before != shrinker.steps and shrinker.budget > 0:
        before = shrinker.steps
        shrinker.drop_reads()
        shrinker.even_out_values()
        shrinker.drop_methods()
        shrinker.drop_runs()
        shrinker.merge_objects()
        shrinker.merge_waits()
        shrinker.simplify_values()
        if before == shrinker.steps:
            shrinker.drop_pairs()
            shrinker.lower_together()
            shrinker.use_plainer_changes(growers)
    shrinker.number_in_order()
    return shrinker.steps


class _Shrinker:
    def __init__(self, steps: list[Step], replay: Replay, budget: int) -> None:
        self.steps, self.replay, self.budget = steps, replay, budget

    def consider(self, steps: list[Step], look: bool = False) -> bool:
        """With `look`, a failure that other reads of the last object show will do as well."""
        if self.budget <= 0 or not steps:
            return False
        self.budget -= len(steps)
        failing = self.replay(steps)
        if failing is None and look and len(steps) < 40 and steps[-1].uses:
            self.budget -= 20
            failing = self.replay([*steps, Look(steps[-1].uses[0])])
            if failing is not None and len(failing) >= len(self.steps):
                failing = None
        if failing is None or len(failing) > len(self.steps):
            return False
        self.steps = failing
        return True

    def drop_reads(self) -> None:
        *rest, last = self.steps
        changes = [each for each in rest if not _only_reads(each)]
        if len(changes) < len(rest):
            self.consider([*changes, last])

    def even_out_values(self) -> None:
        """A call that is made very often reads best as a loop, on one value or on a count."""
        uses = Counter(each.method for each in self.steps[:-1] if isinstance(each, Call))
        for method in (each for each, times in uses.most_common(2) if times > _LONG_RUN):
            for at, sort in method.values:
                series: list[Iterator[Any]] = [repeat(each) for each in sort.small(1)[:1]]
                if isinstance(sort, Elements | Integers) and not sort.count:
                    series.append(count())
                for values in series:
                    *rest, last = self.steps
                    steps = [_given(each, method, at, values) for each in rest]
                    if steps == rest or self.consider([*steps, last]):
                        break

    def drop_methods(self) -> None:
        """In a long history, most kinds of call have no part in the failure."""
        if len(self.steps) < 30:
            return
        *rest, last = compacted(self.steps)
        uses = Counter(each.method for each in rest if isinstance(each, Call) and each.uses)
        rare = {method for method, times in uses.items() if times < len(rest) / 10}
        for methods in [rare, *({each} for each, _ in uses.most_common(12))]:
            *rest, last = compacted(self.steps)
            kept = [each for each in rest if getattr(each, "method", None) not in methods]
            if (
                len(kept) < len(rest)
                and self.consider([*kept, last], look=True)
                and methods is rare
            ):
                return

    def drop_runs(self) -> None:
        width = len(self.steps) // 2
        while width:
            end = len(self.steps) - 1
            while end > 0 and self.budget > 0:
                start = max(0, end - width)
                self.consider(self.steps[:start] + self.steps[end:], look=width < 3)
                end = min(start, len(self.steps) - 1)
            # In a long history that needs its length, fine cuts would use up the budget.
            width = 0 if len(self.steps) > 40 * width + 100 else width // 2

    def drop_pairs(self) -> None:
        """Two calls far apart may only matter to each other."""
        steps = self.steps
        places = list(range(len(steps) - 1))
        if len(steps) > 30:  # Of many like calls in a row, those at the ends stand for the rest.
            methods = [getattr(each, "method", None) for each in steps]
            places = [at for at in places[1:] if len(set(methods[at - 1 : at + 2])) > 1][:30]
        for i, j in combinations(places, 2):
            if self.consider(steps[:i] + steps[i + 1 : j] + steps[j + 1 :]):
                return

    def lower_together(self) -> None:
        """Two numbers may matter only for the gap between them."""
        numbers = [pair for pair in dict.fromkeys(_values(self.steps)) if type(pair[1]) is int]
        large = [(sort, value) for sort, value in numbers if value > 2][:6]
        for (sort, one), (other_sort, other) in combinations(large, 2):
            low = min(one, other)
            for gap in (low - 1, low - 2, low // 2, 1) if sort is other_sort else ():
                if self._replace(sort, {one: one - gap, other: other - gap}):
                    return

    def use_plainer_changes(self, growers: Sequence[Method]) -> None:
        """A change that only serves to put a value in would be blamed for the failure."""
        steps = self.steps
        for at, step in enumerate(steps[:-1] if len(steps) < 30 else ()):
            for call in _in_place_of(step, growers):
                if self.consider([*steps[:at], call, *steps[at + 1 :]]):
                    return

    def number_in_order(self) -> None:
        """Elements that differ only in being unequal are numbered as they appear."""
        pairs = list(dict.fromkeys(_values(self.steps)))
        for sort in dict.fromkeys(sort for sort, _ in pairs if sort.symmetric):
            values = [value for each, value in pairs if each is sort]
            self._replace(sort, dict(zip(values, sorted(values), strict=True)))

    def merge_objects(self) -> None:
        """Leave out a call that makes one object from another, and go on with the other."""
        at = 0
        while at < len(self.steps) - 1 and len(self.steps) < 200:
            step = self.steps[at]
            at += 1
            if isinstance(step, Call) and step.target is not None:
                for number in step.uses:
                    rest = [each.renumbered({step.target: number}) for each in self.steps[at:]]
                    fits = step.method.sorts[step.args.index(number)] is step.method.result
                    if (
                        number != step.target
                        and fits
                        and self.consider(self.steps[: at - 1] + rest)
                    ):
                        at -= 1
                        break

    def merge_waits(self) -> None:
        """Move time from a wait to the next one: all of it, or what keeps it from being whole."""
        at = 0
        while at < len(self.steps) < 200:
            steps: list[Any] = self.steps
            waits = [n for n in range(at, len(steps)) if _is_wait(steps[n])]
            if len(waits) < 2:
                return
            first, second = waits[:2]
            seconds = steps[first].args[1]
            total = seconds + steps[second].args[1]
            options = [e for e in (0, floor(seconds), ceil(seconds)) if e != seconds and e <= total]
            if not any(self._share_waits(first, second, each, total) for each in options):
                at = second

    def _share_waits(self, first: int, second: int, seconds: int, total: Any) -> bool:
        steps: list[Any] = list(self.steps)
        for at, share in ((first, seconds), (second, total - seconds)):
            steps[at] = steps[at]._replace(args=(steps[at].args[0], share)) if share else None
        return self.consider([each for each in steps if each])

    def simplify_values(self) -> None:
        if len(self.steps) > 200:
            return
        for sort, value in dict.fromkeys(_values(self.steps)):
            # Equal values usually matter for being equal, so they shrink together first.
            while value is not None:
                options = (e for e in sort.shrink(value) if self._replace(sort, {value: e}))
                value = next(options, None)
        at = 0
        while at < len(self.steps):
            steps = self.steps
            if not any(
                self.consider([*steps[:at], each, *steps[at + 1 :]]) for each in steps[at].simpler()
            ):
                at += 1

    def _replace(self, sort: Any, values: dict[Any, Any]) -> bool:
        def replaced(step: Any) -> Any:
            if hasattr(step, "inner"):
                return step.with_inner(replaced)
            if not isinstance(step, Call):
                return step
            pairs = zip(step.method.sorts, step.args, strict=True)
            return step._replace(args=tuple(values.get(a, a) if s is sort else a for s, a in pairs))

        steps = [replaced(each) for each in self.steps]
        return steps != self.steps and self.consider(steps)


def _given(step: Step, method: Method, at: int, values: Iterator[Any]) -> Step:
    """If the step is a call of the method, it gets the next value at that place."""
    if not isinstance(step, Call) or step.method is not method:
        return step
    return step._replace(args=(*step.args[:at], next(values), *step.args[at + 1 :]))


def _in_place_of(step: Step, growers: Sequence[Method]) -> Iterator[Call]:
    """Calls of the growers with the values that a change has, at any depth."""
    if not isinstance(step, Call) or step.method.constructor or not step.method.gives_object:
        return
    held = list(zip(step.method.sorts, step.args, strict=True))
    for sort, value in held:
        held += sort.parts(value)
    for method in growers:
        if method.result is step.method.result:
            options = [[value for each, value in held if each is sort] for sort in method.sorts]
            yield from (Call(method, args, step.target) for args in islice(product(*options), 4))


def _is_wait(step: Step) -> bool:
    return isinstance(step, Call) and step.method.is_wait


def _only_reads(step: Step) -> bool:
    return isinstance(step, Look) or (isinstance(step, Call) and not step.method.gives_object)


def _values(steps: Program) -> Iterator[tuple[Any, Any]]:
    """A step that holds others has them as `inner`, and can map them `with_inner`."""
    for step in steps:
        yield from _values(getattr(step, "inner", ()))
        if isinstance(step, Call):
            pairs = zip(step.method.sorts, step.args, strict=True)
            yield from ((sort, arg) for sort, arg in pairs if not sort.is_object)
