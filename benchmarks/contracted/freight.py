"""A price behind a narrow precondition."""

from icontract import ensure, require


@require(lambda grams, boxes: 40_000 <= grams <= 40_500 and boxes * 250 == grams - 39_000)
@ensure(lambda grams, boxes, result: result == (boxes * 90 if grams > 40_250 else boxes * 100))
def price(grams: int, boxes: int) -> int:
    rate = 100
    if grams > 40_250:
        rate -= 10
    return rate * boxes
