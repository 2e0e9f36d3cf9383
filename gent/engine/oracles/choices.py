"""What a class chose where the axioms leave a value open, and whether the axioms allow it.

A fact is such a choice: an operation, its arguments and the value. An object's facts are part of
its state, since two objects that the model cannot tell apart may choose differently.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from ..model import Model, attempt
from ..model.terms import Term
from ..observing import spread
from ..programs import Check
from ..sorts import FrozenDict, Sort
from .base import Violation, describe

Facts = dict[tuple[str, tuple[Any, ...]], Any]
_MOST_FACTS = 150
_INSTANCES = 8  # Of a law, for each place that a new value can take in it.


class Informed(NamedTuple):
    """The state of an object that has made choices."""

    term: Term
    facts: FrozenDict
    answered: tuple[Any, ...] = ()  # Reads with no domain that it did not refuse.


def term_of(state: Any) -> Any:
    return state.term if type(state) is Informed else state


def facts_of(state: Any) -> Facts:
    return dict(state.facts) if type(state) is Informed else {}


def informed(term: Term, facts: Facts) -> Any:
    if not facts:
        return term
    latest = islice(facts.items(), max(0, len(facts) - _MOST_FACTS), None)
    return Informed(term, FrozenDict(latest))


class Law(NamedTuple):
    """An axiom that the model does not satisfy just by following its rules.

    `calls` are those in it that give an object, innermost first. An argument of one is a function
    of the variables, or for an object its place among the variables and then the calls.
    """

    quote: Callable[[], str]
    variables: Mapping[str, str]  # The sort of each.
    holds: Callable[..., bool]
    calls: Sequence[tuple[str, Sequence[Any]]] = ()


class Choices:
    def __init__(self, model: Model, sorts: Mapping[str, Sort]) -> None:
        self.model, self.sorts = model, sorts
        self.laws: dict[str, Law] = {}
        self.watched: list[Law] = []  # Those that a class could break by its choices.
        self.work = 0
        self.heard: list[tuple[Any, Any]] | None = None  # While a law is checked: each new fact.

    def learn(self, facts: Facts, name: str, values: tuple[Any, ...], value: Any) -> None:
        facts[name, values] = value
        if self.heard is not None:
            self.heard.append(((name, values), value))

    def check(self, facts: Facts, name: str, values: Sequence[Any], blame: Check | None) -> None:
        """Hold the facts to the laws, on the values of the latest call, its result among them."""
        if not self.watched:
            return
        signature = self.model.signatures[name]
        latest = list(zip((*signature.arguments, signature.result), values, strict=True))
        pools = self._pools(facts, latest)
        self.work += 20
        self.model.believe(facts)
        for law in self.watched:
            for instance in _instances(list(law.variables.values()), latest, pools):
                self.work += 2
                if attempt(law.holds, *instance) is False:
                    raise self.broken(law, instance, blame)

    def broken(self, law: Law, instance: Sequence[Any], blame: Check | None) -> Violation:
        given = [
            f"{name} = {describe(self.sorts[sort].to_python(value))}"
            for (name, sort), value in zip(law.variables.items(), instance, strict=True)
            if sort in self.sorts and not self.sorts[sort].is_object
        ]
        where = f" for {', '.join(given)}" if given else ""
        return Violation(f"broke an axiom{where}", blame, [law.quote()])

    def _pools(self, facts: Facts, latest: list[tuple[str, Any]]) -> dict[str, list[Any]]:
        pairs = list(latest)
        states = [value for _, value in latest if isinstance(value, Term)]
        for (name, values), value in islice(reversed(facts.items()), 12):
            signature = self.model.signatures[name]
            pairs += [*zip(signature.arguments, values, strict=True), (signature.result, value)]
        pairs += islice(self.model.parts(*states), 12)
        for name, sort in self.sorts.items():
            if not sort.is_object:
                pairs += [(name, value) for value in sort.small(2)]
        pools: dict[str, list[Any]] = {}
        for name, value in dict.fromkeys(pairs):
            pool = pools.setdefault(name, [])
            if len(pool) < 2 or name not in self.model.states:
                pool.append(value)
        return pools


def _instances(
    sorts: list[str], latest: list[tuple[str, Any]], pools: dict[str, list[Any]]
) -> Iterator[tuple[Any, ...]]:
    options = [pools.get(sort, ()) for sort in sorts]
    seen = set()
    for at, sort in enumerate(sorts):
        for name, value in latest:
            if name == sort:
                for instance in spread(
                    [*options[:at], [value], *options[at + 1 :]], _INSTANCES, at
                ):
                    if instance not in seen:
                        seen.add(instance)
                        yield instance
