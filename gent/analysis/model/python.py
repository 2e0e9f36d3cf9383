"""The rules, as the Python functions of a model.

The evaluator runs this text and a suite's support file carries it, so the two cannot disagree.
"""

from collections.abc import Iterable, Mapping
from itertools import groupby
from textwrap import indent

from gent.analysis.model import entries
from gent.analysis.model.expressions import Expressions, signature, variable_name
from gent.analysis.model.expressions import operation_name as operation_name
from gent.analysis.model.expressions import sort_name as sort_name
from gent.analysis.model.shortcuts import shortcuts
from gent.common.names import Names, docstring, snake_case
from gent.language.spec.model import App, Operation, Term, Var
from gent.language.spec.rules import Rule, dependencies, overlap
from gent.language.spec.show import cite_axiom
from gent.language.spec.terms import calls, variables


class Translator(Expressions):
    def definitions(self, documented: Iterable[Operation] = ()) -> list[str]:
        """The statements that define the model. `documented` operations quote their axioms."""
        quoted = set(documented)
        blocks = [f"model = Model(states={[sort_name(sort) for sort in self.states]!r})"]
        functions, options = shortcuts(self)
        blocks += functions
        blocks += entries.definitions(self)
        for each in self.spec.operations:
            if not self.spec.is_defined_by_state(each):
                blocks.append(self._operation(each, each in quoted, options.get(each)))
        if not self.rules.rearrangements:
            return [*blocks, "same = Equality(model).same"]
        lines = ["def rearrangements(state):"]
        for rule in dict.fromkeys(rule._replace(axiom=None) for rule in self.rules.rearrangements):
            scope = self.scope(variables(rule.call))
            value = self.expression(rule.value, scope)
            if rule.conditions:
                value += f" if {self._conditions(rule, scope)} else None"
            lines += [
                "    match state:",
                f"        case {self._pattern(rule.call, scope, rule)}:",
                f"            yield attempt(lambda: {value})",
            ]
        return [*blocks, "\n".join(lines), "same = Equality(model, rearrangements).same"]

    def _operation(self, operation: Operation, documented: bool, option: str | None) -> str:
        options = [repr(signature(operation))]
        if domain := self.spec.domains.get(operation):
            options.append(f"domain={self.function(domain.condition, domain.call.operands)}")
        if option:
            options.append(option)
        name, rules = self.functions[operation], self.rules_of(operation)
        if operation.constructor and not rules:
            return f"{name} = model.constructor({', '.join(options)})"
        if operation.constructor:
            options.append("constructor=True")
        names = self.names.inner()
        parameters = [
            names.fresh(*self._parameter_wishes(operation, index, rules))
            for index in range(len(operation.arguments))
        ]
        axioms = dict.fromkeys(rule.axiom for rule in rules if rule.axiom and documented)
        quotes = [cite_axiom(axiom) for axiom in axioms]
        body = [docstring("\n".join(quotes))] if quotes else []
        if self._treats_absent_alike(operation):
            state, element = parameters
            test = f"model.lacks({state}, {sort_name(operation.arguments[1])!r}, {element})"
            body.append(f"if {test}:\n    return {name}({state}, ABSENT)")
        body += self._body(rules, parameters, names) or ["return None"]
        head = f"@model.operation({', '.join(options)})\ndef {name}({', '.join(parameters)}):\n"
        return head + indent("\n".join(body), "    ")

    def _treats_absent_alike(self, operation: Operation) -> bool:
        """Whether a search for an element can be shared by all that the state lacks.

        That makes filling a set or a map linear, where it would be quadratic.
        """
        kinds = [sort.kind for sort in operation.arguments]
        if kinds != ["data", "parameter"] or operation.result.kind not in ("int", "bool"):
            return False
        direct = [c.operation for rule in self.rules.of(operation) for c in calls(rule.value)]
        needed = dependencies(self.spec, self.rules, [operation])
        return (
            operation in direct
            and operation.arguments[0] in self.states
            and not any(sort.parts for each in needed for sort in (*each.arguments, each.result))
            and not any(
                sort.parts
                for each in self.spec.operations
                if each.constructor
                for sort in each.arguments
            )
            and all(each.constructor or self.rules.of(each) for each in needed)
        )

    def _parameter_wishes(self, operation: Operation, index: int, rules: list[Rule]) -> list[str]:
        operands = [rule.call.operands[index] for rule in rules]
        by_sort = snake_case(operation.arguments[index].name.partition("[")[0])
        if operands and all(isinstance(each, Var) for each in operands):
            return [snake_case(variables(*operands)[0].name.partition("'")[0]), by_sort, "other"]
        return [by_sort, {"int": "n", "bool": "flag"}.get(by_sort, "state"), "other"]

    def _body(self, rules: list[Rule], parameters: list[str], names: Names) -> list[str]:
        def run(indexed: tuple[int, Rule]) -> tuple[tuple[int, ...], int]:
            """Neighbours share a `match`, unless one must give way to a later rule when open."""
            index, rule = indexed
            fails = any(self._may_fail(each, {}) for each in (rule.value, *rule.conditions))
            yields = fails and any(overlap(rule.call, later.call) for later in rules[index + 1 :])
            matched = [
                at for at, each in enumerate(rule.call.operands) if not isinstance(each, Var)
            ]
            return tuple(matched), index if yields else -1

        lines: list[str] = []
        for (matched, guarded), group in groupby(enumerate(rules), run):
            block = [f"match {', '.join(parameters[at] for at in matched)}:"] if matched else []
            for _, rule in group:
                local = names.inner()
                scope = dict(zip(rule.call.operands, parameters, strict=True))
                scope = {term: name for term, name in scope.items() if isinstance(term, Var)}
                inner = [each for each in variables(rule.call) if each not in scope]
                scope |= {each: variable_name(each, local) for each in inner}
                guard = f"if {self._conditions(rule, scope)}" if rule.conditions else ""
                result = f"return {self.expression(rule.value, scope)}"
                if matched:
                    patterns = [
                        self._pattern(rule.call.operands[at], scope, rule) for at in matched
                    ]
                    block += [f"    case {', '.join(patterns)} {guard}:", f"        {result}"]
                else:
                    block += [f"{guard}:", f"    {result}"] if guard else [result]
            if guarded >= 0:
                block = ["try:", *(f"    {line}" for line in block), "except Open:", "    pass"]
            lines += block
        return lines

    def _pattern(self, pattern: Term, scope: Mapping[Term, str], rule: Rule) -> str:
        if isinstance(pattern, App):
            parts = [self._pattern(each, scope, rule) for each in pattern.operands]
            return f"[{', '.join([repr(operation_name(pattern.operation)), *parts])}]"
        if isinstance(pattern, Var) and pattern not in variables(rule.value, *rule.conditions):
            return "_"
        return self.expression(pattern, scope)
