"""Accounts with holds that are later captured or released."""

from collections import Counter

JOURNAL_LIMIT = 16


class InsufficientFunds(Exception):
    """The account has too little available."""


class Ledger:
    """Balances are a snapshot and a journal that is folded into it when long."""

    def __init__(self):
        self._snapshot, self._journal = Counter(), []
        self._holds, self._held = {}, Counter()
        self._available = {}

    def _post(self, account, amount):
        if len(self._journal) >= JOURNAL_LIMIT:
            for name, change in self._journal:
                self._snapshot[name] += change
            self._journal = []
        self._journal.append((account, amount))
        self._available.pop(account, None)

    def _require(self, account, amount):
        if amount > self.available(account):
            raise InsufficientFunds(account)

    def balance(self, account):
        recent = sum(change for name, change in self._journal if name == account)
        return self._snapshot[account] + recent

    def available(self, account):
        if account not in self._available:
            self._available[account] = self.balance(account) - self._held[account]
        return self._available[account]

    def deposit(self, account, amount):
        self._post(account, amount)

    def transfer(self, source, target, amount):
        self._require(source, amount)
        self._post(source, -amount)
        self._post(target, amount)

    def hold(self, ref, account, amount):
        if ref in self._holds:
            raise ValueError("reference in use")
        self._require(account, amount)
        self._holds[ref] = (account, amount)
        self._held[account] += amount
        self._available[account] -= amount

    def capture(self, ref, amount):
        """Spend part of a hold. The rest stays held."""
        account, left = self._holds[ref]
        if amount > left:
            raise ValueError("more than is held")
        if amount == left:
            del self._holds[ref]
        else:
            self._holds[ref] = (account, left - amount)
        self._held[account] -= amount
        self._post(account, -amount)

    def release(self, ref):
        """End a hold, and give what was left of it."""
        account, left = self._holds.pop(ref)
        self._held[account] -= left
        if account in self._available:
            self._available[account] += left
        return left
