from collections.abc import Iterable, Sequence
from itertools import islice, product
from typing import Any

from gent.runtime.calls import Subject
from gent.runtime.run import Run


class Probes(dict[str, list[Any]]):
    """For each sort, the arguments worth trying on an object, the likeliest first."""

    def __init__(self, run: Run, subject: Subject, sweep: bool = False) -> None:
        self.run, self.state, self.sweep = run, subject.state, sweep
        self.size = run.model.size_of(subject.state)
        self[subject.sort] = [subject]
        self._parts: list[tuple[str, Any]] = []
        del run.recent[:-6]

    @property
    def parts(self) -> list[tuple[str, Any]]:
        """The state's arguments: the latest ones, and now and then the earlier ones too."""
        if self.state and not self._parts:
            most = 450 if self.sweep or self.run.turn % 8 == 0 else 45
            self._parts = list(islice(self.run.model.parts(self.state), most))
        return self._parts

    def __missing__(self, sort: str) -> list[Any]:
        run, suite, size = self.run, self.run.suite, self.size
        held = [each for name, each in run.recent[::-1] + self.parts if name == sort]
        if sort == "bool":
            held = [False, True]
        elif sort == "int":
            for edge in (size, 0, -size, *held[:4], *suite.integers):
                held += edge, edge - 1, edge + 1
            held += range(-size, size)
        elif sort in suite.members:
            held += suite.pools[sort]
        elif sort in suite.objects or sort in run.model.states:
            held = []
        else:
            absent = (0, 1, 2, max(held) + 1 if held else 1)
            count = suite.sizes.get(sort)
            held += absent if count is None else [rank for rank in absent if rank < count]
        self[sort] = [*dict.fromkeys(held)]
        return self[sort]

    def some(self, sorts: Sequence[str], most: int) -> Iterable[Sequence[Any]]:
        """All combinations, or else the likeliest and others that change from turn to turn."""
        pools, count, turn = [], 1, self.run.turn
        for sort in sorts:
            pools.append(self[sort])
            count *= len(pools[-1])
        if count <= most:
            return product(*pools)
        chosen = []
        for index in range(most):
            is_likeliest = index == 0 and (most > 1 or turn % 2)
            number = 0 if is_likeliest else (turn * most + index) * 7919
            args = []
            for at, pool in enumerate(pools):
                args.append(pool[number // (at or 1) % len(pool)])
            chosen.append(args)
        return chosen
