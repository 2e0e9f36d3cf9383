import pytest
from catalog import Catalog
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, invariant, multiple, rule

CODES, TAGS = list("abcdefghij"), list("wxyz")
codes, tags = st.sampled_from(CODES), st.sampled_from(TAGS)
prices = st.integers(-1, 8)


class Machine(RuleBasedStateMachine):
    ids = Bundle("ids")

    def __init__(self):
        super().__init__()
        self.real, self.rows, self.last = Catalog(), {}, 0

    def owner(self, code):
        return next((i for i, row in self.rows.items() if row[0] == code), None)

    def refused(self, row_id, method, *args):
        if row_id not in self.rows:
            with pytest.raises(KeyError):
                method(row_id, *args)
        return row_id not in self.rows

    @rule(target=ids, code=codes, price=prices, labels=st.lists(tags, max_size=3))
    def add(self, code, price, labels):
        if self.owner(code) is not None:
            with pytest.raises(ValueError):
                self.real.add(code, price, labels)
            return multiple()
        self.last += 1
        assert self.real.add(code, price, labels) == self.last
        self.rows[self.last] = (code, price, set(labels))
        return self.last

    @rule(row_id=ids, code=codes, price=prices)
    def update(self, row_id, code, price):
        if self.refused(row_id, self.real.update, code, price):
            return
        if self.owner(code) in (None, row_id):
            self.real.update(row_id, code, price)
            self.rows[row_id] = (code, price, self.rows[row_id][2])
        else:
            with pytest.raises(ValueError):
                self.real.update(row_id, code, price)

    @rule(row_id=ids)
    def remove(self, row_id):
        if not self.refused(row_id, self.real.remove):
            self.real.remove(row_id)
            del self.rows[row_id]

    @rule(row_id=ids, tag=tags)
    def tag(self, row_id, tag):
        if not self.refused(row_id, self.real.tag, tag):
            self.real.tag(row_id, tag)
            self.rows[row_id][2].add(tag)

    @rule(row_id=ids, tag=tags)
    def untag(self, row_id, tag):
        if not self.refused(row_id, self.real.untag, tag):
            self.real.untag(row_id, tag)
            self.rows[row_id][2].discard(tag)

    @rule(old=tags, new=tags)
    def rename_tag(self, old, new):
        self.real.rename_tag(old, new)
        for i, (code, price, labels) in self.rows.items():
            self.rows[i] = (code, price, {new if tag == old else tag for tag in labels})

    @rule(labels=st.lists(tags, max_size=3))
    def tagged(self, labels):
        assert self.real.tagged(labels) == [i for i, r in self.rows.items() if r[2] >= set(labels)]

    @rule(low=prices, high=prices, limit=st.none() | st.integers(0, 4))
    def priced(self, low, high, limit):
        order = sorted((row[1], i) for i, row in self.rows.items())
        assert (
            self.real.priced(low, high, limit) == [i for p, i in order if low <= p <= high][:limit]
        )

    @invariant()
    def agrees(self):
        assert len(self.real) == len(self.rows)
        assert {i: self.real.row(i) for i in self.rows} == self.rows
        assert self.real.priced(-1, 8) == sorted(self.rows, key=lambda i: (self.rows[i][1], i))
        for code in CODES:
            assert self.real.find(code) == self.owner(code)
        for tag in TAGS:
            assert self.real.tagged([tag]) == [i for i, r in self.rows.items() if tag in r[2]]
