"""Many likely solutions from a few known ones. The precondition has the last word on each."""

from math import gcd
from random import Random

from gent.analysis.solver.points import Point

_FEW, _MOST_VALUES = 32, 5000


class Lattice:
    """Each variable keeps within its known values, and to the stride that they have in common."""

    def __init__(self, known: list[Point]) -> None:
        self._values: dict[str, list[int]] = {}  # The nearest to zero first.
        for name in dict.fromkeys(name for point in known for name in point):
            values = [point[name] for point in known if name in point]
            stride = gcd(*(value - values[0] for value in values)) or 1
            count = (max(values) - min(values)) // stride + 1
            stride *= 1 + count // _MOST_VALUES
            self._values[name] = sorted(range(min(values), max(values) + 1, stride), key=abs)

    def __bool__(self) -> bool:
        return bool(self._values)

    def pick(self, random: Random) -> Point:
        # Values that are close together meet more often.
        reach = random.choice([4, 12, None])
        return {name: random.choice(values[:reach]) for name, values in self._values.items()}

    def few_values(self) -> list[tuple[str, int]]:
        """Each value of each variable that has few, such as a month."""
        few = {name: values for name, values in self._values.items() if len(values) <= _FEW}
        return [(name, value) for name, values in few.items() for value in values]
