"""The model: it runs a spec's rules, and remembers their results."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from .spines import LongTerm, Spine
from .terms import ABSENT, Open, Term, Undefined, attempt, drop_unused

MOST_REMEMBERED = 200_000  # Results, or as much memory in cells, before all are forgotten.
MOST_NESTED = 140
FIRST_BUDGET, LEAST_BUDGET, BUDGET_FOR_EACH_PART = 40_000, 300, 200


class TooDeep(Exception):
    """Asks for an inner call to be worked out first, so that the Python stack stays shallow."""


class Signature:
    """An operation. `value` gives a call's value; `rules` and `domain` are what it goes by."""

    def __init__(
        self,
        name: str,
        arguments: list[str],
        result: str,
        value: Callable[..., Any],
        domain: Callable[..., bool] | None,
        constructor: bool,
        rules: Callable[..., Any] | None,
    ) -> None:
        self.name, self.arguments, self.result = name, arguments, result
        self.value, self.domain, self.constructor, self.rules = value, domain, constructor, rules
        # Where its terms have their arguments, with the sorts, and where those of its own sort.
        self.places = list(enumerate(arguments, start=1))
        self.inner = [at for at, sort in self.places if sort == result]


class Model:
    """The spec as a program: it gives the value of any call that the axioms determine.

    An element is its index here. `facts` holds what the class chose where the axioms leave a
    choice, and `ask` reads such a choice from the class. `steps` counts effort, about one for
    each rule that is applied, and is the same on every run.
    """

    def __init__(self, states: list[str]) -> None:
        self.states = frozenset(states)
        self.signatures: dict[str, Signature] = {}
        self.spines: dict[str, Spine] = {}  # By their constructors' names.
        self.machines: dict[str, Any] = {}  # The sorts that are written as state, by name.
        self.least: dict[str, Any] = {}  # A value of each sort of which 0 is none.
        self.terms: dict[tuple[Any, ...], Term] = {}
        self.sizes: dict[Term, int] = {}
        self.held: dict[str, dict[Term, int]] = defaultdict(dict)
        self.memos: list[dict[Any, Any]] = []
        self.budgets: dict[Callable[..., Any], int] = {}
        self.least_for_each_part = BUDGET_FOR_EACH_PART  # Once a budget has shrunk all the way.
        self.terms_in_use = 0
        # Gives values that no rule does, and that are no choice of the class's.
        self.look_up: Callable[[str, tuple[Any, ...]], Any] | None = None
        self.reset()

    def reset(self) -> None:
        """Count effort from here on as a new model would. States made so far stay valid."""
        self.depth = self.steps = self.deadline = self.items = 0
        self.wasted = 0  # The steps of calls whose budgets ran out.
        self.unsettled = 0  # How often a result has rested on a choice, or been open.
        self.budgets.clear()
        self.believe({})
        self.forget()

    def believe(self, facts: dict[Any, Any], ask: Callable[..., Any] | None = None) -> None:
        self.facts, self.ask = facts, ask
        self.tentative: dict[Any, Any] = {}  # Results that hold only while these facts do.

    def forget(self) -> None:
        """Free the remembered results, and the states that nobody holds any more."""
        self.forget_at = self.steps + MOST_REMEMBERED
        for table in (*self.memos, self.held, self.sizes):
            table.clear()
        for spine in self.spines.values():
            spine.forget()
        if len(self.terms) > 2 * self.terms_in_use:
            drop_unused(self.terms)
            self.terms_in_use = len(self.terms)

    def over(self, items: Any) -> Any:
        """The items that a loop goes through, which count as effort."""
        self.items += 3 + len(items)
        return items

    def term(self, *parts: Any) -> Term:
        """The state with this outermost call, whatever the rules and the domain say of it."""
        found = self.terms.get(parts)
        if found is None:
            spine = self.spines.get(parts[0])
            if spine and (long := spine.lengthen(parts)) is not None:
                return long
            found = self.terms[parts] = Term(parts)
        return found

    def constructor(self, signature: str, domain: Any = None, spine: Any = None) -> Any:
        """A constructor with no rules. With `spine`, long states of it are held as cells.

        `spine` tells of some cells whether each is surely inside the constructor's domain.
        """
        value = self.operation(signature, domain, constructor=True)(None)
        name = signature.partition(":")[0]
        if spine:
            self.spines[name] = Spine(self, self.signatures[name], spine)
        if domain is None:  # There is nothing to work out.
            value = self.signatures[name].value = partial(self.term, name)
        return value

    def operation(
        self,
        signature: str,
        domain: Any = None,
        constructor: bool = False,
        shortcut: tuple[int, Callable[..., Any]] | None = None,
    ) -> Any:
        """Decorates an operation's rules, which return None where none of them applies.

        `shortcut` is an argument's position, and what to try first where that is a long state.
        """
        name, *arguments, _, result = signature.replace(":", "").split()
        known: dict[Any, Any] = {}
        self.memos.append(known)
        gives_term = constructor or result in self.states

        def decorate(rules: Any) -> Any:
            long_at, on_long = shortcut or (0, None)

            def value(*args: Any) -> Any:
                found = known.get(args)
                if found is not None:
                    return found
                depth = self.depth
                if not depth:
                    return self.unwind(value, args)
                if self.facts or self.tentative or args in known:
                    key = (name, args)
                    if key in self.facts or key in self.tentative or args in known:
                        return self.recall(key, is_own_term=constructor and args in known)
                self.steps += 1
                if depth > MOST_NESTED or self.steps > self.deadline:
                    raise TooDeep(value, args)
                unsettled = self.unsettled
                known[args] = None  # Marks a circle of rules.
                self.depth = depth + 1
                try:
                    inside = domain is None or domain(*args)
                    try:
                        if inside and on_long and type(args[long_at]) is LongTerm:
                            found = attempt(on_long, *args)
                        if inside and rules and found is None:
                            found = rules(*args)
                    except Open:
                        self.unsettled += 1
                except Undefined:
                    raise Open(name, args) from None
                finally:
                    self.depth = depth
                    if found is None or self.unsettled != unsettled:
                        del known[args]
                if found is None:
                    if not inside:
                        raise Undefined(name, args)
                    if gives_term:
                        found = self.term(name, *args)
                    elif not self.look_up or (found := self.look_up(name, args)) is None:
                        self.unsettled += 1
                        found = self.ask(name, args) if self.ask else None
                if self.unsettled == unsettled:
                    known[args] = found
                    return found
                self.tentative[name, args] = found
                if found is None:
                    raise Open(name, args)
                return found

            self.signatures[name] = Signature(
                name, arguments, result, value, domain, constructor, rules
            )
            return value

        return decorate

    def recall(self, call: tuple[str, tuple[Any, ...]], is_own_term: bool) -> Any:
        """The value of a call that rests on a choice, or that its own rules have led back to."""
        self.unsettled += 1
        found = self.facts.get(call, self.tentative.get(call))
        if found is not None:
            return found
        if is_own_term:
            return self.term(call[0], *call[1])
        raise Open(*call)

    def unwind(self, value: Callable[..., Any], args: tuple[Any, ...]) -> Any:
        """Work out a call of any depth, within a budget that shrinks each time it runs out."""
        if self.steps > self.forget_at:
            self.forget()
        budget = self.budgets.get(value, FIRST_BUDGET)
        start, self.deadline, extended = self.steps, self.steps + budget, False
        pending = [(value, args)]
        self.depth = 1
        try:
            while self.steps <= self.deadline:
                inner, inner_args = pending.pop()
                try:
                    found = inner(*inner_args)
                    if not pending:
                        return found
                except TooDeep as deeper:
                    pending += [(inner, inner_args), deeper.args]
                    if self.steps > self.deadline and not extended:  # Large states need more.
                        size = sum(self.size_of(each) for each in args if isinstance(each, Term))
                        is_least = budget == LEAST_BUDGET
                        rate = self.least_for_each_part if is_least else BUDGET_FOR_EACH_PART
                        self.deadline += rate * size
                        extended = True
                except Open:
                    if not pending:
                        raise
        finally:
            self.depth = 0
        self.wasted += self.steps - start
        self.budgets[value] = max(budget // 4, LEAST_BUDGET)
        raise Open

    def size_of(self, state: Term | None) -> int:
        """How many calls build the state, besides its creators."""
        if not isinstance(state, Term):  # A state spec's state keeps no calls.
            return 0
        sizes, pending = self.sizes, [state]
        while state not in sizes:
            top, size = pending[-1], 1
            if type(top) is LongTerm:
                sizes[pending.pop()] = top.cells.length
                continue
            inner = self.signatures[top[0]].inner
            for at in inner:
                if top[at] in sizes:
                    size += sizes[top[at]]
                else:
                    pending.append(top[at])
            if top is pending[-1]:
                sizes[pending.pop()] = size if inner else 0
        return sizes[state]

    def lacks(self, state: Term, sort: str, element: int) -> bool:
        """Whether the element is nowhere in the state. All such elements then behave alike."""
        if element == ABSENT:
            return False
        if type(state) is LongTerm:
            return not state.cells.holds(sort, element) and self.lacks(
                state.cells.base, sort, element
            )
        held = self.held[sort]  # One bit for each element.
        pending = [state]
        while state not in held:
            top, bits = pending[-1], 0
            for at, name in self.signatures[top[0]].places:
                part = top[at]
                if name == sort:
                    bits |= 1 << part % 65_536
                elif isinstance(part, Term):
                    if part in held:
                        bits |= held[part]
                    else:
                        pending.append(part)
            if top is pending[-1]:
                held[pending.pop()] = bits
        return not held[state] >> element % 65_536 & 1

    def parts(self, *states: Term) -> Iterator[tuple[str, Any]]:
        """Every argument inside the states with its sort, outermost first."""
        pending = [each for each in states if isinstance(each, Term)]
        seen, signatures = set(pending), self.signatures
        for state in pending:
            for at, sort in signatures[state[0]].places:
                part = state[at]
                yield sort, part
                if isinstance(part, Term) and part not in seen:
                    seen.add(part)
                    pending.append(part)

    def is_closed(self, state: Term) -> bool:
        """Whether the state is made of constructors alone."""
        if not isinstance(state, Term):
            return True
        if type(state) is LongTerm:
            state = state.cells.base
        inner = [part for _, part in self.parts(state) if isinstance(part, Term)]
        return all(self.signatures[each[0]].constructor for each in (state, *inner))
