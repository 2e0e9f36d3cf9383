"""Decides which targets of a build must run, and when they may."""

from __future__ import annotations

from collections.abc import Iterable


class CycleError(Exception):
    """A rule would make a target depend on itself."""


class BuildPlanner:
    """A name with a rule is a target, and any other is a source file.

    A target is dirty unless its last build began with the inputs that it has now, at their
    present versions. It is stale if it is dirty, or if an input is stale.
    """

    def __init__(self, jobs: int) -> None:
        if jobs < 1:
            raise ValueError("at least one job is needed")
        self._jobs = jobs
        self._inputs: dict[str, frozenset[str]] = {}
        self._users: dict[str, set[str]] = {}
        self._versions: dict[str, int] = {}
        self._built: dict[str, dict[str, int]] = {}
        self._running: dict[str, dict[str, int]] = {}
        self._stale: dict[str, bool] = {}

    def _downstream(self, name: str) -> set[str]:
        """The name, and all that depend on it."""
        seen, stack = {name}, [name]
        while stack:
            for user in self._users.get(stack.pop(), ()):
                if user not in seen:
                    seen.add(user)
                    stack.append(user)
        return seen

    def _invalidate(self, name: str) -> None:
        for affected in self._downstream(name):
            self._stale.pop(affected, None)

    def _stamps(self, target: str) -> dict[str, int]:
        return {name: self._versions.get(name, 0) for name in self._inputs[target]}

    def _unlink(self, target: str) -> None:
        for name in self._inputs.pop(target, ()):
            self._users[name].discard(target)

    def define(self, target: str, inputs: Iterable[str]) -> None:
        """Add or replace a rule. A job that is running goes on with its old inputs."""
        needed = frozenset(inputs)
        if needed & self._downstream(target):
            raise CycleError(target)
        self._unlink(target)
        self._inputs[target] = needed
        for name in needed:
            self._users.setdefault(name, set()).add(target)
        self._invalidate(target)

    def undefine(self, target: str) -> None:
        """Make a target a source file again, and cancel its job."""
        if target not in self._inputs:
            raise KeyError(target)
        self._unlink(target)
        self._built.pop(target, None)
        self._running.pop(target, None)
        self._invalidate(target)

    def touch(self, name: str) -> None:
        """The file's content has changed."""
        self._versions[name] = self._versions.get(name, 0) + 1
        self._invalidate(name)

    def is_stale(self, name: str) -> bool:
        if name not in self._inputs:
            return False
        if name not in self._stale:
            dirty = self._built.get(name) != self._stamps(name)
            self._stale[name] = dirty or any(map(self.is_stale, self._inputs[name]))
        return self._stale[name]

    def _is_ready(self, target: str) -> bool:
        return (
            self.is_stale(target)
            and target not in self._running
            and not any(map(self.is_stale, self._inputs[target]))
        )

    def ready(self) -> list[str]:
        return sorted(filter(self._is_ready, self._inputs))

    def start(self) -> str | None:
        """Start the first ready target, if there is one and a job is free."""
        ready = self.ready()
        if not ready or len(self._running) >= self._jobs:
            return None
        self._running[ready[0]] = self._stamps(ready[0])
        return ready[0]

    def finish(self, target: str, changed: bool = True) -> None:
        """A job succeeded. If its output is as it was, its users need not run."""
        self._built[target] = self._running.pop(target)
        if changed:
            self._versions[target] = self._versions.get(target, 0) + 1
        self._invalidate(target)

    def fail(self, target: str) -> None:
        """A job failed, and may have left half an output."""
        del self._running[target]
        if self._built.pop(target, None) is not None:
            self._invalidate(target)
