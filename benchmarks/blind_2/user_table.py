"""An in-memory table of users, with two indexes and nested transactions."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple


class Row(NamedTuple):
    email: str
    team: int


class UserTable:
    """Emails are unique. Ids count up from 1 and are never used again, even after a rollback.

    A transaction is a mark in an undo log, which has the earlier row for each write.
    """

    def __init__(self) -> None:
        self._rows: dict[int, Row] = {}
        self._by_email: dict[str, int] = {}
        self._by_team: dict[int, set[int]] = {}
        self._next_id = 1
        self._undo: list[tuple[int, Row | None]] = []
        self._marks: list[int] = []

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def depth(self) -> int:
        """How many transactions are open."""
        return len(self._marks)

    def get(self, user: int) -> Row:
        return self._rows[user]

    def find(self, email: str) -> int | None:
        return self._by_email.get(email)

    def members(self, team: int) -> list[int]:
        return sorted(self._by_team.get(team, ()))

    def teams(self) -> list[int]:
        """The teams that have a member."""
        return sorted(self._by_team)

    def insert(self, email: str, team: int) -> int:
        if email in self._by_email:
            raise ValueError(f"{email!r} is taken")
        user = self._next_id
        self._next_id += 1
        self._write(user, Row(email, team))
        return user

    def insert_many(self, emails: Iterable[str], team: int) -> list[int]:
        """Insert all of the users or none."""
        batch = list(emails)
        if len(set(batch)) < len(batch) or any(email in self._by_email for email in batch):
            raise ValueError("an email is taken")
        return [self.insert(email, team) for email in batch]

    def update(self, user: int, email: str, team: int) -> None:
        if user not in self._rows:
            raise KeyError(user)
        if self._by_email.get(email, user) != user:
            raise ValueError(f"{email!r} is taken")
        self._write(user, Row(email, team))

    def delete(self, user: int) -> None:
        if user not in self._rows:
            raise KeyError(user)
        self._write(user, None)

    def merge_teams(self, source: int, target: int) -> int:
        """Move every member of `source` to `target`, and tell how many there were."""
        moved = self.members(source)
        for user in moved:
            self._write(user, self._rows[user]._replace(team=target))
        return len(moved)

    def begin(self) -> None:
        self._marks.append(len(self._undo))

    def commit(self) -> None:
        """End the innermost transaction. An outer one can still undo its writes."""
        self._pop_mark()
        if not self._marks:
            self._undo.clear()

    def rollback(self) -> None:
        mark = self._pop_mark()
        while len(self._undo) > mark:
            self._apply(*self._undo.pop())

    def _pop_mark(self) -> int:
        if not self._marks:
            raise RuntimeError("no transaction is open")
        return self._marks.pop()

    def _write(self, user: int, row: Row | None) -> None:
        if self._marks:
            self._undo.append((user, self._rows.get(user)))
        self._apply(user, row)

    def _apply(self, user: int, row: Row | None) -> None:
        old = self._rows.pop(user, None)
        if old is not None:
            del self._by_email[old.email]
            self._by_team[old.team].remove(user)
            if not self._by_team[old.team]:
                del self._by_team[old.team]
        if row is not None:
            self._rows[user] = row
            self._by_email[row.email] = user
            self._by_team.setdefault(row.team, set()).add(user)
