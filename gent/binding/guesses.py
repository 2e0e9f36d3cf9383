"""A spelling for an operation that has no line: the first that convention gives for every class."""

from dataclasses import replace

from gent.binding.convention import by_convention
from gent.binding.entries import default_parameters, with_defaults_left_out
from gent.binding.lines import Lines
from gent.binding.model import Spelling
from gent.binding.reader import Reader
from gent.binding.targets import Target
from gent.language.spec.model import Operation
from gent.language.spec.terms import variables


class Guesses:
    def __init__(self, reader: Reader, lines: Lines) -> None:
        self.reader, self.lines = reader, lines
        self.misfits: dict[Operation, dict[str, str]] = {}  # Why each member is not the operation.

    def spelling(self, operation: Operation) -> Spelling | None:
        """A member may have no parameter where the spec has a default, as `x[k]` has none."""
        if guess := self._with_every_argument(operation):
            return guess
        for count in range(1, len(operation.defaults) + 1):
            short = replace(operation, arguments=operation.arguments[:-count], defaults=())
            if guess := self._with_every_argument(short, operation):
                parameters = guess.parameters + default_parameters(operation, count)
                style = "does" if self._changes_and_returns(operation) else guess.style
                return replace(
                    guess, operation=operation, parameters=parameters, left_out=count, style=style
                )
        return None

    def in_full(self, spellings: list[Spelling]) -> list[Spelling]:
        """Where each line leaves a default out: the call of the same member with every argument."""
        first = spellings[0]
        if not all(each.left_out for each in spellings):
            return []
        if guess := self._with_every_argument(first.operation):
            pairs = zip(guess.parameters, first.parameters, strict=True)
            code = guess.code.with_names({old.name: new.name for old, new in pairs})
            full = replace(first, code=code, left_out=0)
            if any(each.code == first.code for each in with_defaults_left_out([full])):
                return [full]
        return []

    def _with_every_argument(
        self, operation: Operation, whole: Operation | None = None
    ) -> Spelling | None:
        """`whole` is the spec's operation, if this is one with its last arguments left off."""
        target = self.reader.target(operation.home)
        if target is None:
            return None
        entry = self.reader.spec.entries.get(whole or operation)
        names = [each.name for each in variables(entry.call)] if entry else []
        first, *others = (list(by_convention(operation, *each, names)) for each in target.classes)
        for spelling in first:
            if spelling.code.member in self.misfits.get(operation, ()):
                continue
            alike = [[each for each in way if each.code == spelling.code] for way in others]
            if not all(alike) or self._is_taken(operation, spelling, target):
                continue
            code = spelling.code.with_names({"Impl": target.expression})
            if not self._changes_and_returns(operation):
                agreed = all(way[0].style == spelling.style for way in alike)
                return replace(spelling, code=code, style=spelling.style if agreed else "either")
            if code.is_expression:
                return replace(spelling, code=code, style="does")
        return None

    def _changes_and_returns(self, operation: Operation) -> bool:
        entry = self.reader.spec.entries.get(operation)
        return bool(entry and entry.result and operation.constructor)

    def _is_taken(self, operation: Operation, spelling: Spelling, target: Target) -> bool:
        """Whether `Impl(args)` would stand for two different creators."""
        return spelling.code.text.startswith("Impl(") and any(
            other.arguments == operation.arguments
            and other.result == operation.result
            and other not in self.lines.spellings
            and bound[0].code.text.startswith(f"{target.expression}(")
            for other, bound in self.reader.bindings.spellings.items()
            if bound
        )
