"""Adding up two tables of counts."""

from icontract import ensure


@ensure(lambda left, right, result: set(result) == set(left) | set(right))
@ensure(
    lambda left, right, result: all(result[k] == left.get(k, 0) + right.get(k, 0) for k in result)
)
def combined(left: dict[str, int], right: dict[str, int]) -> dict[str, int]:
    total = dict(left)
    for name, count in right.items():
        total[name] = total.get(name, 0) + count
    return total
