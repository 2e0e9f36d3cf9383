"""What the names in a formula stand for."""

from typing import NamedTuple

from gent.common import limits
from gent.common.errors import GentError, counted, error, nearest
from gent.language.spec.model import BOOL, INT, Operation, Sort, Spec, Var
from gent.language.spec.sorts import within
from gent.language.syntax.temporal import KEYWORDS, Node
from gent.language.syntax.tree import Name

Plain = int | str  # A number, a truth value, an element's number, or an enumeration's constructor.


class Atom(NamedTuple):
    """An operation, and a pattern for each argument but the object. None matches any value."""

    operation: Operation
    patterns: tuple[Var | Plain | None, ...]

    @property
    def is_predicate(self) -> bool:
        return self.operation.result == BOOL

    @property
    def text(self) -> str:
        if all(each is None for each in self.patterns):
            return self.operation.name
        return f"{self.operation.name}({', '.join(map(_show, self.patterns))})"

    def filled(self, valuation: dict[Var, Plain]) -> tuple[Plain | None, ...]:
        return tuple(valuation[each] if isinstance(each, Var) else each for each in self.patterns)


def subject_of(operation: Operation) -> Sort | None:
    """The sort of the object that the operation is called on."""
    at = operation.receiver
    if at is None or operation.of_parameter or operation.changed not in (None, at):
        return None
    return operation.arguments[at]


def other_sorts(operation: Operation) -> tuple[Sort, ...]:
    return tuple(s for at, s in enumerate(operation.arguments) if at != operation.receiver)


def event_operations(spec: Spec, sort: Sort) -> list[Operation]:
    own = [each for each in spec.operations if subject_of(each) == sort]
    return [each for each in own if each.result != BOOL and not each.hidden]


def is_plain(spec: Spec, sort: Sort) -> bool:
    return all(each.kind != "data" or spec.is_enumeration(each) for each in within(sort))


class Resolver:
    """Resolves the atoms of one formula, which must all be about one sort."""

    def __init__(self, spec: Spec, variables: tuple[Var, ...], names: list[str]) -> None:
        self.spec, self.variables = spec, {each.name: each for each in variables}
        sorts = [spec.main, *spec.sorts_of_kind("data")]
        self.sort = max(sorts, key=lambda sort: sum(n in self._operations(sort) for n in names))

    def atom(self, node: Node) -> Atom:
        assert node.name is not None
        name, given = node.name, node.arguments
        candidates = self._operations(self.sort).get(name.text)
        if not candidates:
            raise self._unknown(name)
        fitting = (each for each in candidates if len(other_sorts(each)) == len(given or ()))
        operation = next(fitting, candidates[0])
        sorts = other_sorts(operation)
        if operation.hidden and operation.result != BOOL:
            hint = "Events are calls. To speak of a value, name a `let` that gives a `bool`."
            raise error(f"`{name.text}` is neither an event nor a predicate", name.span, hint)
        if len(candidates) > 1 and given is None and sorts:
            hint = f"Give its arguments, as in `{name.text}({', '.join('_' * len(sorts))})`."
            raise error(f"there are several operations called `{name.text}`", node.span, hint)
        if given is not None and len(given) != len(sorts):
            has = counted(len(sorts), "argument")
            message = f"`{name.text}` has {has} besides the object, not {len(given)}"
            raise error(message, node.span, "An atom leaves the object out.")
        patterns = map(self._pattern, given, sorts) if given else (None for _ in sorts)
        atom = Atom(operation, tuple(patterns))
        if atom.is_predicate and None in atom.patterns:
            hint = "It is read after each event, so give a variable or a value for each."
            raise error(f"the predicate `{name.text}` needs its arguments", node.span, hint)
        return atom

    def _operations(self, sort: Sort | None) -> dict[str, list[Operation]]:
        found: dict[str, list[Operation]] = {}
        for each in self.spec.operations:
            if sort and subject_of(each) == sort:
                found.setdefault(each.name, []).append(each)
        return found

    def _unknown(self, name: Name) -> GentError:
        other = next((each for each in self.spec.operations if each.name == name.text), None)
        if other and other.gives_state and subject_of(other) is None:
            hint = "Every trace starts with a new object."
            return error(f"`{name.text}` is a creator, and so no event", name.span, hint)
        if other:
            owner = f"one `{self.sort.name}`" if self.sort else "one object"
            hint = f"A property is about the calls on {owner}."
            return error(f"`{name.text}` is not called on the same object", name.span, hint)
        if name.text in ("any", "and", "or", *KEYWORDS):
            hint = "`any` and `| & ~ * + ?` go after `matches`; the logic's words do not."
            return error(f"`{name.text}` has no meaning here", name.span, hint)
        hint = nearest(name.text, [*self._operations(self.sort), *KEYWORDS, "any"])
        return error(f"there is no operation called `{name.text}`", name.span, hint)

    def _pattern(self, name: Name, sort: Sort) -> Var | Plain | None:
        text = name.text
        if text == "_":
            return None
        if not is_plain(self.spec, sort):
            hint = "Write `_`. Variables stand for values, and not for objects."
            raise error(f"a property cannot tell one `{sort.name}` from another", name.span, hint)
        if variable := self.variables.get(text):
            if variable.sort != sort:
                message = f"`{text}` has the sort `{variable.sort.name}`, not `{sort.name}`"
                raise error(message, name.span)
            return variable
        constants: dict[str, Plain] = {each.name: each.key for each in self.spec.constructors(sort)}
        if sort == BOOL:
            constants = {"true": True, "false": False}
        if text in constants:
            return constants[text]
        if not text.lstrip("-").isdecimal():
            hint = nearest(
                text, [*self.variables, *constants], f"Declare it: `{text}: {sort.name};`."
            )
            raise error(f"there is no variable called `{text}`", name.span, hint)
        if sort != INT:
            raise error(f"this is a number, not a `{sort.name}`", name.span)
        if len(text) > limits.DIGITS:
            raise error(f"a number may have at most {limits.DIGITS} digits", name.span)
        return int(text)


def _show(pattern: Var | Plain | None) -> str:
    if isinstance(pattern, Var):
        return pattern.name
    if isinstance(pattern, bool):
        return str(pattern).lower()
    return "_" if pattern is None else str(pattern)
