"""One class of each modality."""

from enum import Enum


def require(condition):
    if not condition:
        raise ValueError("refused")


class TimeOfDay:
    def __init__(self):
        self.hour = self.minute = 0

    def set_hour(self, hour):
        require(0 <= hour < 24)
        self.hour = hour

    def set_minute(self, minute):
        require(0 <= minute < 60)
        self.minute = minute

    def tick(self):
        self.hour, self.minute = divmod((self.hour * 60 + self.minute + 1) % 1440, 60)


class Colour(Enum):
    RED, GREEN, AMBER = range(3)


class TrafficLight:
    def __init__(self):
        self.colour = Colour.RED

    def go(self):
        require(self.colour is Colour.RED)
        self.colour = Colour.GREEN

    def slow(self):
        require(self.colour is Colour.GREEN)
        self.colour = Colour.AMBER

    def stop(self):
        require(self.colour is Colour.AMBER)
        self.colour = Colour.RED


class UniqueList:
    def __init__(self):
        self._items = {}

    def add(self, item):
        if item in self._items:
            raise ValueError(item)
        if self.is_full():
            raise OverflowError(item)
        self._items[item] = None

    def remove(self, item):
        del self._items[item]

    def is_full(self):
        return len(self._items) >= 1000

    def __contains__(self, item):
        return item in self._items

    def __len__(self):
        return len(self._items)


class Status(Enum):
    ACTIVE, LOCKED, CLOSED = range(3)


class Account:
    def __init__(self):
        self._balance, self.status = 0, Status.ACTIVE

    def balance(self):
        return self._balance

    def deposit(self, amount):
        require(self.status is Status.ACTIVE and amount > 0)
        self._balance += amount

    def withdraw(self, amount):
        require(self.status is Status.ACTIVE and 0 < amount <= min(self._balance, 5000))
        self._balance -= amount

    def lock(self):
        require(self.status is Status.ACTIVE)
        self.status = Status.LOCKED

    def unlock(self):
        require(self.status is Status.LOCKED)
        self.status = Status.ACTIVE

    def close(self):
        require(self.status is Status.ACTIVE and not self._balance)
        self.status = Status.CLOSED
