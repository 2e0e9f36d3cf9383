"""Binding a spec to Python: the refinement's lines first, then convention."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import replace

from gent.binding.directives import read_directives
from gent.binding.entries import (
    CLOCK,
    default_notes,
    exception_text,
    opaque_sorts,
    waiting,
    with_defaults_left_out,
)
from gent.binding.fragments import Fragment
from gent.binding.imports import Imports
from gent.binding.inspection import member
from gent.binding.lines import gather, is_from_library
from gent.binding.loops import needs_running_loop
from gent.binding.model import Bindings, Spelling
from gent.binding.operations import OperationBinder
from gent.binding.reader import Reader
from gent.binding.targets import VARIANT, Target, find_targets
from gent.binding.untested import note_untested
from gent.binding.values import Values
from gent.common.errors import Problems, error
from gent.common.names import Names
from gent.language.spec.model import Operation, Refinement, Sort, Spec
from gent.language.spec.sorts import within


def bind(
    spec: Spec,
    impls: Sequence[str],
    extra: Sequence[Refinement],
    reserved: Names,
    own_imports: Mapping[str, str],
) -> Bindings:
    """`reserved` and `own_imports` are what the emitted file has besides the user's code."""
    return _Binder(spec, impls, extra, Imports(reserved, own_imports)).bind()


def check_refinement(spec: Spec) -> None:
    """Check the spec's own refinement lines, with `Impl` standing for a class not yet named."""
    binder = _Binder(spec, [], [], Imports(Names(), {}))
    for sort in (None, *spec.sorts_of_kind("data")):
        binder.targets[sort] = Target([], ["Impl"])
    read_directives(binder.lines, binder.reader, binder.values, binder.problems)
    for operation, lines in binder.lines.spellings.items():
        for line in lines:
            with binder.problems:
                binder.reader.spelling(operation, line)
    binder.problems.stop_if_any()


class _Binder:
    def __init__(
        self, spec: Spec, impls: Sequence[str], extra: Sequence[Refinement], imports: Imports
    ) -> None:
        self.spec, self.imports = spec, imports
        self.problems, self.bindings = Problems(), Bindings()
        self.targets = find_targets(spec, impls, imports)
        self.lines = gather(spec, [*spec.refinements, *extra], self.problems)
        self.reader = Reader(spec, imports, self.targets, self.bindings)
        self.values = Values(spec, imports, self.bindings)
        self.operations = OperationBinder(self.reader, self.lines, self.values)
        refined = {
            operation.result
            for operation, lines in self.lines.spellings.items()
            if operation.constructor and not all(map(is_from_library, lines))
        }
        self.real = [s for s in spec.sorts_of_kind("data") if s in self.targets or s in refined]

    def bind(self) -> Bindings:
        bindings, spec = self.bindings, self.spec
        if not self.targets and not self.lines.spellings:
            raise error("there is nothing to test", hint="Name the class with `--impl pkg.Class`.")
        read_directives(self.lines, self.reader, self.values, self.problems)
        self.problems.stop_if_any()
        # Creators come first, since they show which class a factory makes.
        ordered = sorted(
            spec.operations, key=lambda op: (op.receiver is not None, not op.constructor)
        )
        for operation in ordered:
            with self.problems:
                if reason := self._why_hidden(operation):
                    bindings.unbound[operation] = reason
                else:
                    self.operations.bind(operation)
        self.problems.stop_if_any()
        abstract = {op: bindings.spellings.pop(op, []) for op in spec.operations if op.of_parameter}
        self.values.settle(abstract)
        self._name_mock_attributes(abstract)
        self.operations.try_guesses(self.problems)
        bindings.spellings = {
            op: each for op in spec.operations if (each := bindings.spellings.get(op))
        }
        for sort in self.real:
            self._classify(sort)
        owners = (owner for each in self.targets.values() for owner in each.owners if owner)
        bindings.needs_loop = any(map(needs_running_loop, owners))
        self._bind_entries()
        bindings.opaque = [each for each in opaque_sorts(spec) if self.values.may_be_opaque(each)]
        note_untested(spec, bindings, self.targets)
        targets = self.targets.values()
        bindings.variants = next((t.expressions for t in targets if t.expression == VARIANT), [])
        bindings.titles = list(dict.fromkeys(target.title for target in targets))
        bindings.concurrent = [each for each in spec.operations if each in self.lines.concurrent]
        bindings.imports = list(dict.fromkeys(self.imports.used))
        bindings.names |= self.imports.namespace.keys()
        return bindings

    def _bind_entries(self) -> None:
        bindings = self.bindings
        for operation, spellings in bindings.spellings.items():
            if operation.defaults:
                full = self.operations.guesses.in_full(spellings)
                spellings[:] = with_defaults_left_out([*spellings, *full])
                entry, target = self.spec.entries.get(operation), self.reader.target(operation.home)
                bindings.notes += default_notes(spellings, entry, target)
            cases = self.spec.entries[operation].cases if operation in self.spec.entries else ()
            for name in filter(None, (case.exception for case in cases)):
                with self.problems:
                    text = exception_text(name, self.reader.target(operation.home), self.imports)
                    bindings.exceptions.setdefault(operation, {})[name.text] = text
        for sort, machine in self.spec.machines.items():
            if machine.wait and machine.wait not in bindings.spellings and sort in self.real:
                helpers = bindings.collaborators.setdefault(sort, {})
                bindings.collaborators[sort] = {CLOCK: Fragment("gent.FakedTime()")} | helpers
                bindings.spellings[machine.wait] = [waiting(machine.wait, bindings.awaits)]
                del bindings.unbound[machine.wait]
        self.problems.stop_if_any()

    def _why_hidden(self, operation: Operation) -> str | None:
        if operation in self.lines.hidden or (
            operation.hidden and operation not in self.lines.spellings
        ):
            return f"`{operation.name}` is hidden"
        entry = self.spec.entries.get(operation)
        sorts = [each for sort in self.spec.sorts_of_call(operation) for each in within(sort)]
        inner = [part for sort in sorts for part in sort.parts]
        if entry and entry.result:
            inner.append(entry.result)
        for sort in inner:
            if sort.kind == "data" and not self.spec.is_enumeration(sort):
                return f"`{operation.name}` has a `{sort.name}` where gent can only check values"
        absent = [sort for sort in sorts if sort.kind == "data" and sort not in self.real]
        if not absent or operation.of_parameter:
            return None
        written = self.lines.spellings.get(operation)
        if written and not is_from_library(written[0]) and operation.home not in absent:
            hint = f"Add `--impl {absent[0].name}=pkg.Class`, or lines for its constructors."
            raise error(f"`{absent[0].name}` has no class", written[0].name.span, hint)
        return f"`{absent[0].name}` has no class (see --impl SORT=CLASS)"

    def _classify(self, sort: Sort) -> None:
        """Settle whether a sort's values are constants or objects, and whether `==` is used."""
        bindings = self.bindings
        makers = {each: bindings.first(each) for each in self.spec.constructors(sort)}
        members = {
            each: spelling.code
            for each, spelling in makers.items()
            if spelling and not any(isinstance(n, ast.Call) for n in ast.walk(spelling.code.tree))
        }
        if self.spec.is_enumeration(sort) and len(members) == len(makers):
            bindings.members[sort] = members
            for operation, spellings in bindings.spellings.items():
                if operation.result == sort:
                    spellings[:] = [replace(each, style="is") for each in spellings]
            return
        bindings.objects.append(sort)
        owners = self.targets[sort].owners if sort in self.targets else [None]
        unused = any(each == sort for each, _ in self.lines.of_kind("unused"))
        has_equality = all(
            owner and member(owner, "__eq__") not in (None, object.__eq__) for owner in owners
        )
        if has_equality and not unused and sort not in self.spec.machines:
            bindings.comparable[sort] = self.lines.ignored.get(sort, set())

    def _name_mock_attributes(self, abstract: dict[Operation, list[Spelling]]) -> None:
        for operation, spellings in abstract.items():
            for spelling in spellings:
                if name := spelling.code.member:
                    is_called = spelling.code.text.endswith(")")
                    self.bindings.mock_attributes[operation] = (name, is_called)
