"""Few rows that between them hold every pair of values, as far as a filter allows."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product
from random import Random

from gent.contracts.spelling import Row

_TRIES = 3


def pairwise_rows(
    pools: Sequence[Sequence[str]], accepts: Callable[[Row], bool], random: Random
) -> Iterator[Row]:
    if len(pools) <= 2:
        yield from filter(accepts, product(*pools))
        return
    columns = list(combinations(range(len(pools)), 2))
    pairs = [(i, a, j, b) for i, j in columns for a in pools[i] for b in pools[j]]
    missing = set(pairs)
    for pair in pairs:
        for attempt in range(_TRIES if pair in missing else 0):
            chosen = {pair[0]: pair[1], pair[2]: pair[3]}
            for at, pool in enumerate(pools):
                if at not in chosen:
                    # After a refusal, the greediest choice would only be refused again.
                    options = random.sample(pool, 1 if attempt else len(pool))
                    gains = [_gain(at, each, chosen, missing) for each in options]
                    chosen[at] = options[gains.index(max(gains))]
            row = tuple(chosen[at] for at in range(len(pools)))
            if accepts(row):
                missing -= {(i, row[i], j, row[j]) for i, j in columns}
                yield row
                break


def _gain(
    at: int, text: str, chosen: dict[int, str], missing: set[tuple[int, str, int, str]]
) -> int:
    return sum(
        ((at, text, other, value) if at < other else (other, value, at, text)) in missing
        for other, value in chosen.items()
    )
