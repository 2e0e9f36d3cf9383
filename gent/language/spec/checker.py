"""Checking a spec and all that it needs."""

from dataclasses import replace
from pathlib import Path

from gent.common.errors import Problem, Problems, Source, error, nearest
from gent.language.spec.finder import Finder, library, locate
from gent.language.spec.machines import Machines
from gent.language.spec.model import (
    BOOL,
    App,
    Axiom,
    Domain,
    Operation,
    Refinement,
    Sort,
    Spec,
    Temporal,
    Term,
    Var,
)
from gent.language.spec.quotients import floored_quotients
from gent.language.spec.scopes import Scope, Scopes, has_constructors
from gent.language.spec.sizes import limit_size
from gent.language.spec.sorting import Sorter
from gent.language.spec.sorts import NUMBERED, as_held
from gent.language.spec.terms import calls, subterms, variables
from gent.language.syntax import tree


def load(spec: str | Path | Source) -> Spec:
    """The checked spec for a path, the name of a library spec, or text."""
    finder = Finder()
    file = finder.parsed(spec) if isinstance(spec, Source) else finder.load(locate(spec))
    return _Checker(finder).check(file)


def load_core(spec: str | Path) -> Spec:
    """As `load`, but a library spec is what `extends` would take of it."""
    if Path(spec).is_file() or str(spec) not in library():
        return load(spec)
    finder = Finder()
    return _Checker(finder).check(finder.core(str(spec)))


class _Checker:
    def __init__(self, finder: Finder) -> None:
        self.finder = finder
        self.scopes = Scopes(finder)
        self.problems = Problems()
        self.operations: dict[tuple[str, tuple[Sort, ...], Sort], Operation] = {}
        self.declared_in: dict[Operation, Scope] = {}
        self.domains: dict[Operation, Domain] = {}
        self.axioms: list[Axiom] = []
        self.temporals: list[Temporal] = []
        self.machines = Machines(self.scopes, self.problems)

    def check(self, file: tree.File) -> Spec:
        main, *others = self._roots(file)
        root = self.scopes.open(main)
        sections = self._declare_all(0)
        for other in others:
            if self._stands_apart(other):
                done = len(self.scopes.all)
                self.scopes.open(other)
                sections += self._declare_all(done)
        self.problems.stop_if_any()
        machines = self.machines.check(list(self.operations.values()))
        self.problems.stop_if_any()
        for scope, section, names in sections:
            self._check_section(scope, section, names)
        sorts = {name: sort for scope in self.scopes.all for name, sort in scope.sorts.items()}
        sorts |= {sort.name: sort for sort in sorts.values()} | root.sorts
        spec = Spec(
            main.name.text,
            main.name.span,
            root.main,
            sorts,
            tuple(self._all_operations()),
            self.domains,
            tuple(self.axioms),
            self._refinements(file, sorts),
            tuple(self.temporals),
            machines,
            self._warnings(),
        )
        self._check_whole(spec)
        self.problems.stop_if_any()
        return replace(spec, warnings=(*spec.warnings, *dict.fromkeys(floored_quotients(spec))))

    def _all_operations(self) -> list[Operation]:
        return [*self.machines.operations, *self.operations.values()]

    def _warnings(self) -> tuple[Problem, ...]:
        files = (self.finder.parsed(each.syntax.name.span.source) for each in self.scopes.all)
        return tuple(dict.fromkeys(warning for file in files for warning in file.warnings))

    def _roots(self, file: tree.File) -> list[tree.Specification]:
        """The specs that the file is about, the main one first."""
        roots = list(reversed(file.specifications))
        for name in (name for module in file.modules for name in module.core):
            if (spec := self.finder.find(name)) is None:
                hint = nearest(name.text, self.finder.known_names(name))
                raise error(f"there is no spec called `{name.text}`", name.span, hint)
            roots.append(spec)
        if not roots:
            hint = "Give refinement files with --refinement." if file.refinements else ""
            raise error("this file holds no specification", file.span, hint)
        return roots

    def _stands_apart(self, spec: tree.Specification) -> bool:
        """Whether another spec of the file describes a type that is not yet part of the whole."""
        known = {name for scope in self.scopes.all for name in scope.sorts}
        names = [spec.name, *(sort.name for sort in (*spec.sorts, *spec.parents))]
        return has_constructors(spec) and not any(name.text in known for name in names)

    def _declare_all(self, start: int) -> list[tuple[Scope, tree.Section, dict[str, Var]]]:
        sections = []
        while start < len(self.scopes.all):  # Declaring one spec may open others.
            scope = self.scopes.all[start]
            start += 1
            for signature in scope.syntax.signatures:
                with self.problems:
                    self._declare(scope, signature)
            self.machines.declare(scope)
            shared: dict[str, Var] = {}
            for section in scope.syntax.sections:
                shared = shared | self._variables(scope, section)
                sections.append((scope, section, shared))
        return sections

    def _declare(self, scope: Scope, signature: tree.Signature) -> None:
        name = signature.name
        declared = tuple(self.scopes.argument_sort(scope, each) for each in signature.arguments)
        arguments = tuple(map(as_held, declared))
        result = self.scopes.sort(scope, signature.result) if signature.result else BOOL
        constructor = signature.section == "constructors"
        if constructor and result.kind != "data":
            hint = "Give it the spec's sort as its result, or move it under `observers`."
            raise error(f"the constructor `{name.text}` does not build a sort", name.span, hint)
        if earlier := self.operations.get((name.text, arguments, result)):
            if earlier.span == name.span or self.declared_in[earlier] is not scope:
                return
            raise error(f"`{name.text}` is already declared at {earlier.span.place}", name.span)
        keys = {each.key for each in self.operations.values() if each.name == name.text}
        key = name.text
        while key in keys:
            key += f"/{(scope.main or result).name}"
        # In a spec with several sorts, an operation belongs with the sort that it works on.
        own = [scope.sorts.get(each.name.text) for each in scope.syntax.sorts]
        candidates = [sort for sort in (*arguments, result) if sort in own and sort.kind == "data"]
        home = scope.main
        if home and candidates and (constructor or home not in (*arguments, result)):
            home = result if constructor else candidates[0]
        abstract = scope.is_parameter or (
            home is not None
            and not candidates
            and home not in (*arguments, result)
            and any(sort.kind == "parameter" and sort in own for sort in arguments)
        )
        operation = Operation(
            name.text,
            arguments,
            result,
            name.span,
            key,
            constructor,
            signature.partial,
            abstract,
            home,
            declared,
        )
        self.operations[name.text, arguments, result] = operation
        self.declared_in[operation] = scope

    def _variables(self, scope: Scope, section: tree.Section) -> dict[str, Var]:
        declared: dict[str, Var] = {}
        for name, sort in section.variables:
            with self.problems:
                variable = Var(name.text, self.scopes.sort(scope, sort))
                if declared.setdefault(name.text, variable) != variable:
                    raise error(f"`{name.text}` is already declared with another sort", name.span)
        return declared

    def _check_section(self, scope: Scope, section: tree.Section, names: dict[str, Var]) -> None:
        nearest_first = sorted(self._all_operations(), key=lambda each: each.home != scope.main)
        related = {scope.main, None, *scope.sorts.values()}
        visible = [
            each
            for each in nearest_first
            # Another type's `min` does not take the built-in one away.
            if each.name not in ("min", "max", "abs") or each.home in related
        ]
        sorter = Sorter(visible, names)
        for entry in section.entries:
            label = entry.label.text if entry.label else ""
            with self.problems:
                if isinstance(entry, tree.Temporal):
                    variables = tuple(names.values())
                    self.temporals.append(Temporal(section.kind, label, entry.text, variables))
                elif section.kind == "domains":
                    self._add_domain(sorter, entry.formula)
                else:
                    formula = sorter.term(entry.formula, BOOL)
                    has_values = any(each.sort.kind not in NUMBERED for each in subterms(formula))
                    if has_values or self.machines.lets:
                        limit_size(formula, entry.formula.span, self.machines.lets)
                    abstract = _is_about_parameters(formula, scope)
                    self.axioms.append(Axiom(formula, entry.formula.span, label, abstract))

    def _add_domain(self, sorter: Sorter, statement: tree.Expression) -> None:
        assert isinstance(statement, tree.Operator)
        head, body = statement.operands
        call, condition = sorter.term(head), sorter.term(body, BOOL)
        if not isinstance(call, App) or variables(call) != call.operands:
            hint = "Write it as in `pop(S) if not empty(S);`."
            raise error(
                "a domain needs an operation applied to distinct variables", head.span, hint
            )
        if call.operation in self.machines.operations:
            message = f"`{call.operation.name}` belongs to the state notation, so it has no domain"
            raise error(message, head.span, "Give its entry an `if`, or a `requires`.")
        if loose := [each for each in variables(condition) if each not in call.operands]:
            message = f"`{loose[0].name}` is not an argument of `{call.operation.name}`"
            raise error(message, body.span, "A domain may only speak of the call's arguments.")
        earlier = self.domains.get(call.operation)
        if earlier and earlier.span != statement.span:
            message = f"`{call.operation.name}` already has a domain at {earlier.span.place}"
            raise error(message, head.span, "Join the two conditions with `and` or `or`.")
        self.domains[call.operation] = Domain(call, condition, statement.span)

    def _refinements(self, root: tree.File, sorts: dict[str, Sort]) -> tuple[Refinement, ...]:
        found: list[Refinement] = []
        used: set[int] = set()
        for scope in self.scopes.all:
            home = self.finder.parsed(scope.syntax.name.span.source)
            names = [scope.syntax.name.text, *(each.name.text for each in scope.syntax.sorts)]
            for block in home.refinements:
                if block.name.text in names:
                    used.add(id(block))
                    found.append(Refinement(scope.sorts.get(block.name.text), block.lines))
        unloaded = [spec.name.text for spec in root.specifications]
        for block in root.refinements:
            name = block.name
            if id(block) in used:
                continue
            with self.problems:
                if name.text in sorts:
                    found.append(Refinement(sorts[name.text], block.lines))
                elif name.text not in unloaded:
                    message = f"there is no spec or sort called `{name.text}` to refine"
                    raise error(message, name.span, nearest(name.text, [*sorts, *unloaded]))
        return tuple(found)

    def _check_whole(self, spec: Spec) -> None:
        buildable: set[Sort] = set()
        for _ in spec.sorts_of_kind("data"):
            buildable |= {
                each.result
                for each in spec.operations
                if each.constructor
                and all(sort.kind != "data" or sort in buildable for sort in each.arguments)
            }
        for sort in spec.sorts_of_kind("data"):
            with self.problems:
                if sort not in buildable:
                    span = next((each.span for each in spec.constructors(sort)), spec.span)
                    hint = f"Add a constructor that needs none, such as `make: --> {sort.name};`."
                    raise error(f"no constructor makes a first `{sort.name}`", span, hint)
        for operation, domain in spec.domains.items():
            needed = [operation]
            for each in needed:
                called = calls(spec.domains[each].condition) if each in spec.domains else ()
                if any(call.operation is operation for call in called):
                    with self.problems:
                        message = f"the domain of `{operation.name}` depends on itself"
                        raise error(message, domain.span)
                needed += [call.operation for call in called if call.operation not in needed]


def _is_about_parameters(formula: Term, scope: Scope) -> bool:
    """Whether an axiom speaks of parameters alone, with at most an enumeration's constants."""
    used = [c.operation for c in calls(formula) if c.operands or not c.operation.constructor]
    return all(each.of_parameter for each in used) and (scope.is_parameter or bool(used))
