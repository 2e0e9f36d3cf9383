"""Gathering refinement lines. A later block's lines for an operation replace an earlier one's."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from gent.common import resources
from gent.common.errors import Problems, counted, error, nearest
from gent.language.spec.model import Operation, Refinement, Sort, Spec
from gent.language.syntax import tree

Placed = tuple[Sort | None, tree.Directive]  # With the sort of its block.


@dataclass
class Lines:
    spellings: dict[Operation, list[tree.Spelling]] = field(default_factory=dict)
    hidden: set[Operation] = field(default_factory=set)
    optional: set[Operation] = field(default_factory=set)
    concurrent: set[Operation] = field(default_factory=set)
    ignored: dict[Sort | None, set[Operation]] = field(default_factory=dict)
    directives: list[Placed] = field(default_factory=list)

    def of_kind(self, *kinds: str) -> list[Placed]:
        return [placed for placed in self.directives if placed[1].kind in kinds]


def gather(spec: Spec, blocks: Iterable[Refinement], problems: Problems) -> Lines:
    lines = Lines()
    for sort, block in blocks:
        fresh: dict[Operation, list[tree.Spelling]] = {}
        concurrent: set[Operation] = set()
        for line in block:
            with problems:
                if isinstance(line, tree.Spelling):
                    operation = _operation(spec, sort, line.name, len(line.parameters))
                    fresh.setdefault(operation, []).append(line)
                    lines.hidden.discard(operation)
                elif line.kind == "concurrent":
                    concurrent |= {_operation(spec, sort, name, None) for name in line.names}
                elif line.kind in ("hidden", "optional", "ignores"):
                    named = {_operation(spec, sort, name, None) for name in line.names}
                    if line.kind == "ignores":
                        lines.ignored.setdefault(sort, set()).update(named)
                    else:
                        (lines.hidden if line.kind == "hidden" else lines.optional).update(named)
                else:
                    lines.directives.append((sort, line))
        if any(_is_rebound_creator(lines, operation) for operation in fresh):
            # The class is made in another way, so guesses at its constructor are off.
            for earlier in lines.spellings.values():
                earlier[:] = [each for each in earlier if not _guesses_at_creator(each)]
        lines.spellings |= fresh
        lines.concurrent = concurrent or lines.concurrent
    return lines


def serves_many(line: tree.Spelling) -> bool:
    """Whether the line was written with no knowledge of this class."""
    return bool(line.optional) or is_from_library(line)


def is_from_library(line: tree.Spelling) -> bool:
    return resources.in_library(line.code.source.path)


def _guesses_at_creator(line: tree.Spelling) -> bool:
    return bool(line.optional) and any(each in line.code.text for each in ("Impl(", "Impl.from"))


def _is_rebound_creator(lines: Lines, operation: Operation) -> bool:
    return operation.constructor and operation.changed is None and operation in lines.spellings


def _operation(spec: Spec, sort: Sort | None, name: tree.Name, count: int | None) -> Operation:
    named = [each for each in spec.operations if each.name == name.text]
    if not named:
        hint = nearest(name.text, [each.name for each in spec.operations])
        raise error(f"the spec has no operation called `{name.text}`", name.span, hint)
    fitting = [
        each
        for each in named
        if count is None or 0 <= len(each.arguments) - count <= len(each.defaults)
    ]
    if not fitting:
        takes = counted(len(named[0].arguments), "argument")
        raise error(f"`{name.text}` takes {takes}, not {count}", name.span)
    return min(fitting, key=lambda each: each.home != sort)
