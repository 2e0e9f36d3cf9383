"""Checking one refinement line at a time."""

import builtins
from collections.abc import Iterable

from gent.binding.entries import CLOCK, as_entry, default_parameters
from gent.binding.fragments import Fragment, read_fragment
from gent.binding.imports import Imports
from gent.binding.model import Bindings, Spelling
from gent.binding.targets import VARIANT, Target
from gent.common.errors import Span, error, nearest
from gent.language.spec.model import BOOL, Operation, Sort, Spec, Var
from gent.language.spec.sorting import Sorter
from gent.language.spec.sorts import NONE
from gent.language.syntax import tree


class Reader:
    """Fragments come out with `Impl`, imports and fixtures spelled as the emitted file has them."""

    def __init__(
        self, spec: Spec, imports: Imports, targets: dict[Sort | None, Target], bindings: Bindings
    ) -> None:
        self.spec, self.imports, self.targets, self.bindings = spec, imports, targets, bindings

    def target(self, sort: Sort | None) -> Target | None:
        fallback = self.targets.get(self.spec.main) if sort is None else None
        return self.targets.get(sort, fallback)

    def fragment(
        self, span: Span, sort: Sort | None, local: Iterable[str] = (), statement: bool = False
    ) -> Fragment:
        code = read_fragment(span, statement)
        meanings = {name: f"given.{name}" for name in self.bindings.fixtures} | self.imports.renamed
        if target := self.target(sort) or self.target(None):
            meanings["Impl"] = target.expression
        helpers = self.bindings.collaborators.get(sort, {}) if sort else {}
        meanings |= {name: name for name in (*helpers, *local, *code.assigned)}
        for name in sorted(code.names - meanings.keys()):
            if name == "Impl":
                where = f"{sort.name}=" if sort and sort != self.spec.main else ""
                raise error("`Impl` names nothing", span, f"Add `--impl {where}pkg.Class`.")
            if name == CLOCK:
                hint = f"gent gives a clock to a spec that uses `now`. Or add `with {name} = ...;`."
                raise error(f"`{name}` is not defined in this refinement", span, hint)
            if not hasattr(builtins, name):
                hint = f"Add `import {name};`, or `fixture {name};` for a pytest fixture."
                exceptions = [each for each in dir(builtins) if each.endswith("Error")]
                hint = nearest(name, [*meanings, *exceptions], hint)
                raise error(f"`{name}` is not defined in this refinement", span, hint)
        resolved = code.with_names(meanings)
        self.bindings.names |= (resolved.names | code.assigned) - set(local)
        return resolved

    def spelling(self, operation: Operation, line: tree.Spelling) -> Spelling:
        local = [name.text for name in line.parameters]
        if len(set(local)) < len(local):
            raise error("two arguments have the same name", line.name.span)
        left_out = len(operation.arguments) - len(local)
        parameters = (
            *map(Var, local, operation.arguments),
            *default_parameters(operation, left_out),
        )
        entry = self.spec.entries.get(operation)
        sort, changed = operation.home, operation.changed
        if line.does and changed is None and (entry is None or operation.new):
            message = (
                f"`{operation.name}` has no argument of its result's sort for `does` to change"
            )
            raise error(message, line.name.span, "Use `is`.")
        code = self.fragment(line.code, sort, local, statement=line.does)
        gives = self.fragment(line.gives, sort, local) if line.gives else None
        has_result = entry is not None and entry.result not in (None, NONE)
        if (line.returns or line.refuses or line.refusals or has_result) and not code.is_expression:
            raise error("this statement has no value to check", line.code)
        style = "does" if line.does else "is"
        if gives or (changed is not None and code.rebinds(local[changed])):
            style = "gives"
        sorter = Sorter(self.spec.operations, {each.name: each for each in parameters})
        returns = tuple(sorter.term(term) for term in line.returns)
        for term, written in zip(returns, line.returns, strict=True):
            if term.sort.kind == "data" and not self.spec.is_enumeration(term.sort):
                raise error("`returns` takes values, and no object", written.span)
        raises = tuple(
            (
                tuple(self._exception(name, sort) for name in clause.exceptions),
                sorter.term(clause.condition, BOOL) if clause.condition else None,
            )
            for clause in line.raises
        )
        refuses = self.fragment(line.refuses, sort) if line.refuses else None
        refusals = tuple(
            (self.fragment(result, sort), sorter.term(cause, BOOL))
            for result, cause in line.refusals
        )
        if line.returns and has_result:
            message = f"the entry `{operation.name}` already says what it returns"
            raise error(message, line.returns[0].span, "Leave this clause out.")
        spelling = Spelling(
            operation,
            parameters,
            style,
            code,
            gives,
            returns,
            raises,
            refuses,
            line.unchecked,
            refusals,
            line.atomic,
            left_out,
        )
        return as_entry(spelling, entry) if entry else spelling

    def _exception(self, name: tree.Name, sort: Sort | None) -> str:
        code = self.fragment(name.span, sort)
        target = self.target(sort)
        static = code.text.replace(VARIANT, target.expressions[0]) if target else code.text
        if target and not target.implementations and "Impl" in code.names:
            return static
        kind = self.imports.evaluate(Fragment(static), name.span, "this exception")
        if not (isinstance(kind, type) and issubclass(kind, BaseException)):
            raise error(f"`{name.text}` is not an exception class", name.span)
        return static
