"""AccessControl against a model that works each answer out afresh."""

import pytest
from access_control import AccessControl
from hypothesis import strategies as st
from hypothesis.stateful import (
    Bundle,
    RuleBasedStateMachine,
    initialize,
    invariant,
    multiple,
    rule,
)

USERS = ["ann", "bob", "cy"]
users = st.sampled_from(USERS)
groups = st.sampled_from(["staff", "sales", "guests"])


class Machine(RuleBasedStateMachine):
    folders = Bundle("folders")

    @initialize(target=folders)
    def make(self):
        self.real = AccessControl()
        self.parent = {0: None}
        self.grants = {}
        self.members = set()
        self.last_id = 0
        return 0

    def path(self, folder):
        return [] if folder is None else [folder, *self.path(self.parent[folder])]

    def level(self, user, folder):
        for each in self.path(folder):
            levels = [
                level
                for (group, at), level in self.grants.items()
                if at == each and (user, group) in self.members
            ]
            if levels:
                return max(levels)
        return 0

    @rule(target=folders, parent=folders)
    def create(self, parent):
        if parent not in self.parent:
            pytest.raises(KeyError, self.real.create, parent)
            return multiple()
        self.last_id += 1
        assert self.real.create(parent) == self.last_id
        self.parent[self.last_id] = parent
        return self.last_id

    @rule(folder=folders, parent=folders)
    def move(self, folder, parent):
        if folder not in self.parent or parent not in self.parent:
            pytest.raises(KeyError, self.real.move, folder, parent)
        elif folder in self.path(parent):
            pytest.raises(ValueError, self.real.move, folder, parent)
        else:
            self.real.move(folder, parent)
            self.parent[folder] = parent

    @rule(folder=folders)
    def delete(self, folder):
        if folder not in self.parent:
            pytest.raises(KeyError, self.real.delete, folder)
        elif folder == 0:
            pytest.raises(ValueError, self.real.delete, folder)
        else:
            doomed = [each for each in self.parent if folder in self.path(each)]
            assert self.real.delete(folder) == len(doomed)
            for each in doomed:
                del self.parent[each]

    @rule(group=groups, folder=folders, level=st.integers(-1, 4))
    def grant(self, group, folder, level):
        if folder not in self.parent:
            pytest.raises(KeyError, self.real.grant, group, folder, level)
        elif not 0 <= level <= 3:
            pytest.raises(ValueError, self.real.grant, group, folder, level)
        else:
            self.real.grant(group, folder, level)
            self.grants[group, folder] = level

    @rule(group=groups, folder=folders)
    def revoke(self, group, folder):
        if folder not in self.parent:
            pytest.raises(KeyError, self.real.revoke, group, folder)
        else:
            assert self.real.revoke(group, folder) == ((group, folder) in self.grants)
            self.grants.pop((group, folder), None)

    @rule(user=users, group=groups)
    def join(self, user, group):
        self.real.join(user, group)
        self.members.add((user, group))

    @rule(user=users, group=groups)
    def leave(self, user, group):
        self.real.leave(user, group)
        self.members.discard((user, group))

    @invariant()
    def agrees(self):
        for folder in range(self.last_id + 1):
            if folder in self.parent:
                assert self.real.path(folder) == self.path(folder)
                for user in USERS:
                    assert self.real.level(user, folder) == self.level(user, folder)
            else:
                pytest.raises(KeyError, self.real.path, folder)
                pytest.raises(KeyError, self.real.level, USERS[0], folder)
