"""Testing code that has icontract's decorators. icontract is reached only through that code."""
