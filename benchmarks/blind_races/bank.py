import threading


class Bank:
    """Three accounts, with a lock each."""

    def __init__(self, start):
        self._money = [start] * 3
        self._locks = [threading.Lock() for _ in range(3)]

    def deposit(self, a, n):
        with self._locks[a]:
            self._money[a] += n

    def transfer(self, a, b, n):
        first, second = sorted((a, b))
        with self._locks[first], self._locks[second]:
            if self._money[a] < n:
                return False
            self._money[a] -= n
            self._money[b] += n
            return True

    def balance(self, a):
        with self._locks[a]:
            return self._money[a]

    def total(self):
        with self._locks[0], self._locks[1], self._locks[2]:
            return sum(self._money)
