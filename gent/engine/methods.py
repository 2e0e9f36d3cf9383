"""The code under test, as the engine sees it: methods to call, and what each object needs."""

import ast
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from .sorts import Durations, Failing, Opaque, Sort

NEW_OBJECT = object()  # Stands for a result that is the new state, and so no value to check.
CODE_FILE = "<refinement>"  # What a traceback calls the lines that gent compiles.
CALLER = "Caller"  # A sort of this name, with one listed value, stands for a thread or a task.


@dataclass(frozen=True)
class Code:
    """One expression or simple statement of the user's, and the names of its parameters."""

    parameters: tuple[str, ...]
    text: str

    def parse(self) -> ast.stmt:
        return ast.parse(self.text).body[0]

    def compile(self, namespace: dict[str, Any], helpers: Iterable[str], awaits: bool) -> Any:
        """A function that gives the expression's value, or else its first argument after it ran."""
        statement = self.parse()
        names = [*self.parameters, *(f"{e}=None" for e in helpers if e not in self.parameters)]
        module = ast.parse(f"{'async def' if awaits else 'def'} line({', '.join(names)}): pass")
        definition: Any = module.body[0]
        if isinstance(statement, ast.Expr):
            definition.body = [ast.Return(statement.value)]
        else:
            definition.body = [statement, *ast.parse(_rebound(statement, self.parameters)).body]
        made: dict[str, Any] = {}
        exec(compile(ast.fix_missing_locations(module), CODE_FILE, "exec"), namespace, made)  # noqa: S102
        line = made["line"]
        line.__code__ = line.__code__.replace(co_name=self.text)  # For the traceback of a crash.
        return line


def _rebound(statement: ast.stmt, parameters: Sequence[str]) -> str:
    targets = getattr(statement, "targets", None) or [getattr(statement, "target", None)]
    for target in targets:
        if isinstance(target, ast.Name) and target.id in parameters:
            return f"return {target.id}"
    return "return None"


@dataclass(eq=False)
class Method:
    """One way to call an operation.

    The style says where the new state is. With `is`, the result is a new object. With `does`, the
    receiver has changed. With `gives`, the receiver is spent, and `gives` or the statement itself
    makes its successor. With `either`, it is `is` if the result is of the receiver's type.
    """

    operation: str
    sorts: Sequence[Sort]
    result: Sort | None  # None where nothing is known of the result.
    code: Code
    style: str = "is"
    gives: Code | None = None
    receiver: int | None = None  # The argument that the call is on: by default, the first object.
    constructor: bool = False  # Whether it is one of the few operations that build every state.
    may_give_value: bool = False  # With `either`: a result that is no new state is checked.
    # With no spec: the sort of a random id that it gives, and where that is in the result.
    gives_id: tuple[Opaque, str] | None = None
    function: Callable[..., Any] = field(init=False, repr=False)
    successor: Callable[..., Any] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.objects = [at for at, sort in enumerate(self.sorts) if sort.is_object]
        self.values = [(at, sort) for at, sort in enumerate(self.sorts) if not sort.is_object]
        self.conversions = [(at, sort.to_python) for at, sort in self.values if not sort.is_plain]
        self.restricted = [at for at, sort in enumerate(self.sorts) if sort.is_restricted]
        self.failing = [at for at, sort in enumerate(self.sorts) if type(sort) is Failing]
        if self.receiver is None and self.objects:
            self.receiver = self.objects[0]
        self.owner = None if self.receiver is None else self.sorts[self.receiver]
        self.is_wait = any(isinstance(sort, Durations) for sort in self.sorts)
        self.gives_object = self.result is not None and self.result.is_object

    def __repr__(self) -> str:
        return f"<{self.code.text}>"


@dataclass(eq=False)
class System:
    """Everything that a run may call. The code finds its names in `namespace`."""

    namespace: dict[str, Any]
    imports: Sequence[str] = ()  # The statements that give the namespace its names.
    awaits: bool = False  # Whether calls need an event loop.
    hidden_folders: Sequence[str] = ()  # Whose frames a failure leaves out.
    methods: list[Method] = field(default_factory=list)
    # For each sort: the helpers that are made afresh for an object, and what ends its life.
    collaborators: dict[Sort, dict[str, Code]] = field(default_factory=dict)
    cleanups: dict[Sort, Code] = field(default_factory=dict)
    opaque: list[Opaque] = field(default_factory=list)  # Sorts whose values the class makes.
    _functions: dict[Code, Any] = field(default_factory=dict)

    def add(self, method: Method) -> Method:
        """The collaborators must be known by now."""
        method.function = self.function(method.code)
        if method.gives:
            method.successor = self.function(method.gives)
        self.methods.append(method)
        return method

    def function(self, code: Code) -> Any:
        """It takes the code's parameters, and any collaborator by keyword."""
        if code not in self._functions:
            self._functions[code] = code.compile(self.namespace, self.helper_names, self.awaits)
        return self._functions[code]

    @property
    def helper_names(self) -> list[str]:
        return list(dict.fromkeys(name for each in self.collaborators.values() for name in each))

    @cached_property
    def spellings(self) -> dict[str, list[Method]]:
        found: dict[str, list[Method]] = {}
        for method in self.methods:
            found.setdefault(method.operation, []).append(method)
        return found


def state_after(receiver: Any, result: Any) -> Any:
    """A result of the receiver's type is the new state. Otherwise the receiver has changed."""
    standard = ("builtins", "abc", "collections.abc", "typing")
    own = [base for base in type(receiver).__mro__ if base.__module__ not in standard]
    return result if isinstance(result, (type(receiver), *own)) else receiver
