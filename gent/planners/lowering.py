"""Straight-line Python for a term at one witness."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from gent.analysis.model.evaluator import Missing, Value
from gent.binding.fragments import operand
from gent.binding.model import Spelling
from gent.common.names import Names, readable, snake_case
from gent.language.spec.formulas import is_connective
from gent.language.spec.model import BOOL, App, Prim, Term, Var, calls, substitute, variables
from gent.planners.steps import Route
from gent.planners.writer import Writer


class Unreachable(Exception):
    """The check needs a state that no bound operation builds."""


class LeftOpen(Exception):
    """The check needs a value that the axioms do not determine."""


@dataclass
class Block:
    """Statements with holes: names whose values are the case's own."""

    lines: list[str] = field(default_factory=list)
    holes: dict[str, str] = field(default_factory=dict)
    shared: set[str] = field(default_factory=set)  # The objects that it only reads.


class Vocabulary:
    """The names in one test, which all its cases agree on."""

    def __init__(self, writer: Writer, free: tuple[Var, ...]) -> None:
        self.names: Names = writer.names.inner()
        self._given: dict[object, str] = {}
        self.locals = {
            v: self.names.fresh(*readable(v.name), snake_case(v.sort.name)) for v in free
        }
        self.parameters = dict(self.locals)
        for variable in (each for each in free if each.sort in writer.bindings.objects):
            kind = snake_case(variable.sort.name.partition("[")[0])
            self.parameters[variable] = self.names.fresh(kind, f"other_{kind}", f"third_{kind}")

    def name(self, purpose: object, *wishes: str) -> str:
        if purpose not in self._given:
            self._given[purpose] = self.names.fresh(*wishes)
        return self._given[purpose]


class Lowering:
    """Gathers into one block the statements that a term needs."""

    def __init__(self, writer: Writer, vocabulary: Vocabulary, values: Mapping[Var, Value]) -> None:
        self.writer, self.vocabulary, self.values = writer, vocabulary, values
        self.evaluator, self.bindings = writer.evaluator, writer.bindings
        self.block = Block()
        self._builds: list[str] = []
        self._objects: dict[Term, str] = {}
        self._copies: dict[Term, int] = {}

    def _states(self) -> dict[Var, Value]:
        return {k: v.state if isinstance(v, Route) else v for k, v in self.values.items()}

    def _value(self, term: Term) -> Value:
        value = self.evaluator.value(term, self._states())
        if isinstance(value, Missing):
            raise LeftOpen
        return value

    def _is_bound(self, term: Term) -> bool:
        return term.sort in self.bindings.objects or term.sort in self.bindings.members

    def _is_real(self, term: Term) -> bool:
        """Whether Python for the term calls the class, and not only a hole."""
        if isinstance(term, App):
            is_member = term.operation.constructor and term.sort in self.bindings.members
            return term.operation in self.bindings.spellings and not is_member
        if isinstance(term, Prim) and term.symbol == "when":
            return self._is_real(self._branch(term))
        if isinstance(term, Prim) and not is_connective(term):
            compares_objects = term.operands[0].sort in self.bindings.objects
            return not compares_objects and any(map(self._is_real, term.operands))
        return False

    def _branch(self, choice: Prim) -> Term:
        return choice.operands[1 if self._value(choice.operands[0]) else 2]

    def _hole(self, purpose: object, value: str, *wishes: str) -> str:
        name = self.vocabulary.name(purpose, *wishes)
        self.block.holes[name] = value
        return name

    def _known(self, term: Term) -> str:
        """The term's value from the model."""
        if isinstance(term, Var):
            return self.vocabulary.parameters[term]
        text = self.writer.value(self._value(term), term.sort)
        if not variables(term):
            return text
        wish = snake_case(term.operation.name) if isinstance(term, App) else "value"
        return self._hole(term, text, f"expected_{wish}")

    def _route(self, term: Term) -> Route:
        value = self.values[term] if isinstance(term, Var) else self._value(term)
        size_of = self.evaluator.model.size_of
        given = sum(len(each.steps) for each in self.values.values() if isinstance(each, Route))
        if not isinstance(value, Route) and size_of(value) > 60 + 2 * given:
            raise Unreachable  # Such as a power of two numbers, as so many calls of `succ`.
        route = value if isinstance(value, Route) else self.writer.router.route(value)
        if route is None:
            raise Unreachable
        return route

    def _fresh_object(self, term: Term) -> str:
        """Python that builds the term's value directly."""
        if isinstance(term, Var):
            return f"{self.vocabulary.parameters[term]}()"
        builder = self.writer.builder(self._route(term))
        return f"{self._hole(('built', term), builder, 'expected', 'also_expected')}()"

    def _expression(self, term: Term) -> str:
        if isinstance(term, Prim) and term.symbol == "when":
            return self._expression(self._branch(term))
        if not self._is_real(term):
            self._check_inside(term)
            return self._known(term)
        self._value(term)
        if isinstance(term, App):
            spelling = self.bindings.spellings[term.operation][0]
            return self._code(spelling, self._arguments(term, spelling, owned=False))
        assert isinstance(term, Prim)
        scope = {each: self._operand(each) for each in term.operands}
        if term.symbol in ("/", "%", "*"):
            return f" {term.symbol.replace('/', '//')} ".join(scope[e] for e in term.operands)
        return self.writer.translator.expression(term, scope)

    def _operand(self, term: Term) -> str:
        text = self._expression(term)
        if term.sort == BOOL and isinstance(term, App) and self._is_real(term):
            return f"bool({text})"
        is_sum = isinstance(term, Prim) and term.symbol in ("+", "-", "*")
        return f"({text})" if is_sum and self._is_real(term) else operand(text)

    def _check_inside(self, term: Term) -> None:
        """Check the calls that the class has, inside a term that only the spec has."""
        for each in (
            term.operands if isinstance(term, App | Prim) and not is_connective(term) else ()
        ):
            if not self._is_real(each):
                self._check_inside(each)
            elif each.sort in self.bindings.objects:
                self._assert_state([self._object(each, owned=True)], each)
            else:
                self._check_value(each)

    def _check_value(self, term: Term) -> None:
        text = self._expression(term)
        if term.sort == BOOL:
            self._assert(text, term, self._value(term))
        else:
            self.block.lines.append(f"assert {operand(text)} == {self._known(term)}")

    def _assert(self, text: str, atom: Term, value: bool) -> None:
        first = next(iter(calls(atom)), None)
        stem = snake_case(first.operation.name).removeprefix("is_") if first else "it"
        wishes = [f"{stem}_matches", f"{stem}_also_matches"]
        if first == atom:
            is_later = any(call.operation.gives_state for call in calls(atom))
            wishes = [f"{stem}_after"] * is_later + [f"expected_{stem}", f"also_{stem}"]
        flag = self._hole(("truth", atom), repr(value), *wishes)
        truth = operand(text) if operand(text) != text or first != atom else f"bool({text})"
        self.block.lines.append(f"assert {truth} == {flag}")

    def _assert_state(self, objects: list[str], pattern: Term) -> None:
        if not self.writer.can_observe(pattern.sort):
            return
        if not isinstance(pattern, Var) and not self.evaluator.model.is_closed(
            self._value(pattern)
        ):
            raise LeftOpen
        self.block.lines.append(
            f"assert_same({', '.join([*objects, self._fresh_object(pattern)])})"
        )

    def _arguments(self, call: App, spelling: Spelling, owned: bool) -> list[str]:
        changed = call.operation.changed if spelling.style != "is" else None
        return [self._argument(e, owned or at == changed) for at, e in enumerate(call.operands)]

    def _argument(self, term: Term, owned: bool) -> str:
        is_object = term.sort in self.bindings.objects
        return self._object(term, owned) if is_object else self._expression(term)

    def _object(self, term: Term, owned: bool) -> str:
        """The name of an object in the term's state. Only an owned one may be changed."""
        if not owned and term in self._objects:
            return self._objects[term]
        if isinstance(term, Prim):
            return self._object(self._branch(term), owned)
        if isinstance(term, Var) and not owned:
            self.block.shared.add(self.vocabulary.locals[term])
            return self.vocabulary.locals[term]
        if isinstance(term, App) and self._is_real(term):
            name = self._perform(term)
        else:
            name = self._new_name(term)
            self._builds.append(f"{name} = {self._fresh_object(term)}")
        if not owned:
            self._objects[term] = name
        return name

    def _perform(self, call: App) -> str:
        if not self.evaluator.model.is_closed(self._value(call)) and not self.writer.inline:
            raise LeftOpen
        spelling = self.bindings.spellings[call.operation][0]
        arguments = self._arguments(call, spelling, owned=False)
        code, receiver = self._code(spelling, arguments), arguments[call.operation.changed or 0 :]
        if spelling.style == "does":
            self.block.lines.append(self._with_returned(code, spelling, call))
            return receiver[0]
        if spelling.style == "either" and self.writer.inline:
            code = f"state_after({receiver[0]}, {code})"
        name = self._new_name(call)
        self.block.lines.append(f"{name} = {code}")
        return name

    def _with_returned(self, code: str, spelling: Spelling, call: App) -> str:
        """The statement, as an assertion if the spec determines the one value that it returns."""
        if len(spelling.returns) != 1 or not self.writer.inline:
            return code
        term = substitute(
            spelling.returns[0], dict(zip(spelling.parameters, call.operands, strict=True))
        )
        if isinstance(self.evaluator.value(term, self._states()), Missing):
            return code
        shown = f"bool({code})" if term.sort == BOOL else operand(code)
        return f"assert {shown} == {self._known(term)}"

    def _new_name(self, term: Term) -> str:
        number = self._copies[term] = self._copies.get(term, 0) + 1
        if isinstance(term, Var):
            local = self.vocabulary.locals[term]
            return self.vocabulary.name((term, number), f"{local}_again", f"other_{local}")
        assert isinstance(term, App)
        name = snake_case(term.operation.name)
        wishes = [f"after_{name}", f"other_after_{name}"] if term.operands else ["new", "other_new"]
        return self.vocabulary.name((term, number), *wishes)

    def _code(self, spelling: Spelling, arguments: list[str]) -> str:
        if not self.writer.inline:
            return f"call({', '.join([self.writer.methods[spelling], *arguments])})"
        names = (each.name for each in spelling.parameters)
        return spelling.code.with_names(dict(zip(names, arguments, strict=True))).text

    def _finished(self) -> Block:
        checks = any(line.startswith(("assert", "with ")) for line in self.block.lines)
        self.block.lines = [*self._builds, *self.block.lines] if checks else []
        return self.block
