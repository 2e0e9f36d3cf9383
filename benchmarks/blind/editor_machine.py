"""Editor against stacks of snapshots."""

import pytest
from editor import Editor
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

places = st.integers(-1, 8)


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.real, self.doc, self.past, self.future = Editor(), "", [], []
        self.revision = self.saved = object()

    def edit(self, doc):
        if doc != self.doc:
            self.past = [*self.past, (self.doc, self.revision)][-10:]
            self.doc, self.revision, self.future = doc, object(), []

    def move(self, source, target):
        if not source:
            return False
        target.append((self.doc, self.revision))
        self.doc, self.revision = source.pop()
        return True

    @rule(data=st.data(), s=st.text("abc", min_size=1, max_size=3))
    def insert(self, data, s):
        i = data.draw(st.integers(0, len(self.doc)))
        self.real.insert(i, s)
        self.edit(self.doc[:i] + s + self.doc[i:])

    @rule(data=st.data(), s=st.text("abc", max_size=3))
    def replace(self, data, s):
        i = data.draw(st.integers(0, len(self.doc)))
        j = data.draw(st.integers(i, len(self.doc)))
        self.real.replace(i, j, s)
        self.edit(self.doc[:i] + s + self.doc[j:])

    @rule(i=places, j=places)
    def outside(self, i, j):
        if not 0 <= i <= j <= len(self.doc):
            with pytest.raises(IndexError):
                self.real.replace(i, j, "a")
        if not 0 <= i <= len(self.doc):
            with pytest.raises(IndexError):
                self.real.insert(i, "a")

    @rule()
    def undo(self):
        assert self.real.undo() == self.move(self.past, self.future)

    @rule()
    def redo(self):
        assert self.real.redo() == self.move(self.future, self.past)

    @rule()
    def save(self):
        self.real.save()
        self.saved = self.revision

    @invariant()
    def agrees(self):
        assert self.real.text() == self.doc
        assert self.real.modified() == (self.revision is not self.saved)
