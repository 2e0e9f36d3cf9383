"""An account whose subclass inherits its contracts."""

from icontract import DBC, ensure, invariant, require, snapshot


@invariant(lambda self: self.balance >= 0)
class Account(DBC):
    @require(lambda balance: balance >= 0)
    def __init__(self, balance: int) -> None:
        self.balance = balance

    @require(lambda self, amount: 0 < amount <= self.balance)
    @snapshot(lambda self: self.balance, name="balance")
    @ensure(lambda self, amount, OLD: self.balance <= OLD.balance - amount)
    def withdraw(self, amount: int) -> None:
        self.balance -= amount

    @require(lambda amount: amount > 0)
    @snapshot(lambda self: self.balance, name="balance")
    @ensure(lambda self, amount, OLD: self.balance == OLD.balance + amount)
    def deposit(self, amount: int) -> None:
        self.balance += amount


class Checking(Account):
    def withdraw(self, amount: int) -> None:
        fee = 25 if amount > 5000 else 0
        self.balance -= min(amount + fee, self.balance)
