"""Which of an operation's lines suit the class. One that the user wrote for it always does."""

import shlex
from collections.abc import Collection
from typing import NamedTuple

from gent.binding.extras import gives_as_keyword, is_text, not_offered
from gent.binding.fragments import read_fragment
from gent.binding.lines import Lines, serves_many
from gent.binding.needs import lacks, members_used
from gent.binding.promises import unpromised
from gent.binding.reader import Reader
from gent.binding.settings import as_attribute
from gent.binding.targets import Target
from gent.binding.values import Values
from gent.language.spec.model import Operation
from gent.language.syntax import tree


class Choice(NamedTuple):
    lines: list[tree.Spelling]
    gap: str | None = None  # What the class lacks for one of the others.
    is_required: bool = False  # Whether that one is not optional, so that nothing else will do.
    is_unpromised: bool = False  # Whether some lines fit, but the class has promised none of them.


class Chooser:
    def __init__(self, reader: Reader, lines: Lines, values: Values) -> None:
        self.reader, self.lines, self.values = reader, lines, values
        self.spec, self.bindings = reader.spec, reader.bindings

    def choose(self, operation: Operation, misfits: Collection[str]) -> Choice:
        """`misfits` are the members that have turned out to mean something else."""
        written = self.lines.spellings.get(operation, [])
        gaps = [(line, self._lacking(operation, line, misfits)) for line in written]
        for line, gap in gaps:
            if gap and not line.optional:
                return Choice([], gap, is_required=True)
        fitting = [line for line, gap in gaps if not gap]
        # An `otherwise` line counts only if it is the first that fits.
        fitting[1:] = [line for line in fitting[1:] if line.optional != "otherwise"]
        if written and written[0].optional == "otherwise" and self._has_rival(operation):
            fitting = []
        lines = [line for line in fitting if self._is_promised(operation, line)]
        first_gap = gaps[0][1] if gaps else None
        return Choice(lines, first_gap, is_unpromised=bool(fitting) and not lines)

    def _has_rival(self, operation: Operation) -> bool:
        """Whether it is an optional creator, and an earlier one is bound."""
        bound = [e for e in self.bindings.spellings if e.new and e.result == operation.result]
        return operation.new and operation in self.lines.optional and bool(bound)

    def _target(self, operation: Operation, line: tree.Spelling) -> Target | None:
        """None unless there is a class that the line may not suit."""
        return self.reader.target(operation.home) if serves_many(line) else None

    def _lacking(
        self, operation: Operation, line: tree.Spelling, misfits: Collection[str]
    ) -> str | None:
        if (target := self._target(operation, line)) is None:
            return None
        code = as_attribute(read_fragment(line.code, statement=True), operation, self.spec, target)
        if line.optional and code.member in misfits:
            return f"a `{code.member}` that fits"
        for factory, owner in target.classes:
            objects = _objects(operation, line) if owner else set()
            if gap := lacks(owner or object, factory, code.tree, objects):
                return gap
            if owner and line.optional and operation in self.lines.optional:
                if gap := not_offered(owner, code.tree, objects, self._builders(owner)):
                    return gap
        for each, sort in zip(line.parameters, operation.arguments, strict=False):
            if gives_as_keyword(code.tree, each.text) and not is_text(self.values.only(sort)):
                return "text for keys"
        return None

    def _builders(self, owner: type) -> list[str]:
        """The members that the constructors of an algebraic spec are bound to."""
        found: list[str] = []
        for operation in self.spec.operations:
            spelling = self.bindings.first(operation)
            if spelling and operation.constructor and operation not in self.spec.entries:
                names = [each.name for each in spelling.parameters]
                found += members_used(owner, spelling.code.tree, names)
        return found

    def _is_promised(self, operation: Operation, line: tree.Spelling) -> bool:
        """Where it is not, a note has the line with which the user can opt in."""
        if (target := self._target(operation, line)) is None or operation.constructor:
            return True
        code, objects = read_fragment(line.code, statement=True), _objects(operation, line)
        for factory, owner in target.classes:
            if why := unpromised(owner or object, factory, code.tree, objects):
                names = ", ".join(each.text for each in line.parameters)
                own = f"{operation.name}({names}) {'does' if line.does else 'is'} {code.text}"
                note = f"the class does not {why}. To test that, add --bind {shlex.quote(own)}"
                self.bindings.notes.append(note)
                return False
        return True


def _objects(operation: Operation, line: tree.Spelling) -> set[str]:
    """The line's names for objects of the class."""
    pairs = zip(line.parameters, operation.arguments, strict=False)
    return {name.text for name, sort in pairs if sort == operation.home}
