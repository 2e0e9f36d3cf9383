"""A chart in a tester's words: the names of its states, and the guards of its transitions."""

import re
from collections import Counter
from functools import cached_property

from gent.analysis.analyse import Analysis
from gent.analysis.goals.entries import entry_domain
from gent.analysis.goals.expand import spelled
from gent.analysis.model.evaluator import Value
from gent.analysis.states.chart import Chart, Mode, Transition
from gent.language.spec.model import BOOL, OPPOSITES, App, Const, Domain, Operation, Prim, Term
from gent.language.spec.show import show
from gent.language.spec.terms import (
    conjunction,
    conjuncts,
    domain_at,
    equal,
    general_call,
    negation,
    substitute,
    variables,
)


class Description:
    def __init__(self, analysis: Analysis, chart: Chart) -> None:
        self.analysis, self.chart, self.spec = analysis, chart, analysis.spec

    @cached_property
    def names(self) -> dict[Mode, str]:
        """Each state is named for the predicates that hold in it, and for more if it must be."""
        modes = list(self.chart.examples)
        plain = {mode: self._name(mode, only_true=True) for mode in modes}
        counts = Counter(plain.values())
        if counts[""] == 1 and any("Empty" in name for name in counts):
            plain = {mode: name or "Loaded" for mode, name in plain.items()}
        names = {
            mode: name if name and counts[name] < 2 else self._name(mode, only_true=False) or "Any"
            for mode, name in plain.items()
        }
        counts = Counter(names.values())
        return {
            mode: f"{name}{at}" if counts[name] > 1 else name
            for at, (mode, name) in enumerate(names.items())
        }

    def formula(self, mode: Mode) -> str:
        return show(conjunction(*map(self._literal, self.chart.conditions, mode)))

    def guard(self, transition: Transition) -> str:
        """What else must hold for the call to lead there; empty if nothing else."""
        source, operation, target = transition
        chart = self.chart
        outcomes = chart.outcomes(source, operation)
        call, domain = self._call(operation), self._domain(operation)
        parts: list[Term] = []
        if domain and (source is None or None in outcomes):
            wanted = conjuncts(domain_at(domain, call.operands))
            parts = [part for part in wanted if variables(part) not in ((), (chart.subject,))]
        if target is None:
            is_ever_accepted = (source, operation) in chart.accepted
            return show(negation(conjunction(*parts))) if is_ever_accepted else ""
        others = [each for each in outcomes if each is not None and each != target]
        afterwards: list[Term] = []
        for at, condition in enumerate(chart.conditions):
            if any(other[at] != target[at] for other in others):
                afterwards.append(self._literal(condition, target[at]))
                others = [other for other in others if other[at] == target[at]]
        if operation in self.spec.entries and afterwards:
            then = f"then {show(conjunction(*afterwards))}"
            return f"{show(conjunction(*parts))}, {then}" if parts else then
        parts += [substitute(each, {chart.subject: call}) for each in afterwards]
        return show(conjunction(*parts)) if parts else ""

    def label(self, transition: Transition) -> str:
        guard = self.guard(transition)
        return f"{transition.operation.name} [{guard}]" if guard else transition.operation.name

    def _domain(self, operation: Operation) -> Domain | None:
        if entry := self.spec.entries.get(operation):
            return Domain(entry.call, entry_domain(entry), operation.span)
        return self.spec.domains.get(operation)

    def _call(self, operation: Operation) -> App:
        if entry := self.spec.entries.get(operation):
            return entry.call
        domain = self.spec.domains.get(operation)
        call = domain.call if domain else general_call(operation)
        operands = list(call.operands)
        if self.chart.sort in operation.arguments:
            operands[operation.arguments.index(self.chart.sort)] = self.chart.subject
        return App(operation, tuple(operands))

    def _literal(self, condition: Term, value: Value) -> Term:
        if condition.sort != BOOL:
            if value is False:
                return negation(equal(condition, condition))
            return equal(condition, App(self.analysis.evaluator.unpack(value)[0], ()))
        if not value and isinstance(condition, Prim) and condition.symbol in OPPOSITES:
            if condition.symbol in ("=", "!=") or condition.operands[0].sort.kind != "set":
                return Prim(OPPOSITES[condition.symbol], condition.operands)
        return condition if value else negation(condition)

    def _name(self, mode: Mode, only_true: bool) -> str:
        words: list[str] = []
        varying = [len(set(column)) > 1 for column in zip(*self.chart.examples, strict=True)]
        for condition, value, varies in zip(self.chart.conditions, mode, varying, strict=True):
            if condition.sort != BOOL:
                words += [value[0]] if value else []
            elif isinstance(condition, App) and (value or (varies and not only_true)):
                word = re.sub("^is(?=[A-Z_])", "", condition.operation.name)
                words += [word] if value else ["not", word]
            elif not only_true and varies:
                words += _words(self._literal(condition, value))
        parts = dict.fromkeys(words) if only_true else words
        return "".join(p[:1].upper() + p[1:] for word in parts for p in word.split("_"))


def _words(literal: Term) -> list[str]:
    match literal:
        case Prim("=" | "!=" | ">" | "<" as symbol, (App(operation), Const(0))):
            signs = {"=": "zero", "!=": "nonzero", ">": "positive", "<": "negative"}
            return [signs[symbol], operation.name]
    return spelled(show(literal))
