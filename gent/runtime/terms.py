from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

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


class Signature(NamedTuple):
    name: str
    arguments: list[str]
    result: str
    value: Callable[..., Any]
    domain: Callable[..., bool] | None
    constructor: bool
    rules: Callable[..., Any] | None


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
        self.held: dict[str, dict[Term, int]] = {}
        self.memos: list[dict[Any, Any]] = []
        self.budgets: dict[Callable[..., Any], int] = {}
        self.depth = self.steps = self.deadline = self.doubts = self.forgot_at = 0
        self.believe({})

    def believe(self, facts: dict[Any, Any], ask: Callable[..., Any] | None = None) -> None:
        self.facts, self.ask = facts, ask
        self.tentative: dict[Any, Any] = {}  # Results that hold only while these facts do.

    def forget(self) -> None:
        for table in (*self.memos, self.held, self.sizes):
            table.clear()

    def term(self, *parts: Any) -> Term:
        return self.terms.get(parts) or self.terms.setdefault(parts, Term(parts))

    def constructor(self, signature: str, domain: Any = None) -> Any:
        value = self.operation(signature, domain, constructor=True)(None)
        if domain is None:  # There is nothing to work out.
            name = signature.partition(":")[0]
            value = partial(self.term, name)
            self.signatures[name] = self.signatures[name]._replace(value=value)
        return value

    def operation(self, signature: str, domain: Any = None, constructor: bool = False) -> Any:
        """Decorates an operation's rules, which return None where none of them applies."""
        name, *arguments, _, result = signature.replace(":", "").split()
        known: dict[Any, Any] = {}
        self.memos.append(known)

        def decorate(rules: Any) -> Any:
            def value(*args: Any) -> Any:
                found = known.get(args)
                if found is not None:
                    return found
                if not self.depth:
                    return self.unwind(value, args)
                if self.facts or self.tentative or args in known:
                    key = (name, args)
                    if key in self.facts or key in self.tentative or args in known:
                        self.doubts += 1
                        found = self.facts.get(key, self.tentative.get(key))
                        if found is not None:
                            return found
                        if constructor and args in known:
                            return self.term(name, *args)
                        raise Open(name, args)
                self.steps += 1
                if self.depth > 140 or self.steps > self.deadline:
                    raise TooDeep(value, args)
                doubts = self.doubts
                known[args] = None  # Marks a circle of rules.
                self.depth += 1
                try:
                    inside = domain is None or domain(*args)
                    try:
                        found = rules(*args) if inside and rules else None
                    except Open:
                        self.doubts += 1
                except Undefined:
                    raise Open(name, args) from None
                finally:
                    self.depth -= 1
                    del known[args]
                if not inside:
                    raise Undefined(name, args)
                if found is None and (constructor or result in self.states):
                    found = self.term(name, *args)
                elif found is None:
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
        pending = [] if state is None or state in self.sizes else [state]
        while pending:
            signature = self.signatures[pending[-1][0]]
            pairs = zip(signature.arguments, pending[-1][1:], strict=True)
            inner = [part for sort, part in pairs if sort == signature.result]
            if waiting := [part for part in inner if part not in self.sizes]:
                pending += waiting
            else:
                self.sizes[pending.pop()] = bool(inner) + sum(self.sizes[part] for part in inner)
        return 0 if state is None else self.sizes[state]

    def lacks(self, state: Term, sort: str, element: int) -> bool:
        """Whether the element is nowhere in the state. All such elements then behave alike."""
        held = self.held.setdefault(sort, {})  # One bit for each element.
        pending = [] if state in held else [state]
        while pending:
            top, bits = pending[-1], 0
            for name, part in zip(self.signatures[top[0]].arguments, top[1:], strict=True):
                if name in self.states and part not in held:
                    pending.append(part)
                elif name == sort or name in self.states:
                    bits |= 1 << part % 65_536 if name == sort else held[part]
            if top is pending[-1]:
                held[pending.pop()] = bits
        return element != ABSENT and not held[state] >> element % 65_536 & 1

    def parts(self, *states: Term) -> Iterator[tuple[str, Any]]:
        """Every argument inside the states with its sort, outermost first."""
        pending = list(states)
        seen = set(states)
        for state in pending:
            for sort, part in zip(self.signatures[state[0]].arguments, state[1:], strict=True):
                yield sort, part
                if sort in self.states and part not in seen:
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
