"""Whether two states are equal, where the spec's equations let different terms be."""

from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from itertools import islice, product
from typing import Any

from ..sorts import order_key
from .evaluation import Model, Signature
from .terms import Open, Term, attempt


class Equality:
    """Decides whether two states of the model are provably equal, provably different, or open."""

    def __init__(
        self, model: Model, rearrangements: Callable[[Term], Iterable[Term]] | None = None
    ) -> None:
        self.model = model
        self.rearrangements = rearrangements
        self.normal_forms: dict[Term, Term] = {}
        self.differences: dict[tuple[Term, Term], bool] = {}
        self.takers: dict[str, list[Signature]] = {}
        self.nesting = self.fruitless = 0
        model.memos += [self.normal_forms, self.differences]

    @cached_property
    def observers(self) -> set[str]:
        return {n for n, s in self.model.signatures.items() if s.result not in self.model.states}

    def same(self, left: Term, right: Term) -> bool:
        if left is right or self.normal(left) is self.normal(right):
            return True
        differ = self.differences.get((left, right))
        if differ is None and self.nesting < 2:  # An observer may itself compare states.
            unsettled = self.model.unsettled
            looks = self.observers if self.nesting else None
            earlier = len(self.model.tentative)
            self.nesting += 1
            try:
                differ = bool(self.difference(left, right, looks))
            finally:
                self.nesting -= 1
                self.withdraw_gaps(earlier)
            self.fruitless += not differ
            has_choices = self.model.ask is not None or bool(self.model.facts)
            rests_on_choices = has_choices and unsettled != self.model.unsettled
            if not self.nesting and not rests_on_choices:
                self.differences[left, right] = differ
        if differ:
            return False
        raise Open

    def withdraw_gaps(self, since: int) -> None:
        """Calls that were open or stuck during a comparison may only have been waiting for it."""
        tentative = self.model.tentative
        for call in list(islice(reversed(tentative), max(len(tentative) - since, 0))):
            if tentative[call] is None or isinstance(tentative[call], Term):
                del tentative[call]

    def normal(self, state: Term) -> Term:
        """The least arrangement that the equations between constructors lead to."""
        if self.rearrangements is None:
            return state
        done, pending = self.normal_forms, [state]
        while pending:
            top = pending[-1]
            if waiting := [part for part in top if isinstance(part, Term) and part not in done]:
                pending += waiting
                continue
            parts = [done[part] if isinstance(part, Term) else part for part in top[1:]]
            step = top
            if parts != list(top[1:]):
                step = attempt(self.model.signatures[top[0]].value, *parts) or top
            if step is top:
                options = self.rearrangements(top)
                step = next((each for each in options if each and precedes(each, top)), top)
            if step in done or step in pending:
                done[pending.pop()] = done.get(step, step)
            else:
                pending.append(step)
        return done[state]

    def difference(
        self, left: Term, right: Term, using: Collection[str] | None = None
    ) -> list[tuple[Signature, tuple[Any, ...]]]:
        """Calls that tell the states apart, innermost first, with None where the state goes."""
        model = self.model
        signatures = [
            each for each in model.signatures.values() if using is None or each.name in using
        ]
        if all(each.result in model.states or not each.arguments for each in signatures):
            return []
        needs_arguments = any(len(each.arguments) > 1 for each in signatures)
        values, size = self.arguments(left, right) if needs_arguments else ({}, 0)

        # Removals come first, since they bring what is buried into view.
        near: list[Any] = [(left, right, [])]
        far: list[Any] = []
        seen = {(left, right)}
        budget, fruitless = 200 + 30 * size, self.fruitless
        # An observer that compares states in vain has made a whole search of its own.
        while (near or far) and budget > 100 * (self.fruitless - fruitless):
            one, other, path = (near or far).pop(0)
            sort = model.signatures[one[0]].result
            for each in self.calls_on(sort):
                if using is not None and each.name not in using:
                    continue
                at = each.arguments.index(sort)
                choices = [values.get(name, ()) for name in each.arguments]
                choices[at] = {None: None}
                is_state = each.result in model.states
                for args in islice(product(*choices), 4 if is_state else 4 * size + 8):
                    budget -= 1
                    first = attempt(each.value, *args[:at], one, *args[at + 1 :])
                    second = attempt(each.value, *args[:at], other, *args[at + 1 :])
                    if first is None or second is None or first == second:
                        continue
                    if not is_state:
                        return [*path, (each, args)]
                    stuck = first[0] == each.name and not each.constructor
                    if (first, second) not in seen and not (stuck and len(path) > 1):
                        seen.add((first, second))
                        queue = near if len(args) == 1 and not each.constructor else far
                        queue.append((first, second, [*path, (each, args)]))
        return []

    def calls_on(self, sort: str) -> list[Signature]:
        """The operations that take a state of the sort: observers first, and the simplest."""
        if sort not in self.takers:
            found = [each for each in self.model.signatures.values() if sort in each.arguments]
            found.sort(key=lambda each: (each.result in self.model.states, len(each.arguments)))
            self.takers[sort] = found
        return self.takers[sort]

    def arguments(self, left: Term, right: Term) -> tuple[dict[str, dict[Any, None]], int]:
        """Values of each sort that might tell the states apart, and the larger one's size."""
        model = self.model
        values: dict[str, dict[Any, None]] = {"bool": dict.fromkeys([False, True])}
        parts = [list(model.parts(each)) for each in (left, right)]
        for sort, part in [*parts[0], *parts[1]]:
            if sort not in model.states:
                values.setdefault(sort, {})[part] = None
        size = max(map(len, parts))
        for each in model.signatures.values():
            if each.constructor and not each.arguments and each.result not in model.machines:
                values.setdefault(each.result, {})[model.term(each.name)] = None
            for sort in each.arguments:
                if sort == "int":
                    values.setdefault(sort, {}).update(dict.fromkeys(range(size + 1)))
                elif not (sort in values or sort in model.states or sort in model.machines):
                    values[sort] = {model.least.get(sort, 0): None}
        return values, size


def precedes(left: Term, right: Term) -> bool:
    """A total order on states, by their outermost arguments first, the greater the earlier."""
    pending = [(left, right)]
    for one, other in pending:
        if one[0] != other[0]:
            return bool(one[0] < other[0])
        for first, second in zip(one[1:], other[1:], strict=True):
            if isinstance(first, Term) and first is not second:
                pending.append((first, second))
            elif first != second:
                return bool(order_key(first) > order_key(second))
    return False
