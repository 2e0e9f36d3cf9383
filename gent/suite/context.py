"""What every part of a spec's suite is made with: the analysis, the bindings, and shared names."""

import re
from fractions import Fraction
from functools import cached_property
from typing import Any

from gent.analysis.analyse import Analysis
from gent.analysis.model.facts import may_round
from gent.analysis.model.python import operation_name, sort_name
from gent.binding.model import Bindings, Spelling
from gent.common.names import Names, snake_case
from gent.engine import sorts as engine_sorts
from gent.engine.methods import Code, Method, System
from gent.engine.sorts import Elements, LeftOut, Opaque
from gent.engine.sorts.rounding import Rounded, real
from gent.language.spec.model import Operation, Sort
from gent.language.spec.terms import calls
from gent.suite.sorts import sort_definitions

_OTHER_FORMS = re.compile(r"^tuple\[|[\[,](tuple|list|set|dict)\[")


class Context:
    def __init__(self, analysis: Analysis, bindings: Bindings, reserved: Names) -> None:
        self.analysis, self.bindings = analysis, bindings
        self.spec, self.evaluator = analysis.spec, analysis.evaluator
        self.translator = self.evaluator.translator
        self.names = Names([*reserved.taken, *bindings.names, *self.translator.names.taken])
        self.labels = {
            sort: self.names.fresh(snake_case(sort.name)[0].upper(), snake_case(sort.name).upper())
            for sort in self.spec.sorts_of_kind("parameter")
        }
        # What scripts call the user's lists of values for built-in sorts.
        self.list_labels = {
            sort: self.names.fresh(f"{snake_case(sort.name).upper()}_VALUES")
            for sort in bindings.pools
            if sort not in self.labels
        }
        self.system = System({})
        self.methods = {each: self._method(each) for each in bindings.all_spellings}

    @cached_property
    def sorts(self) -> dict[str, engine_sorts.Sort]:
        """The engine's sorts, as the model file will define them, to print values with."""
        namespace: dict[str, Any] = {**vars(engine_sorts), "model": self.evaluator.model}
        namespace |= {"Fraction": Fraction, "real": real}
        for sort, label in self.labels.items():
            is_opaque = sort in self.bindings.opaque
            namespace[label] = Opaque(label) if is_opaque else Elements(label, engine_sorts.Mock)
        exec("\n".join(sort_definitions(self, runnable=False)), namespace)  # noqa: S102
        found: dict[str, engine_sorts.Sort] = namespace["sorts"]
        # A checker is written before any result is seen, so it must allow for a record, and for
        # any iterable inside another value.
        for name, each in found.items():
            each.has_other_forms = not each.is_object and bool(_OTHER_FORMS.search(name))
        return found

    def sort(self, sort: Sort) -> engine_sorts.Sort:
        return self.sorts[sort_name(sort)]

    def first(self, operation: Operation) -> Method:
        return self.methods[self.bindings.spellings[operation][0]]

    def row_name(self, method: Method) -> str:
        """What the model file's programs call a method."""
        siblings = [each for each in self.methods.values() if each.operation == method.operation]
        place = siblings.index(method)
        return f"{method.operation}#{place}" if place else method.operation

    @cached_property
    def is_inline(self) -> bool:
        """Whether a test can make its calls itself, with nothing to set up, await or clean up."""
        if any(map(self.spec.may_refuse, self.bindings.spellings)):
            return False
        if not self.is_certain or (self.bindings.opaque and self.bindings.objects):
            return False
        return not (self.bindings.awaits or self.bindings.collaborators or self.bindings.cleanups)

    @cached_property
    def is_certain(self) -> bool:
        """Whether each call of an entry has one outcome, whatever the class and its floats do."""
        spec = self.spec
        if any(case.choices for entry in spec.entries.values() for case in entry.cases):
            return False
        listed = (each for values in self.bindings.given.pools.values() for each in values)
        return not (spec.machines and (may_round(spec) or Rounded in map(type, listed)))

    def telling_operations(self, sort: Sort) -> list[str]:
        """The bound operations, but for those that `==` ignores and whatever depends on them."""
        ignored = set(self.bindings.comparable[sort])
        while more := {e for e, needs in self._needs.items() if needs & ignored} - ignored:
            ignored |= more
        return [operation_name(each) for each in self.bindings.spellings if each not in ignored]

    @cached_property
    def _needs(self) -> dict[Operation, set[Operation]]:
        needs = {}
        for operation in self.spec.operations:
            rules = self.evaluator.rules.of(operation)
            terms = [term for rule in rules for term in (rule.value, *rule.conditions)]
            if domain := self.spec.domains.get(operation):
                terms.append(domain.condition)
            needs[operation] = {c.operation for c in calls(*terms) if not c.operation.constructor}
        return needs

    def _method(self, spelling: Spelling) -> Method:
        operation = spelling.operation
        names = tuple(each.name for each in spelling.parameters)
        sorts = [self.sort(each) for each in operation.arguments]
        for back in range(1, spelling.left_out + 1):
            sorts[-back] = LeftOut(
                sorts[-back], self.evaluator.value(operation.defaults[-back], {})
            )
        return Method(
            operation_name(operation),
            sorts,
            self.sort(operation.result),
            Code(names, spelling.code.text),
            spelling.style,
            Code(names, spelling.gives.text) if spelling.gives else None,
            self.bindings.position(operation),
            operation.constructor,
        )
