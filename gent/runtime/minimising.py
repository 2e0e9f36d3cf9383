from collections.abc import Callable
from typing import Any


def minimise(calls: list[Any], replay: Callable[[list[Any]], Any], budget: int) -> None:
    """Leave calls out, but never the last, for as long as a replay of the rest still fails.

    `replay` gives the calls up to the failure, or None. The budget counts the calls replayed.
    """

    def fails_without(*places: int) -> bool:
        nonlocal calls, budget
        budget -= len(calls) - len(places)
        left_out = set(places)
        failing = budget > 0 and replay([c for at, c in enumerate(calls) if at not in left_out])
        calls = failing or calls
        return bool(failing)

    width = len(calls) // 2
    while width and budget > 0:
        before, end = len(calls), len(calls) - 1
        while end > 0:
            fails_without(*range(max(0, end - width), end))
            end = min(end - width, len(calls) - 1)
        if width < 3 and len(calls) < 40:  # Two calls far apart may only matter to each other.
            any(fails_without(i, j) for i in range(len(calls) - 1) for j in range(i))
        width = width // 2 or int(len(calls) < before)
