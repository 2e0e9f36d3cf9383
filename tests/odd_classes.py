"""Right classes that use their specs' freedom: random orders, ties, lazy deletion, no `==`."""

import copy
from collections.abc import Mapping, MutableMapping, MutableSet, Sequence
from random import Random

RANDOM = Random(0)


def shuffled(items):
    items = list(items)
    RANDOM.shuffle(items)
    return items


class Copyable:
    def __copy__(self):
        clone = object.__new__(type(self))
        vars(clone).update({name: copy.copy(value) for name, value in vars(self).items()})
        return clone


class LazyStack:
    def __init__(self):
        self._slots, self.size = {}, 0

    def push(self, item):
        self._slots[self.size] = item
        self.size += 1

    def top(self):
        return self._slots[self.size - 1]

    def pop(self):
        self.top()
        self.size -= 1

    def is_empty(self):
        return not self.size


class BoundedStack(LazyStack):
    def __init__(self, room):
        super().__init__()
        self._room = room

    def push(self, item):
        assert self.size < self._room
        super().push(item)


class TwoStackQueue:
    def __init__(self):
        self._in, self._out = [], []

    def push(self, item):
        self._in.append(item)

    def peek(self):
        if not self._out:
            self._in, self._out = [], self._in[::-1]
        return self._out[-1]

    def pop(self):
        self.peek()
        return self._out.pop()

    def __len__(self):
        return len(self._in) + len(self._out)


class BoundedQueue(TwoStackQueue):
    def __init__(self, capacity):
        super().__init__()
        self.capacity = capacity

    def push(self, item):
        assert len(self) < self.capacity
        super().push(item)


class LazyHeap(list):
    def push(self, item):
        self.insert(RANDOM.randint(0, len(self)), item)

    def peek(self):
        return min(self)

    def pop(self):
        return super().pop(self.index(min(self)))


class ListSet(Copyable, MutableSet):
    def __init__(self, items=()):
        self._items = list(dict.fromkeys(items))

    def add(self, item):
        self._items += [item] * (item not in self)

    def discard(self, item):
        self._items = [each for each in self._items if each != item]

    def pop(self, index=-1):
        if not self:
            raise KeyError
        return self._items.pop(index)

    def index(self, item):
        return list(self).index(item)

    def __getitem__(self, index):
        return list(self)[index]

    def __contains__(self, item):
        return item in self._items

    def __iter__(self):
        return iter(self._items)

    def __len__(self):
        return len(self._items)


class ShuffledSet(ListSet):
    pop = MutableSet.pop

    def __iter__(self):
        return iter(shuffled(self._items))


class SortingSet(ListSet):
    def __iter__(self):
        return iter(sorted(self._items))


class ShuffledBag:
    def __init__(self):
        self._items = []

    def add(self, item):
        self._items = shuffled([*self._items, item])

    def remove(self, item):
        self._items.remove(item)

    def count(self, item):
        return self._items.count(item)

    def __contains__(self, item):
        return item in self._items

    def __len__(self):
        return len(self._items)


class SortingList(Copyable, ShuffledBag, Sequence):
    def __getitem__(self, index):
        return sorted(self._items)[index]

    def __delitem__(self, index):
        self._items.sort()
        del self._items[index]

    def pop(self, index=-1):
        self._items.sort()
        return self._items.pop(index)

    def clear(self):
        self._items.clear()


GONE = object()


class TombstoneMap(Copyable, MutableMapping):
    def __init__(self, capacity=8):
        self._slots = {}

    def __getitem__(self, key):
        if self._slots[key] is GONE:
            raise KeyError(key)
        return self._slots[key]

    def __setitem__(self, key, value):
        self._slots[key] = value

    def __delitem__(self, key):
        self[key]
        self._slots[key] = GONE

    def __iter__(self):
        return iter(shuffled(key for key, value in self._slots.items() if value is not GONE))

    def __len__(self):
        return len(list(iter(self)))


class SortingMap(TombstoneMap):
    def __iter__(self):
        return iter(sorted(super().__iter__()))


class Inverse:
    def __init__(self, forward):
        self._forward = forward

    def __getitem__(self, value):
        return {each: key for key, each in self._forward.items()}[value]

    def __delitem__(self, value):
        del self._forward[self[value]]

    def __setitem__(self, value, key):
        if value in self._forward.values():
            del self[value]
        self._forward[key] = value


class Bijection(TombstoneMap):
    inv = property(Inverse)


class Multimap(dict):
    def add(self, key, value):
        self.setdefault(key, []).append(value)

    def getlist(self, key):
        return self.get(key, [])

    def __setitem__(self, key, value):
        super().__setitem__(key, [value])

    def copy(self):
        return Multimap({key: list(values) for key, values in self.items()})


class StampedCache(Copyable):
    def __init__(self, room):
        self._room, self._now, self._entries = room, 0, {}

    def put(self, key, value):
        self._now += 1
        self._entries[key] = (self._now, value)
        if len(self) > self._room:
            del self._entries[min(self._entries, key=lambda each: self._entries[each][0])]

    def get(self, key):
        if key not in self:
            return -1
        self.put(key, self._entries[key][1])
        return self._entries[key][1]

    def __contains__(self, key):
        return key in self._entries

    def __len__(self):
        return len(self._entries)


class RandomLeaders:
    def __init__(self):
        self._leaders = {}

    def make_set(self, item):
        self._leaders.setdefault(item, item)

    def union(self, one, other):
        joined = self.find(one), self.find(other)
        members = [each for each in self._leaders if self.find(each) in joined]
        self._leaders |= dict.fromkeys(members, RANDOM.choice(members))

    def find(self, item):
        return self._leaders[item]


class CopyingMap(Mapping):
    def __init__(self, items=()):
        self._items = dict(shuffled(dict(items).items()))

    def set(self, key, value):
        return CopyingMap({**self._items, key: value})

    def delete(self, key):
        self[key]
        return CopyingMap((each, value) for each, value in self.items() if each != key)

    def __getitem__(self, key):
        return self._items[key]

    def __iter__(self):
        return iter(self._items)

    def __len__(self):
        return len(self._items)


class CopyingVector(tuple):
    def append(self, item):
        return CopyingVector((*self, item))

    def set(self, index, item):
        items = list(self)
        items[index] = item
        return CopyingVector(items)

    def __getitem__(self, index):
        found = super().__getitem__(index)
        return CopyingVector(found) if isinstance(index, slice) else found

    def __add__(self, other):
        return CopyingVector((*self, *other))

    __mul__ = __rmul__ = None
