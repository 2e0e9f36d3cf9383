from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gent.engine.model import Model, Signature, attempt
from gent.runtime.elements import Elements

ITSELF = "the object itself, as another argument"
BACK = "go back to the object that this one was made from"
SWEEP = "read every observer with every argument"


class Step(NamedTuple):
    """A call on the current object. A list of steps, as an argument, builds another object."""

    method: "Method"
    args: tuple[Any, ...]
    observed: bool = True


@dataclass(eq=False)
class Method:
    """One way to call an operation of the spec in Python."""

    function: Callable[..., Any]
    signature: Signature
    objects: list[int]  # The arguments that are objects under test.
    pools: list[tuple[int, Any]]  # Those that stand for a Python value, and where to look it up.
    at: int | None  # The one that it is called on.
    style: str = "is"  # is, does, gives, or either: whichever of is and does the result shows
    gives: Callable[..., Any] | None = None
    returns: Sequence[tuple[str, Callable[..., Any]]] = ()  # Sorts and terms.
    raises: Any = None
    causes: Sequence[tuple[Any, Callable[..., bool]]] = ()
    refuses: Sequence[Any] = ()
    unchecked: bool = False
    may_refuse: bool = False
    drains: bool = False

    def __call__(self, *args: Any) -> Step:
        return Step(self, args)

    def exceptions(self, values: Sequence[Any]) -> tuple[type[Exception], ...]:
        """What may refuse this call."""
        kinds = [kind for kind, cause in self.causes if attempt(cause, *values) is not False]
        kinds = kinds or [self.raises or (() if self.refuses else Exception)]
        return tuple(k for kind in kinds for k in (kind if isinstance(kind, tuple) else [kind]))

    def is_refusal(self, result: Any) -> bool:
        return any(type(result) is type(each) and result == each for each in self.refuses)

    def values(self, args: Sequence[Any]) -> tuple[Any, ...]:
        """The arguments as the model takes them."""
        values = [*args]
        for at in self.objects:
            values[at] = values[at].state
        return tuple(values)

    def reals(self, args: Sequence[Any]) -> list[Any]:
        """The arguments as the class takes them."""
        reals = [*args]
        for at in self.objects:
            reals[at] = reals[at].real
        for at, pool in self.pools:
            reals[at] = pool[reals[at]]
        return reals


class Law(NamedTuple):
    """An axiom that judges the class's choices. With `after`, it is about that call."""

    holds: Callable[..., bool]
    sorts: list[str]
    after: Callable[..., Any] | None
    always: bool


@dataclass
class Suite:
    """How the spec maps to Python."""

    model: Model
    objects: Sequence[str] = ()  # The sorts whose values are objects under test.
    comparable: Sequence[str] = ()  # Those of them whose `==` is used.
    elements: dict[str, Elements] = field(default_factory=dict)
    members: dict[str, dict[str, Any]] = field(default_factory=dict)
    sizes: dict[str, int] = field(default_factory=dict)
    integers: Sequence[int] = ()
    watches: bool = False  # Whether an observer may show a choice that the laws must judge.
    collaborators: dict[str, dict[str, Callable[..., Any]]] = field(default_factory=dict)
    cleanups: dict[str, Callable[..., Any]] = field(default_factory=dict)
    methods: dict[str, list[Method]] = field(default_factory=dict)
    readers: dict[str, list[list[Method]]] = field(default_factory=dict)  # By sort.
    laws: list[Law] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.pools: dict[str, Any] = dict(self.elements)
        for sort, members in self.members.items():
            self.pools[sort] = {self.model.term(name): each for name, each in members.items()}

    def binds(self, value: Callable[..., Any], **how: Any) -> Callable[[Any], Method]:
        signature = next(each for each in self.model.signatures.values() if each.value is value)
        sorts = list(enumerate(signature.arguments))
        objects = [at for at, sort in sorts if sort in self.objects]
        pools = [(at, self.pools[sort]) for at, sort in sorts if sort in self.pools]
        how.setdefault("at", objects[0] if objects else None)

        def decorate(function: Any) -> Method:
            method = Method(function, signature, objects, pools, **how)
            spellings = self.methods.setdefault(signature.name, [])
            changes = signature.result in self.objects and signature.result in signature.arguments
            if not spellings and not changes and method.at is not None:
                self.readers.setdefault(signature.arguments[method.at], []).append(spellings)
            spellings.append(method)
            return method

        return decorate

    def law(self, sorts: str, after: Any = None, always: bool = True) -> Callable[[Any], Law]:
        def decorate(holds: Any) -> Law:
            self.laws.append(Law(holds, sorts.split(), after, always))
            return self.laws[-1]

        return decorate

    def real(self, sort: str, value: Any) -> Any:
        """The Python value for a value of the model."""
        return self.pools[sort][value] if sort in self.pools else value

    def abstract(self, sort: str, real: Any) -> Any:
        """The model's value for a Python value, or None if it is not of the sort."""
        if sort in self.elements:
            return self.elements[sort].rank(real)
        if sort in self.members:
            return next((term for term, each in self.pools[sort].items() if each == real), None)
        if sort == "bool":
            return bool(real)
        whole = hasattr(real, "__index__") or (isinstance(real, float) and real.is_integer())
        return int(real) if whole else None


def state_after(receiver: Any, result: Any) -> Any:
    """A result of the receiver's type is the new state. Otherwise the receiver has changed."""
    standard = ("builtins", "abc", "collections.abc", "typing")
    own = [base for base in type(receiver).__mro__ if base.__module__ not in standard]
    return result if isinstance(result, (type(receiver), *own)) else receiver
