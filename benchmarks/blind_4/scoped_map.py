"""A mapping with nested scopes, as for a symbol table or a template's context."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


@dataclass
class _Binding(Generic[V]):
    depth: int
    value: V


class ScopedMap(Generic[K, V]):
    """Each name has a stack of bindings, so a look-up does not walk the scopes."""

    def __init__(self) -> None:
        self._bindings: dict[K, list[_Binding[V]]] = {}
        self._scopes: list[set[K]] = [set()]
        self._flat: dict[K, V] | None = None

    @property
    def depth(self) -> int:
        return len(self._scopes) - 1

    def _unbind(self, name: K) -> None:
        stack = self._bindings[name]
        stack.pop()
        if not stack:
            del self._bindings[name]
        self._flat = None

    def _close(self) -> set[K]:
        if self.depth == 0:
            raise IndexError("the global scope cannot be closed")
        return self._scopes.pop()

    def enter(self) -> None:
        self._scopes.append(set())

    def leave(self) -> None:
        """Close the innermost scope, and forget its names."""
        for name in self._close():
            self._unbind(name)

    def merge(self) -> None:
        """Close the innermost scope, and hand its names to the one around it."""
        names = self._close()
        for name in names:
            stack = self._bindings[name]
            if name in self._scopes[-1]:
                del stack[-2]
            stack[-1].depth = self.depth
        self._scopes[-1] |= names

    def define(self, name: K, value: V) -> None:
        """Bind a name in the innermost scope."""
        if name in self._scopes[-1]:
            self._bindings[name][-1].value = value
        else:
            self._scopes[-1].add(name)
            self._bindings.setdefault(name, []).append(_Binding(self.depth, value))
        if self._flat is not None:
            self._flat[name] = value

    def define_global(self, name: K, value: V) -> None:
        """Bind a name in the outermost scope, under any bindings that hide it."""
        stack = self._bindings.setdefault(name, [])
        if name in self._scopes[0]:
            stack[0].value = value
        else:
            self._scopes[0].add(name)
            stack.insert(0, _Binding(0, value))
        if self._flat is not None:
            self._flat[name] = stack[-1].value

    def assign(self, name: K, value: V) -> None:
        """Change the nearest binding of a name."""
        self._bindings[name][-1].value = value
        self._flat = None

    def undefine(self, name: K) -> None:
        """Remove a name from the innermost scope."""
        self._scopes[-1].remove(name)
        self._unbind(name)

    def lookup(self, name: K) -> V:
        return self._bindings[name][-1].value

    def depth_of(self, name: K) -> int:
        return self._bindings[name][-1].depth

    def __contains__(self, name: object) -> bool:
        return name in self._bindings

    def flatten(self) -> dict[K, V]:
        if self._flat is None:
            self._flat = {name: stack[-1].value for name, stack in self._bindings.items()}
        return dict(self._flat)

    def copy(self) -> ScopedMap[K, V]:
        other: ScopedMap[K, V] = ScopedMap()
        other._scopes = [set(names) for names in self._scopes]
        for name, stack in self._bindings.items():
            other._bindings[name] = [_Binding(b.depth, b.value) for b in stack]
        return other
