"""One set of names for the code under test and its reference, so that one text calls either."""

import builtins
import inspect
import sys
from collections.abc import Sequence
from typing import Any

from gent.binding.contracts.naming import Naming


class PairedNaming(Naming):
    """A class of the reference's module goes by the name of its namesake in the code under test.

    `swaps` has what each such name stands for on the reference's side.
    """

    def __init__(self, taken: Sequence[str], modules: Sequence[str], new: Any, old: Any) -> None:
        super().__init__(taken, modules)
        self.new, self.old = new, old
        self.swaps: dict[str, str] = {}
        self.reference_names: dict[str, Any] = {}  # Every name, as that side has it.
        self.aliases: list[str] = []

    def name(self, module: str, path: str = "") -> str:
        ours, theirs = getattr(self.new, path, None), getattr(self.old, path, None)
        is_theirs = theirs is not None and theirs is getattr(sys.modules.get(module), path, None)
        if is_theirs and inspect.isclass(ours) and ours is not theirs:
            return self.pair(super().name(self.new.__name__, path), super().name(module, path))
        found = super().name(module, path)
        self.refresh()
        return found

    def pair(self, new: str, old: str) -> str:
        """One name for both."""
        if old in self.swaps.values():
            return next(name for name, each in self.swaps.items() if each == old)
        if not new.isidentifier() or hasattr(builtins, new):
            alias = self.names.fresh("Impl")
            self.aliases.append(f"{alias} = {new}")
            new = alias
        self.swaps[new] = old
        self.refresh()
        return new

    def refresh(self) -> None:
        known = self.imports.namespace
        self.reference_names.update(known | {n: eval(old, known) for n, old in self.swaps.items()})
