"""Disjoint sets of weighted items, with nested savepoints that can be rolled back."""


class Clusters:
    def __init__(self):
        self._parent = {}
        self._size = {}  # Meaningful for roots only, as is _total.
        self._total = {}
        self._weight = {}
        self._count = 0
        self._largest = 0  # None when it must be worked out again.
        self._trail = []
        self._marks = []

    def _log(self, *record):
        if self._marks:
            self._trail.append(record)

    def _find(self, item):
        root = item
        while self._parent[root] != root:
            root = self._parent[root]
        if not self._marks:  # A shortened path could not be undone.
            while item != root:
                self._parent[item], item = root, self._parent[item]
        return root

    def __len__(self):
        return len(self._parent)

    def add(self, item, weight):
        if item in self._parent:
            raise ValueError("the item is already there")
        self._parent[item] = item
        self._size[item] = 1
        self._weight[item] = self._total[item] = weight
        self._count += 1
        if self._largest == 0:
            self._largest = 1
        self._log("add", item, None)

    def reweigh(self, item, weight):
        old = self._weight[item]
        self._log("weigh", item, old)
        self._set_weight(item, weight)

    def _set_weight(self, item, weight):
        self._total[self._find(item)] += weight - self._weight[item]
        self._weight[item] = weight

    def union(self, a, b):
        big, small = self._find(a), self._find(b)
        if big == small:
            return False
        if self._size[big] < self._size[small]:
            big, small = small, big
        self._parent[small] = big
        self._size[big] += self._size[small]
        self._total[big] += self._total[small]
        self._count -= 1
        if self._largest is not None:
            self._largest = max(self._largest, self._size[big])
        self._log("union", small, big)
        return True

    def connected(self, a, b):
        return self._find(a) == self._find(b)

    def cluster_size(self, item):
        return self._size[self._find(item)]

    def cluster_weight(self, item):
        return self._total[self._find(item)]

    def cluster_count(self):
        return self._count

    def largest(self):
        if self._largest is None:
            sizes = (self._size[item] for item, up in self._parent.items() if item == up)
            self._largest = max(sizes, default=0)
        return self._largest

    def savepoint(self):
        self._marks.append(len(self._trail))

    def release(self):
        """Forget the newest savepoint, and keep what was done since."""
        self._marks.pop()
        if not self._marks:
            self._trail.clear()

    def rollback(self):
        """Go back to the newest savepoint, and forget it."""
        mark = self._marks[-1]
        while len(self._trail) > mark:
            kind, item, detail = self._trail.pop()
            if kind == "weigh":
                self._set_weight(item, detail)
                continue
            if kind == "add":
                del self._parent[item], self._size[item], self._total[item], self._weight[item]
                self._count -= 1
            else:
                self._parent[item] = item
                self._size[detail] -= self._size[item]
                self._total[detail] -= self._total[item]
                self._count += 1
            self._largest = None
        self._marks.pop()
