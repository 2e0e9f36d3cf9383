"""A database's lock manager: shared and exclusive locks, fair queues and upgrades."""

from collections import defaultdict, deque


class _Lock:
    def __init__(self):
        self.holders = set()
        self.exclusive = False
        self.queue = deque()  # Of (transaction, exclusive).

    def admits(self, txn, exclusive):
        others = self.holders - {txn}
        return not others or not (exclusive or self.exclusive)


class LockTable:
    def __init__(self):
        self._locks = {}
        self._held = defaultdict(set)
        self._waiting = {}  # A transaction waits for one resource at most.

    def _grant(self, resource, txn, exclusive):
        lock = self._locks[resource]
        lock.holders.add(txn)
        lock.exclusive = exclusive
        self._held[txn].add(resource)

    def _wake(self, resource):
        lock = self._locks[resource]
        woken = set()
        while lock.queue and lock.admits(*lock.queue[0]):
            txn, exclusive = lock.queue.popleft()
            del self._waiting[txn]
            self._grant(resource, txn, exclusive)
            woken.add(txn)
        if not lock.holders:
            del self._locks[resource]
        return woken

    def _check_running(self, txn):
        if txn in self._waiting:
            raise RuntimeError("the transaction is blocked")

    def acquire(self, txn, resource, exclusive):
        """Give True if the lock is granted. Otherwise queue, with upgrades at the front."""
        self._check_running(txn)
        lock = self._locks.setdefault(resource, _Lock())
        holds = txn in lock.holders
        if holds and (lock.exclusive or not exclusive):
            return True
        if lock.admits(txn, exclusive) and (holds or not lock.queue):
            self._grant(resource, txn, exclusive)
            return True
        if holds:
            lock.queue.appendleft((txn, exclusive))
        else:
            lock.queue.append((txn, exclusive))
        self._waiting[txn] = resource
        return False

    def release(self, txn, resource):
        """Give up a lock, and give the transactions that this unblocks."""
        self._check_running(txn)
        if resource not in self._held.get(txn, ()):
            raise KeyError(resource)
        self._held[txn].remove(resource)
        if not self._held[txn]:
            del self._held[txn]
        self._locks[resource].holders.remove(txn)
        return self._wake(resource)

    def downgrade(self, txn, resource):
        self._check_running(txn)
        if self.mode(txn, resource) != "X":
            raise KeyError(resource)
        self._locks[resource].exclusive = False
        return self._wake(resource)

    def cancel(self, txn):
        """Stop waiting, and give the transactions that this unblocks."""
        resource = self._waiting.pop(txn)
        lock = self._locks[resource]
        lock.queue = deque(request for request in lock.queue if request[0] != txn)
        return self._wake(resource)

    def mode(self, txn, resource):
        lock = self._locks.get(resource)
        if lock is None or txn not in lock.holders:
            return None
        return "X" if lock.exclusive else "S"

    def held_by(self, txn):
        return set(self._held.get(txn, ()))

    def waiters(self, resource):
        lock = self._locks.get(resource)
        return [txn for txn, _ in lock.queue] if lock else []

    def is_blocked(self, txn):
        return txn in self._waiting
