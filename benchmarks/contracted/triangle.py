"""The kind of a triangle."""

from enum import Enum

from icontract import ensure, require


class Kind(Enum):
    SCALENE = 3
    ISOSCELES = 2
    EQUILATERAL = 1


@require(lambda a, b, c: a + b > c and a + c > b and b + c > a)
@ensure(lambda a, b, c, result: result.value == len({a, b, c}))
def kind(a: int, b: int, c: int) -> Kind:
    if a == b == c:
        return Kind.EQUILATERAL
    if a == b or b == c or c == a:
        return Kind.ISOSCELES
    return Kind.SCALENE
