"""Binding a spec to Python: the refinement's lines first, then convention."""

import ast
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace

from gent.binding.arguments import filled_in
from gent.binding.convention import by_convention, parameters_of
from gent.binding.entries import (
    CLOCK,
    default_notes,
    default_parameters,
    exception_text,
    opaque_sorts,
    waiting,
    with_defaults_left_out,
)
from gent.binding.extras import gives_as_keyword, is_text, not_offered
from gent.binding.fragments import Fragment, read_fragment
from gent.binding.hints import rejects_mocks, unmatched
from gent.binding.imports import Imports
from gent.binding.inspection import member
from gent.binding.lines import gather
from gent.binding.model import Bindings, Spelling
from gent.binding.needs import lacks, members_used
from gent.binding.probing import adapted, fitted, probe
from gent.binding.promises import unpromised
from gent.binding.reader import Reader
from gent.binding.targets import VARIANT, Target, find_targets
from gent.binding.trials import Trial, member_used
from gent.binding.untested import note_untested
from gent.binding.values import Values
from gent.common import resources
from gent.common.errors import GentError, Problems, error
from gent.common.names import Names
from gent.language.spec.model import Operation, Refinement, Sort, Spec
from gent.language.spec.sorts import within
from gent.language.syntax import tree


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
    binder.read_directives()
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
        self.misfits: dict[Operation, dict[str, str]] = {}  # Why each member is not the operation.
        refined = {
            operation.result
            for operation, lines in self.lines.spellings.items()
            if operation.constructor and not all(map(_is_library, lines))
        }
        self.real = [s for s in spec.sorts_of_kind("data") if s in self.targets or s in refined]

    def bind(self) -> Bindings:
        bindings, spec = self.bindings, self.spec
        if not self.targets and not self.lines.spellings:
            raise error("there is nothing to test", hint="Name the class with `--impl pkg.Class`.")
        self.read_directives()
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
                    self._bind_operation(operation)
        self.problems.stop_if_any()
        abstract = {op: bindings.spellings.pop(op, []) for op in spec.operations if op.of_parameter}
        self.values.settle(abstract)
        self._name_mock_attributes(abstract)
        self._try_guesses()
        bindings.spellings = {
            op: each for op in spec.operations if (each := bindings.spellings.get(op))
        }
        for sort in self.real:
            self._classify(sort)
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

    def read_directives(self) -> None:
        bindings = self.bindings
        for _, line in self.lines.of_kind("import"):
            with self.problems:
                self.imports.add_line(read_fragment(line.code, imports=True), line.code)
        for sort, line in self.lines.of_kind("fixture"):
            bindings.fixtures += [n.text for n in line.names if n.text not in bindings.fixtures]
            if sort and any(name.text == "tmp_path" for name in line.names):
                # Objects of one test must not meet in one file.
                self.imports.add_line(Fragment("import pathlib, tempfile"), line.code)
                folder = Fragment("pathlib.Path(tempfile.mkdtemp(dir=given.tmp_path))")
                own = {"tmp_path": folder.with_names(self.imports.renamed)}
                bindings.collaborators[sort] = own | bindings.collaborators.get(sort, {})
        for sort, machine in self.spec.machines.items():
            if machine.now and self._uses_clock(sort):
                bindings.collaborators.setdefault(sort, {})[CLOCK] = Fragment("gent.Clock()")
        for sort, line in self.lines.of_kind("with", "finally", "in", "also", "from"):
            name = line.names[0].text
            with self.problems:
                if line.sort:
                    self.values.add(line, self.reader.fragment(line.code, sort))
                elif sort is None:
                    raise error(f"`{line.kind}` is for objects, and this spec has none", line.code)
                elif line.kind == "with":
                    code = self.reader.fragment(line.code, sort)
                    bindings.collaborators.setdefault(sort, {})[name] = code
                else:
                    code = self.reader.fragment(line.code, sort, [name], statement=True)
                    bindings.cleanups[sort] = (name, code)

    def _uses_clock(self, sort: Sort) -> bool:
        """Whether a line names gent's clock."""
        lines = [
            each for op, group in self.lines.spellings.items() if op.home == sort for each in group
        ]
        for name in (name for line in lines for name in line.parameters if name.text == CLOCK):
            raise error(
                f"in a spec that uses `now`, `{CLOCK}` is the clock", name.span, "Rename this."
            )
        spans = [span for line in lines for span in (line.code, line.gives) if span]
        spans += [line.code for each, line in self.lines.of_kind("with") if each == sort]
        return any(CLOCK in read_fragment(each, statement=True).names for each in spans)

    def _in_full(self, spellings: list[Spelling]) -> list[Spelling]:
        """Where each line leaves a default out: the call of the same member with every argument."""
        first = spellings[0]
        if not all(each.left_out for each in spellings):
            return []
        guesses = self._guess(first.operation, self.reader.target(first.operation.home))
        for guess in guesses:
            names = {
                old.name: new.name
                for old, new in zip(guess.parameters, first.parameters, strict=True)
            }
            full = replace(first, code=guess.code.with_names(names), left_out=0)
            if any(each.code == first.code for each in with_defaults_left_out([full])):
                return [full]
        return []

    def _bind_entries(self) -> None:
        bindings = self.bindings
        for operation, spellings in bindings.spellings.items():
            if operation.defaults:
                spellings[:] = with_defaults_left_out([*spellings, *self._in_full(spellings)])
                bindings.notes += default_notes(spellings)
            cases = self.spec.entries[operation].cases if operation in self.spec.entries else ()
            for name in filter(None, (case.exception for case in cases)):
                with self.problems:
                    text = exception_text(name, self.reader.target(operation.home), self.imports)
                    bindings.exceptions.setdefault(operation, {})[name.text] = text
        for sort, machine in self.spec.machines.items():
            if machine.wait and machine.wait not in bindings.spellings and sort in self.real:
                helpers = bindings.collaborators.setdefault(sort, {})
                bindings.collaborators[sort] = {CLOCK: Fragment("gent.FakedTime()")} | helpers
                bindings.spellings[machine.wait] = [waiting(machine.wait)]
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
        inner += [entry.result] if entry and entry.result else []
        for sort in inner:
            if sort.kind == "data" and not self.spec.is_enumeration(sort):
                return f"`{operation.name}` has a `{sort.name}` where gent can only check values"
        absent = [sort for sort in sorts if sort.kind == "data" and sort not in self.real]
        if not absent or operation.of_parameter:
            return None
        written = self.lines.spellings.get(operation)
        if written and not _is_library(written[0]) and operation.home not in absent:
            hint = f"Add `--impl {absent[0].name}=pkg.Class`, or lines for its constructors."
            raise error(f"`{absent[0].name}` has no class", written[0].name.span, hint)
        return f"`{absent[0].name}` has no class (see --impl SORT=CLASS)"

    def _bind_operation(self, operation: Operation) -> None:
        target = self.reader.target(operation.home)
        written = self.lines.spellings.get(operation, [])
        gaps = [(line, self._lacking(operation, line, target)) for line in written]
        required = next((gap for line, gap in gaps if gap and not line.optional), None)
        fitting = [] if required else _chosen([line for line, gap in gaps if not gap])
        if written and written[0].optional == "otherwise" and self._has_rival(operation):
            fitting = []
        lines = [line for line in fitting if self._is_promised(operation, line, target)]
        if fitting and not lines:
            self.bindings.unbound[operation] = f"the class does not promise `{operation.name}`"
            return
        spellings = [self._read(operation, line, target) for line in lines]
        is_optional = operation in self.lines.optional
        # An optional operation that has lines is tested by one of those, or not at all.
        has_its_own = operation.of_parameter or (is_optional and operation in self.lines.spellings)
        if not (spellings or required or has_its_own):
            spellings = self._guess(operation, target) or self._guess_short(operation, target)
        if spellings or operation.of_parameter:
            self.bindings.spellings[operation] = spellings
            if target:
                self._adapt(operation, lines, target)
        elif is_optional or (target is None and operation.home is None and self.spec.main):
            self._leave_out(operation)
        else:
            names = [each.name for each in parameters_of(operation)]
            if written:
                names = [each.text for each in written[0].parameters]
            gap = required or next((gap for _, gap in gaps), None)
            raise GentError(
                unmatched(operation, names, target, gap, self.misfits.get(operation, {}))
            )

    def _has_rival(self, operation: Operation) -> bool:
        """Whether it is an optional creator, and an earlier one is bound."""
        bound = [e for e in self.bindings.spellings if e.new and e.result == operation.result]
        return operation.new and operation in self.lines.optional and bool(bound)

    def _read(self, operation: Operation, line: tree.Spelling, target: Target | None) -> Spelling:
        spelling = self.reader.spelling(operation, line)
        spelling = replace(spelling, guessed=bool(line.optional))
        if target and _is_library(line):
            factory, numbers = target.implementations[0].target, [e.text for e in line.parameters]
            spelling = replace(spelling, code=filled_in(spelling.code, factory, numbers))
        return fitted(spelling, target) if target and _serves_many(line) else spelling

    def _adapt(self, operation: Operation, lines: list[tree.Spelling], target: Target) -> None:
        """Learn what a constructor shows of the class, and suit the optional lines to that."""
        spellings = self.bindings.spellings[operation]
        if operation.constructor and not self.bindings.collaborators:
            entry = self.spec.entries.get(operation)
            may_block = entry is not None and any(case.blocks for case in entry.cases)
            may_call = (not lines or _serves_many(lines[0])) and not may_block
            probe(target, spellings[0], self.bindings, self.imports.namespace, may_call)
        for at, line in enumerate(lines):
            if line.optional:
                written, spellings[at] = spellings[at], adapted(spellings[at], target)
                if written.returns and not spellings[at].returns and not target.persistent:
                    note = f"`{written.code.text}` gives no result, so none is checked"
                    self.bindings.notes.append(note)

    def _lacking(
        self, operation: Operation, line: tree.Spelling, target: Target | None
    ) -> str | None:
        """What the class would need for a line that the user has not vouched for."""
        if target is None or not _serves_many(line):
            return None
        objects = _objects(operation, line)
        code = read_fragment(line.code, statement=True).tree
        if line.optional and (name := member_used(code)) in self.misfits.get(operation, ()):
            return f"a `{name}` that fits"
        for implementation, owner in zip(target.implementations, target.owners, strict=True):
            known = objects if owner else set()
            if gap := lacks(owner or object, implementation.target, code, known):
                return gap
            if owner and line.optional and operation in self.lines.optional:
                if gap := not_offered(owner, code, known, self._builders(owner)):
                    return gap
        for each, sort in zip(line.parameters, operation.arguments, strict=False):
            if gives_as_keyword(code, each.text) and not is_text(self.values.only(sort)):
                return "text for keys"
        return None

    def _builders(self, owner: type) -> list[str]:
        """The members that the constructors of an algebraic spec are bound to."""
        algebraic = (
            e for e in self.spec.operations if e.constructor and e not in self.spec.entries
        )
        return [
            name
            for spelling in filter(None, map(self.bindings.first, algebraic))
            for name in members_used(
                owner, spelling.code.tree, [e.name for e in spelling.parameters]
            )
        ]

    def _is_promised(
        self, operation: Operation, line: tree.Spelling, target: Target | None
    ) -> bool:
        """Where it is not, a note has the line with which the user can opt in."""
        if target is None or not _serves_many(line) or operation.constructor:
            return True
        code, objects = read_fragment(line.code, statement=True), _objects(operation, line)
        for implementation, owner in zip(target.implementations, target.owners, strict=True):
            if why := unpromised(owner or object, implementation.target, code.tree, objects):
                names = ", ".join(each.text for each in line.parameters)
                own = f"{operation.name}({names}) {'does' if line.does else 'is'} {code.text}"
                note = f"the class does not {why}. To test that, add --bind {shlex.quote(own)}"
                self.bindings.notes.append(note)
                return False
        return True

    def _try_guesses(self) -> None:
        """Bind each operation again whose guessed member turns out to mean something else."""
        target = self.targets.get(self.spec.main) if self.spec.main else None
        if target is None or not target.owners[0]:
            return
        trial = Trial(self.spec, target, self.bindings, self.imports.namespace)
        if rejection := trial.rejection():
            raise rejects_mocks(target, rejection)
        for sort in self.values.from_library():
            if failure := trial.rejection_of_extras(sort):
                extras = self.bindings.pools.pop(sort).code.text
                self.bindings.notes.append(f"`{sort.name} also {extras}` is not tested: {failure}")
        for operation in list(self.bindings.spellings):
            with self.problems:
                while found := trial.misfits(operation):
                    self.misfits.setdefault(operation, {}).update(found)
                    del self.bindings.spellings[operation]
                    self._bind_operation(operation)
        self.problems.stop_if_any()
        for operation in [each for each in self.bindings.spellings if each in self.lines.optional]:
            self._drop_what_is_turned_away(operation, trial)

    def _drop_what_is_turned_away(self, operation: Operation, trial: Trial) -> None:
        bindings = self.bindings
        for spelling in list(bindings.spellings[operation]):
            if spelling.guessed and (failure := trial.turning_away(spelling)):
                bindings.spellings[operation].remove(spelling)
                bindings.notes.append(f"`{spelling.code.text}` is not tested: {failure}")
        if not bindings.spellings[operation]:
            self._leave_out(operation)

    def _leave_out(self, operation: Operation) -> None:
        self.bindings.unbound[operation] = f"the class has no `{operation.name}`"
        self.bindings.absent.add(operation)

    def _guess(self, operation: Operation, target: Target | None) -> list[Spelling]:
        if target is None:
            return []
        entry = self.spec.entries.get(operation)
        first, *others = (
            list(by_convention(operation, implementation.target, owner))
            for implementation, owner in zip(target.implementations, target.owners, strict=True)
        )
        for spelling in first:
            alike = [[each for each in way if each.code == spelling.code] for way in others]
            if member_used(spelling.code.tree) in self.misfits.get(operation, ()):
                continue
            if all(alike) and not self._is_taken(operation, spelling, target):
                agreed = all(way[0].style == spelling.style for way in alike)
                code = spelling.code.with_names({"Impl": target.expression})
                style = spelling.style if agreed else "either"
                if entry and entry.result and operation.constructor:
                    if not code.is_expression:
                        continue
                    style = "does"
                return [replace(spelling, code=code, style=style)]
        return []

    def _guess_short(self, operation: Operation, target: Target | None) -> list[Spelling]:
        """For a member that has no parameter where the spec has a default, such as `x[k]`."""
        for count in range(1, len(operation.defaults) + 1):
            short = replace(operation, arguments=operation.arguments[:-count], defaults=())
            for guess in self._guess(short, target):
                unnamed = default_parameters(operation, count)
                full = replace(guess, operation=operation, parameters=guess.parameters + unnamed)
                entry = self.spec.entries.get(operation)
                style = "does" if entry and entry.result and operation.constructor else guess.style
                return [replace(full, left_out=count, style=style)]
        return []

    def _is_taken(self, operation: Operation, spelling: Spelling, target: Target) -> bool:
        """Whether `Impl(args)` would stand for two different creators."""
        return spelling.code.text.startswith("Impl(") and any(
            other.arguments == operation.arguments
            and other.result == operation.result
            and other not in self.lines.spellings
            and bound[0].code.text.startswith(f"{target.expression}(")
            for other, bound in self.bindings.spellings.items()
            if bound
        )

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
                match spelling.code.tree:
                    case ast.Expr(ast.Attribute(ast.Name(), name)):
                        self.bindings.mock_attributes[operation] = (name, False)
                    case ast.Expr(ast.Call(ast.Attribute(ast.Name(), name))):
                        self.bindings.mock_attributes[operation] = (name, True)


def _objects(operation: Operation, line: tree.Spelling) -> set[str]:
    """The line's names for objects of the class."""
    pairs = zip(line.parameters, operation.arguments, strict=False)
    return {name.text for name, sort in pairs if sort == operation.home}


def _chosen(fitting: list[tree.Spelling]) -> list[tree.Spelling]:
    """An `otherwise` line counts only if it is the first that fits."""
    return fitting[:1] + [line for line in fitting[1:] if line.optional != "otherwise"]


def _serves_many(line: tree.Spelling) -> bool:
    """Whether the line was written with no knowledge of this class."""
    return bool(line.optional) or _is_library(line)


def _is_library(line: tree.Spelling) -> bool:
    return resources.in_library(line.code.source.path)
