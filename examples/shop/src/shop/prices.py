import icontract


@icontract.require(lambda cents: cents >= 0)
@icontract.require(lambda percent: 0 <= percent <= 100)
@icontract.ensure(lambda result, cents: 0 <= result <= cents)
def discounted(cents: int, percent: int) -> int:
    """The price after a discount, rounded in the customer's favour."""
    return cents * (100 - percent) // 100
