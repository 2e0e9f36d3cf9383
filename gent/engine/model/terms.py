from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

ABSENT = -1  # Stands for any element that a state does not hold.


class Open(Exception):
    """The axioms do not determine this value."""


class Undefined(Open):
    """A call outside its domain, or a division by zero."""


class TooDeep(Exception):
    """Asks for an inner call to be worked out first, so that the Python stack stays shallow."""


class Term(tuple[Any, ...]):
    """A state of the model: an operation's name, then its arguments. Each is made only once."""

    __slots__ = ()
    __hash__ = object.__hash__
    __eq__ = object.__eq__
    __ne__ = object.__ne__


class Signature:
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
    choice, and `ask` reads such a choice from the class.
    """

    def __init__(self, states: list[str]) -> None:
        self.states = states
        self.signatures: dict[str, Signature] = {}
        self.terms: dict[tuple[Any, ...], Term] = {}
        self.sizes: dict[Term, int] = {}
        self.held: dict[str, dict[Term, int]] = defaultdict(dict)
        self.memos: list[dict[Any, Any]] = []
        self.budgets: dict[Callable[..., Any], int] = {}
        self.comparisons: list[dict[Any, Any]] = []  # What is remembered about equal states.
        self.reset()

    def reset(self) -> None:
        """Count effort from here on as a new model would. States made so far stay valid."""
        self.depth = self.steps = self.deadline = self.doubts = self.forgot_at = 0
        self.budgets.clear()
        self.forget()
        self.believe({})

    def believe(self, facts: dict[Any, Any], ask: Callable[..., Any] | None = None) -> None:
        self.facts, self.ask = facts, ask
        self.tentative: dict[Any, Any] = {}  # Results that hold only while these facts do.

    def forget(self) -> None:
        for table in (*self.memos, *self.comparisons, self.held, self.sizes):
            table.clear()

    def term(self, *parts: Any) -> Term:
        return self.terms.get(parts) or self.terms.setdefault(parts, Term(parts))

    def constructor(self, signature: str, domain: Any = None) -> Any:
        value = self.operation(signature, domain, constructor=True)(None)
        if domain is None:  # There is nothing to work out.
            name = signature.partition(":")[0]
            value = self.signatures[name].value = partial(self.term, name)
        return value

    def operation(self, signature: str, domain: Any = None, constructor: bool = False) -> Any:
        """Decorates an operation's rules, which return None where none of them applies."""
        name, *arguments, _, result = signature.replace(":", "").split()
        known: dict[Any, Any] = {}
        self.memos.append(known)
        gives_term = constructor or result in self.states

        def decorate(rules: Any) -> Any:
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
                if depth > 140 or self.steps > self.deadline:
                    raise TooDeep(value, args)
                doubts = self.doubts
                known[args] = None  # Marks a circle of rules.
                self.depth = depth + 1
                try:
                    inside = domain is None or domain(*args)
                    try:
                        found = rules(*args) if inside and rules else None
                    except Open:
                        self.doubts += 1
                except Undefined:
                    raise Open(name, args) from None
                finally:
                    self.depth = depth
                    if found is None or self.doubts != doubts:
                        del known[args]
                if found is None:
                    if not inside:
                        raise Undefined(name, args)
                    if gives_term:
                        found = self.term(name, *args)
                    else:
                        self.doubts += 1
                        found = self.ask(name, args) if self.ask else None
                if self.doubts == doubts:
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
        self.doubts += 1
        found = self.facts.get(call, self.tentative.get(call))
        if found is not None:
            return found
        if is_own_term:
            return self.term(call[0], *call[1])
        raise Open(*call)

    def unwind(self, value: Callable[..., Any], args: tuple[Any, ...]) -> Any:
        """Work out a call of any depth, within a budget that shrinks each time it runs out."""
        if self.steps > self.forgot_at + 200_000:
            self.forgot_at = self.steps
            for memo in self.memos:
                memo.clear()
        budget = self.budgets.get(value, 40_000)
        self.deadline, extended = self.steps + budget, False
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
                        self.deadline, extended = self.deadline + 200 * size, True
                except Open:
                    if not pending:
                        raise
        finally:
            self.depth = 0
        self.budgets[value] = max(budget // 4, 300)
        raise Open

    def size_of(self, state: Term | None) -> int:
        """How many calls build the state, besides its creators."""
        sizes = self.sizes
        if state is None or state in sizes:
            return 0 if state is None else sizes[state]
        pending = [state]
        while pending:
            top, size = pending[-1], 1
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
        held = self.held[sort]  # One bit for each element.
        if state not in held:
            pending = [state]
            while pending:
                top, bits = pending[-1], 0
                for at, name in self.signatures[top[0]].places:
                    part = top[at]
                    if name == sort:
                        bits |= 1 << part % 65_536
                    elif type(part) is Term:
                        if part in held:
                            bits |= held[part]
                        else:
                            pending.append(part)
                if top is pending[-1]:
                    held[pending.pop()] = bits
        return not held[state] >> element % 65_536 & 1

    def parts(self, *states: Term) -> Iterator[tuple[str, Any]]:
        """Every argument inside the states with its sort, outermost first."""
        pending, seen, signatures = list(states), set(states), self.signatures
        for state in pending:
            for at, sort in signatures[state[0]].places:
                part = state[at]
                yield sort, part
                if type(part) is Term and part not in seen:
                    seen.add(part)
                    pending.append(part)

    def is_closed(self, state: Term) -> bool:
        """Whether the state is made of constructors alone."""
        inner = [part for _, part in self.parts(state) if isinstance(part, Term)]
        return all(self.signatures[each[0]].constructor for each in (state, *inner))


def attempt(function: Callable[..., Any], *args: Any) -> Any:
    """The function's value, or None if that is open or undefined."""
    try:
        return function(*args)
    except Open:
        return None


def any_of(*parts: Callable[[], bool]) -> bool:
    """`or`, which one true part decides even if others have no value."""
    doubt: Open | None = None
    for part in parts:
        try:
            if part():
                return True
        except Open as reason:
            doubt = reason if doubt is None or isinstance(doubt, Undefined) else doubt
    if doubt:
        raise doubt
    return False


def divide(dividend: int, divisor: int) -> tuple[int, int]:
    if divisor == 0:
        raise Undefined
    return divmod(dividend, divisor)


def multiply(left: int, right: int) -> int:
    """Gives up on numbers that a runaway rule would square without end."""
    if left.bit_length() + right.bit_length() > 10_000:
        raise Open
    return left * right
