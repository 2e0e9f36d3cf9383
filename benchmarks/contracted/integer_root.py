"""The integer square root, by Newton's method."""

from icontract import ensure, require


@require(lambda n: n >= 0)
@ensure(lambda n, result: result * result <= n < (result + 1) * (result + 1))
def integer_root(n: int) -> int:
    if n < 2:
        return n
    root, better = n, (n + 1) // 2
    while better < root:
        root, better = better, (better + n // better) // 2
    return root
