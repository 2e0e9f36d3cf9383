"""Permissions that groups hold on a tree of folders."""

from __future__ import annotations

from collections.abc import Iterator

ROOT = 0
LEVELS = range(4)


class AccessControl:
    """A user's level on a folder is from 0 (none) to 3 (owner).

    It is settled by the nearest folder, from that one up to the root, with a grant to any of the
    user's groups. The highest of those grants counts, so a grant of 0 shuts off what is above.
    Answers are cached for each folder and user.
    """

    def __init__(self) -> None:
        self._parent: dict[int, int | None] = {ROOT: None}
        self._children: dict[int, set[int]] = {ROOT: set()}
        self._grants: dict[int, dict[str, int]] = {ROOT: {}}
        self._groups: dict[str, set[str]] = {}
        self._cache: dict[int, dict[str, int]] = {}
        self._last_id = ROOT

    def path(self, folder: int) -> list[int]:
        """The folder and its ancestors, nearest first."""
        path = [folder]
        while (parent := self._parent[path[-1]]) is not None:
            path.append(parent)
        return path

    def level(self, user: str, folder: int) -> int:
        self._require(folder)
        known = self._cache.setdefault(folder, {})
        if user not in known:
            known[user] = self._resolve(user, folder)
        return known[user]

    def create(self, parent: int) -> int:
        self._require(parent)
        self._last_id += 1
        folder = self._last_id
        self._parent[folder] = parent
        self._children[folder], self._grants[folder] = set(), {}
        self._children[parent].add(folder)
        return folder

    def move(self, folder: int, parent: int) -> None:
        self._require(folder, parent)
        if folder in self.path(parent):
            raise ValueError("a folder cannot go inside itself")
        self._detach(folder)
        self._parent[folder] = parent
        self._children[parent].add(folder)
        self._forget_below(folder)

    def delete(self, folder: int) -> int:
        """Delete a folder with all that is in it, and tell how many folders went."""
        self._require(folder)
        if folder == ROOT:
            raise ValueError("the root cannot be deleted")
        doomed = list(self._subtree(folder))
        self._detach(folder)
        for each in doomed:
            del self._parent[each], self._children[each], self._grants[each]
            self._cache.pop(each, None)
        return len(doomed)

    def grant(self, group: str, folder: int, level: int) -> None:
        self._require(folder)
        if level not in LEVELS:
            raise ValueError(f"there is no level {level}")
        if self._grants[folder].get(group) != level:
            self._grants[folder][group] = level
            self._forget_below(folder)

    def revoke(self, group: str, folder: int) -> bool:
        self._require(folder)
        if self._grants[folder].pop(group, None) is None:
            return False
        self._forget_below(folder)
        return True

    def join(self, user: str, group: str) -> None:
        self._groups.setdefault(user, set()).add(group)
        self._forget_user(user)

    def leave(self, user: str, group: str) -> None:
        self._groups.get(user, set()).discard(group)
        self._forget_user(user)

    def _require(self, *folders: int) -> None:
        for folder in folders:
            if folder not in self._parent:
                raise KeyError(folder)

    def _resolve(self, user: str, folder: int) -> int:
        groups = self._groups.get(user, set())
        for each in self.path(folder):
            levels = [level for group, level in self._grants[each].items() if group in groups]
            if levels:
                return max(levels)
        return 0

    def _detach(self, folder: int) -> None:
        parent = self._parent[folder]
        if parent is not None:
            self._children[parent].discard(folder)

    def _subtree(self, folder: int) -> Iterator[int]:
        stack = [folder]
        while stack:
            each = stack.pop()
            yield each
            stack.extend(self._children[each])

    def _forget_below(self, folder: int) -> None:
        for each in self._subtree(folder):
            self._cache.pop(each, None)

    def _forget_user(self, user: str) -> None:
        for known in self._cache.values():
            known.pop(user, None)
