"""A Hypothesis machine that holds LockTable to a dict of holders and a list for each resource."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from lock_table import LockTable

TXNS, RESOURCES = range(4), "ab"
txns, resources = st.sampled_from(TXNS), st.sampled_from(RESOURCES)


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.real = LockTable()
        self.held = {resource: {} for resource in RESOURCES}
        self.queue = {resource: [] for resource in RESOURCES}

    def waits_for(self, txn):
        return next((r for r in RESOURCES if txn in dict(self.queue[r])), None)

    def fits(self, resource, txn, exclusive):
        return all(t == txn or not (x or exclusive) for t, x in self.held[resource].items())

    def wake(self, resource):
        woken, queue = set(), self.queue[resource]
        while queue and self.fits(resource, *queue[0]):
            txn, exclusive = queue.pop(0)
            self.held[resource][txn] = exclusive
            woken.add(txn)
        return woken

    @rule(txn=txns, resource=resources, exclusive=st.booleans())
    def acquire(self, txn, resource, exclusive):
        if self.waits_for(txn):
            with pytest.raises(RuntimeError):
                self.real.acquire(txn, resource, exclusive)
            return
        held, queue, granted = self.held[resource], self.queue[resource], True
        if txn not in held or (exclusive and not held[txn]):
            granted = self.fits(resource, txn, exclusive) and (txn in held or not queue)
            if granted:
                held[txn] = exclusive
            else:
                queue.insert(0 if txn in held else len(queue), (txn, exclusive))
        assert self.real.acquire(txn, resource, exclusive) == granted

    @rule(txn=txns, resource=resources)
    def release(self, txn, resource):
        if self.waits_for(txn) or txn not in self.held[resource]:
            with pytest.raises(RuntimeError if self.waits_for(txn) else KeyError):
                self.real.release(txn, resource)
            return
        del self.held[resource][txn]
        assert self.real.release(txn, resource) == self.wake(resource)

    @rule(txn=txns, resource=resources)
    def downgrade(self, txn, resource):
        if self.waits_for(txn) or not self.held[resource].get(txn):
            with pytest.raises(RuntimeError if self.waits_for(txn) else KeyError):
                self.real.downgrade(txn, resource)
            return
        self.held[resource][txn] = False
        assert self.real.downgrade(txn, resource) == self.wake(resource)

    @rule(txn=txns)
    def cancel(self, txn):
        resource = self.waits_for(txn)
        if resource is None:
            with pytest.raises(KeyError):
                self.real.cancel(txn)
            return
        self.queue[resource] = [request for request in self.queue[resource] if request[0] != txn]
        assert self.real.cancel(txn) == self.wake(resource)

    @invariant()
    def agrees(self):
        for txn in TXNS:
            assert self.real.is_blocked(txn) == bool(self.waits_for(txn))
            assert self.real.held_by(txn) == {r for r in RESOURCES if txn in self.held[r]}
        for resource in RESOURCES:
            assert self.real.waiters(resource) == [txn for txn, _ in self.queue[resource]]
            for txn in TXNS:
                mode = {True: "X", False: "S", None: None}[self.held[resource].get(txn)]
                assert self.real.mode(txn, resource) == mode
