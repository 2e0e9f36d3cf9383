"""A Hypothesis machine that holds Follower to a log that is never compacted."""

import pytest
from follower import Follower
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

terms = st.integers(0, 3)
steps = st.sampled_from([0, 0, 1, -1])


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.real = Follower()
        self.log = [0]
        self.term = self.base = self.commit = self.applied = 0
        self.voted = None

    def see(self, term):
        if term > self.term:
            self.term, self.voted = term, None
        return term == self.term

    def position(self, data):
        """An index in or just past the log, and a term that often matches it."""
        index = data.draw(st.integers(0, len(self.log) + 1))
        known = self.log[index] if index < len(self.log) else 0
        return index, data.draw(st.just(known) | terms)

    @rule(step=steps, candidate=st.integers(0, 2), data=st.data())
    def request_vote(self, step, candidate, data):
        term, (index, last_term) = max(self.term + step, 0), self.position(data)
        granted = (
            self.see(term)
            and self.voted in (None, candidate)
            and (last_term, index) >= (self.log[-1], len(self.log) - 1)
        )
        assert self.real.request_vote(term, candidate, index, last_term) == granted
        if granted:
            self.voted = candidate

    @rule(step=steps, entries=st.lists(terms, max_size=5), data=st.data())
    def append_entries(self, step, entries, data):
        term, (prev, prev_term) = max(self.term + step, 0), self.position(data)
        commit = data.draw(st.integers(0, len(self.log) + 5))
        taken = (
            self.see(term)
            and prev < len(self.log)
            and (prev <= self.commit or self.log[prev] == prev_term)
        )
        assert self.real.append_entries(term, prev, prev_term, entries, commit) == taken
        if taken:
            for index, entry in enumerate(entries, prev + 1):
                if index > self.commit and self.log[index : index + 1] != [entry]:
                    self.log[index:] = [entry]
            self.commit = max(self.commit, min(commit, prev + len(entries)))

    @rule()
    def take_committed(self):
        assert self.real.take_committed() == self.log[self.applied + 1 : self.commit + 1]
        self.applied = self.commit

    @rule(data=st.data())
    def compact(self, data):
        index = data.draw(st.integers(self.base - 1, self.commit + 1))
        if self.base < index <= self.applied:
            self.real.compact(index)
            self.base = index
        else:
            with pytest.raises(ValueError):
                self.real.compact(index)

    @rule(step=steps, data=st.data())
    def install_snapshot(self, step, data):
        term, (index, last_term) = max(self.term + step, 0), self.position(data)
        taken = self.see(term) and index > self.commit
        assert self.real.install_snapshot(term, index, last_term) == taken
        if taken:
            if self.log[index : index + 1] != [last_term]:
                self.log = [0] * index + [last_term]
            self.base = self.commit = self.applied = index

    @invariant()
    def agrees(self):
        assert self.real.term() == self.term
        assert self.real.commit_index() == self.commit
        assert self.real.last_index() == len(self.log) - 1
        for index in range(self.base, len(self.log)):
            assert self.real.term_at(index) == self.log[index]
        for index in (self.base - 1, len(self.log)):
            with pytest.raises(IndexError):
                self.real.term_at(index)
