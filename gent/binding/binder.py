"""Binding a spec to Python: the refinement's lines first, then convention."""

import ast
import inspect
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace

from gent import resources
from gent.binding.convention import by_convention, parameters_of
from gent.binding.fragments import Fragment, read_fragment
from gent.binding.imports import Imports
from gent.binding.inspection import lacks, member, required_keywords
from gent.binding.lines import gather
from gent.binding.model import Bindings, Spelling
from gent.binding.probing import adapted, fitted, probe
from gent.binding.reader import Reader
from gent.binding.targets import VARIANT, Target, find_targets
from gent.binding.values import Values
from gent.errors import Problem, Problems, closest, error
from gent.names import Names, snake_case
from gent.spec.model import Operation, Refinement, Sort, Spec
from gent.syntax import tree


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
        for operation in sorted(
            spec.operations, key=lambda e: (e.receiver is not None, not e.constructor)
        ):
            with self.problems:
                self._bind_operation(operation)
        self.problems.stop_if_any()
        abstract = {op: bindings.spellings.pop(op, []) for op in spec.operations if op.of_parameter}
        self.values.settle(abstract)
        self._name_mock_attributes(abstract)
        bindings.spellings = {
            op: each for op in spec.operations if (each := bindings.spellings.get(op))
        }
        for sort in self.real:
            self._classify(sort)
        targets = self.targets.values()
        bindings.variants = next((t.expressions for t in targets if t.expression == VARIANT), [])
        bindings.titles = list(dict.fromkeys(target.title for target in targets))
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
        for sort, line in self.lines.of_kind("with", "finally", "in", "also"):
            name = line.names[0].text
            with self.problems:
                if line.kind in ("in", "also"):
                    self.values.add(line, self.reader.fragment(line.code, sort))
                elif sort is None:
                    raise error(f"`{line.kind}` is for objects, and this spec has none", line.code)
                elif line.kind == "with":
                    code = self.reader.fragment(line.code, sort)
                    bindings.collaborators.setdefault(sort, {})[name] = code
                else:
                    code = self.reader.fragment(line.code, sort, [name], statement=True)
                    bindings.cleanups[sort] = (name, code)

    def _bind_operation(self, operation: Operation) -> None:
        bindings, written = self.bindings, self.lines.spellings.get(operation)
        sorts = (*operation.arguments, operation.result)
        absent = [sort for sort in sorts if sort.kind == "data" and sort not in self.real]
        if operation in self.lines.hidden:
            bindings.unbound[operation] = f"`{operation.name}` is hidden"
            return
        if absent and not operation.of_parameter:
            if written and not _is_library(written[0]) and operation.home not in absent:
                hint = f"Add `--impl {absent[0].name}=pkg.Class`, or lines for its constructors."
                raise error(f"`{absent[0].name}` has no class", written[0].name.span, hint)
            bindings.unbound[operation] = f"`{absent[0].name}` has no class (see --impl SORT=CLASS)"
            return
        target = self.reader.target(operation.home)
        lacking = [(line, self._lacking(operation, line, target)) for line in written or ()]
        spellings: list[Spelling] = []
        for line, gap in lacking:
            if not gap and not (line.optional == "otherwise" and spellings):
                spelling = self.reader.spelling(operation, line)
                if target and (line.optional or _is_library(line)):
                    spelling = fitted(spelling, target)
                spellings.append(
                    adapted(spelling, target) if line.optional and target else spelling
                )
        required = next((gap for line, gap in lacking if gap and not line.optional), None)
        optional = operation in self.lines.optional
        if not spellings and not required and not operation.of_parameter:
            spellings = [] if optional and written is not None else self._guess(operation, target)
        if operation.of_parameter or (spellings and not required):
            bindings.spellings[operation] = spellings
            if operation.constructor and target and not self.bindings.collaborators:
                probe(target, spellings[0], self.bindings, self.imports.namespace)
                if written and written[0].optional:
                    spellings[:] = [adapted(each, target) for each in spellings]
        elif optional or (target is None and operation.home is None and self.spec.main):
            bindings.unbound[operation] = f"the class has no `{operation.name}`"
        else:
            gap = required or next((gap for _, gap in lacking), None)
            self.problems.found.append(self._unmatched(operation, target, gap))

    def _lacking(
        self, operation: Operation, line: tree.Spelling, target: Target | None
    ) -> str | None:
        """What the class would need for a line that the user has not vouched for."""
        if target is None or not (line.optional or _is_library(line)):
            return None
        pairs = zip(line.parameters, operation.arguments, strict=True)
        objects = {name.text for name, sort in pairs if sort == operation.home}
        code = read_fragment(line.code, statement=True).tree
        for implementation, owner in zip(target.implementations, target.owners, strict=True):
            if gap := lacks(
                owner or object, implementation.target, code, objects if owner else set()
            ):
                return gap
        return None

    def _guess(self, operation: Operation, target: Target | None) -> list[Spelling]:
        if target is None:
            return []
        first, *others = (
            list(by_convention(operation, implementation.target, owner))
            for implementation, owner in zip(target.implementations, target.owners, strict=True)
        )
        for spelling in first:
            alike = [[each for each in way if each.code == spelling.code] for way in others]
            if all(alike) and not self._is_taken(operation, spelling, target):
                agreed = all(way[0].style == spelling.style for way in alike)
                code = spelling.code.with_names({"Impl": target.expression})
                return [replace(spelling, code=code, style=spelling.style if agreed else "either")]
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

    def _unmatched(self, operation: Operation, target: Target | None, gap: str | None) -> Problem:
        written = self.lines.spellings.get(operation)
        given = [name.text for name in written[0].parameters] if written else None
        names = given or [each.name for each in parameters_of(operation)]
        at, method = operation.receiver, snake_case(operation.name)
        owner = (target.owners[0] or target.implementations[0].target) if target else None
        public = [name for name in dir(owner) if not name.startswith("_")] if owner else []
        similar = closest(method, public)
        if at is None and operation.result == operation.home:
            keywords = required_keywords(owner)
            passed = [f"{k}={n}" for k, n in zip(keywords, names, strict=False)] or names
            code = f"Impl({', '.join(passed) or '...'})"
        elif at is None or inspect.ismodule(owner):
            code = f"Impl.{similar or method}({', '.join(names)})"
        else:
            code = f"{names[at]}.{similar or method}({', '.join(names[:at] + names[at + 1 :])})"
        verb = "is" if operation.changed is None else "does"
        line = f"{operation.name}({', '.join(names)}) {verb} {code}"
        hint = "Say how to call it, in the refinement or on the command line:\n"
        hint += f"  --bind {shlex.quote(line)}"
        if not operation.constructor:
            hint += f"\nOr leave it untested:\n  --bind 'hidden {operation.name}'"
        who = f"`{target.title}`" if target else "the refinement"
        message = f"{who} has nothing that matches `{operation.name}`"
        return Problem(f"{message}: it lacks {gap}" if gap else message, operation.span, hint)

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
        if (
            not unused
            and all(member(o, "__eq__") not in (None, object.__eq__) for o in owners if o)
            and all(owners)
        ):
            bindings.comparable[sort] = self.lines.ignored.get(sort, set())

    def _name_mock_attributes(self, abstract: dict[Operation, list[Spelling]]) -> None:
        for operation, spellings in abstract.items():
            for spelling in spellings:
                match spelling.code.tree:
                    case ast.Expr(ast.Attribute(ast.Name(), name)):
                        self.bindings.mock_attributes[operation] = (name, False)
                    case ast.Expr(ast.Call(ast.Attribute(ast.Name(), name))):
                        self.bindings.mock_attributes[operation] = (name, True)


def _is_library(line: tree.Spelling) -> bool:
    return resources.in_library(line.code.source.path)
