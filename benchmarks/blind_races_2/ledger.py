"""Account balances with a lock for each account."""

import threading
from contextlib import ExitStack
from dataclasses import dataclass, field


class InsufficientFunds(Exception):
    """The account holds less than was asked for."""


@dataclass
class _Account:
    name: str
    balance: int = 0
    lock: threading.Lock = field(default_factory=threading.Lock)


class Ledger:
    """An account is opened on first use. Calls on different accounts run side by side."""

    def __init__(self) -> None:
        self._accounts: dict[str, _Account] = {}
        self._opening = threading.Lock()

    def _account(self, name: str) -> _Account:
        account = self._accounts.get(name)
        if account is None:
            with self._opening:
                account = self._accounts.setdefault(name, _Account(name))
        return account

    def deposit(self, name: str, amount: int) -> None:
        account = self._account(name)
        with account.lock:
            account.balance += amount

    def withdraw(self, name: str, amount: int) -> None:
        account = self._account(name)
        with account.lock:
            if account.balance < amount:
                raise InsufficientFunds(name)
            account.balance -= amount

    def transfer(self, payer: str, payee: str, amount: int) -> None:
        if payer == payee:
            raise ValueError("an account cannot pay itself")
        source, target = self._account(payer), self._account(payee)
        first, second = (source, target) if payer < payee else (target, source)
        with first.lock, second.lock:
            if source.balance < amount:
                raise InsufficientFunds(payer)
            source.balance -= amount
            target.balance += amount

    def balance(self, name: str) -> int:
        account = self._account(name)
        with account.lock:
            return account.balance

    def total(self) -> int:
        """The money in all accounts at one moment."""
        with self._opening, ExitStack() as held:
            for name in sorted(self._accounts):
                held.enter_context(self._accounts[name].lock)
            return sum(account.balance for account in self._accounts.values())
