"""Keeping a float within bounds."""

import math

from icontract import ensure, require


@require(lambda low, high: low <= high)
@ensure(lambda low, high, result: low <= result <= high)
@ensure(lambda value, low, high, result: result == value or not low <= value <= high)
def clamp(value: float, low: float, high: float) -> float:
    if math.isnan(value) or value < low:
        return low
    return min(value, high)
