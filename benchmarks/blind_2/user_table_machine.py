"""UserTable against a dict of rows and a stack of snapshots."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, invariant, multiple, rule
from user_table import UserTable

EMAILS = [f"user{n}@example.com" for n in range(10)]
emails = st.sampled_from(EMAILS)
teams = st.integers(0, 3)


class Machine(RuleBasedStateMachine):
    users = Bundle("users")

    def __init__(self):
        super().__init__()
        self.real = UserTable()
        self.rows = {}
        self.saved = []
        self.next_id = 1

    def owner(self, email):
        return next((user for user, row in self.rows.items() if row[0] == email), None)

    def members(self, team):
        return sorted(user for user, row in self.rows.items() if row[1] == team)

    def added(self, email, team):
        self.rows[self.next_id] = email, team
        self.next_id += 1
        return self.next_id - 1

    @rule(target=users, email=emails, team=teams)
    def insert(self, email, team):
        if self.owner(email) is not None:
            with pytest.raises(ValueError):
                self.real.insert(email, team)
            return multiple()
        user = self.added(email, team)
        assert self.real.insert(email, team) == user
        return user

    @rule(target=users, batch=st.lists(emails, max_size=4), team=teams)
    def insert_many(self, batch, team):
        if len(set(batch)) < len(batch) or any(self.owner(email) for email in batch):
            with pytest.raises(ValueError):
                self.real.insert_many(iter(batch), team)
            return multiple()
        added = [self.added(email, team) for email in batch]
        assert self.real.insert_many(iter(batch), team) == added
        return multiple(*added)

    @rule(user=users, email=emails, team=teams)
    def update(self, user, email, team):
        if user not in self.rows:
            with pytest.raises(KeyError):
                self.real.update(user, email, team)
        elif self.owner(email) not in (None, user):
            with pytest.raises(ValueError):
                self.real.update(user, email, team)
        else:
            self.real.update(user, email, team)
            self.rows[user] = email, team

    @rule(user=users)
    def delete(self, user):
        if user in self.rows:
            self.real.delete(user)
            del self.rows[user]
        else:
            with pytest.raises(KeyError):
                self.real.delete(user)

    @rule(source=teams, destination=teams)
    def merge_teams(self, source, destination):
        moved = self.members(source)
        assert self.real.merge_teams(source, destination) == len(moved)
        for user in moved:
            self.rows[user] = self.rows[user][0], destination

    @rule()
    def begin(self):
        self.real.begin()
        self.saved.append(dict(self.rows))

    @rule()
    def commit(self):
        if self.saved:
            self.real.commit()
            self.saved.pop()
        else:
            with pytest.raises(RuntimeError):
                self.real.commit()

    @rule()
    def rollback(self):
        if self.saved:
            self.real.rollback()
            self.rows = self.saved.pop()
        else:
            with pytest.raises(RuntimeError):
                self.real.rollback()

    @rule(user=users)
    def get(self, user):
        if user in self.rows:
            assert self.real.get(user) == self.rows[user]
        else:
            with pytest.raises(KeyError):
                self.real.get(user)

    @invariant()
    def agrees(self):
        assert len(self.real) == len(self.rows)
        assert self.real.depth == len(self.saved)
        assert self.real.teams() == sorted({team for _, team in self.rows.values()})
        for team in range(4):
            assert self.real.members(team) == self.members(team)
        for email in EMAILS:
            assert self.real.find(email) == self.owner(email)
