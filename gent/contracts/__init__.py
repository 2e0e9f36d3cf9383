"""A module's icontract decorators to a suite."""
