"""Straight-line Python that checks one literal, or one call, at one witness."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from gent.binding.fragments import operand
from gent.binding.model import Spelling
from gent.names import Names, snake_case
from gent.oracle.evaluator import Missing, Value
from gent.spec.formulas import is_connective
from gent.spec.model import BOOL, App, Axiom, Prim, Term, Var, calls, variables
from gent.suite.steps import Route
from gent.suite.support import law_parameters
from gent.suite.writer import Writer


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
            v: self.names.fresh(snake_case(v.name), snake_case(v.sort.name)) for v in free
        }
        self.parameters = dict(self.locals)
        for variable in (each for each in free if each.sort in writer.bindings.objects):
            kind = snake_case(variable.sort.name.partition("[")[0])
            self.parameters[variable] = self.names.fresh(kind, f"other_{kind}", f"third_{kind}")

    def name(self, purpose: object, *wishes: str) -> str:
        if purpose not in self._given:
            self._given[purpose] = self.names.fresh(*wishes)
        return self._given[purpose]


class BlockWriter:
    def __init__(self, writer: Writer, vocabulary: Vocabulary, values: Mapping[Var, Value]) -> None:
        self.writer, self.vocabulary, self.values = writer, vocabulary, values
        self.evaluator, self.bindings = writer.evaluator, writer.bindings
        self.block = Block()
        self._builds: list[str] = []
        self._objects: dict[Term, str] = {}
        self._copies: dict[Term, int] = {}

    def literal(self, atom: Term) -> Block:
        value = self._value(atom)
        if isinstance(atom, Prim) and atom.operands[0].sort in self.bindings.objects:
            left, right = atom.operands
            self._compare_objects(left, right, equal=value == (atom.symbol == "="))
        elif self._is_real(atom) and not self._is_hidden_state(atom):
            self._assert(self._expression(atom), atom, value)
        else:
            self._check_inside(atom)
        return self._finished()

    def accepted(self, call: App) -> Block:
        if call.sort in self.bindings.objects:
            self._assert_state([self._object(call, owned=True)], call)
        else:
            self._check_value(call)
        return self._finished()

    def refused(self, call: App, spelling: Spelling) -> Block:
        arguments = self._arguments(call, spelling, owned=True)
        if self.writer.inline and not spelling.refuses:
            causes = [
                kinds
                for kinds, cause in spelling.raises
                if cause and self._cause(cause, spelling, call) is not False
            ]
            causes = causes or [kinds for kinds, cause in spelling.raises if cause is None]
            kinds = list(dict.fromkeys(kind for each in causes for kind in each)) or ["Exception"]
            allowed = kinds[0] if len(kinds) == 1 else f"({', '.join(kinds)})"
            error = self._hole("error", allowed, "error")
            code = self._code(spelling, arguments)
            discard = "_ = " * (spelling.code.is_expression and not code.endswith(")"))
            self.block.lines.append(f"with pytest.raises({error}):\n    {discard}{code}")
        else:
            method = self.writer.methods[spelling]
            self.block.lines.append(f"assert_refused({', '.join([method, *arguments])})")
        for term, name in zip(call.operands, arguments, strict=True):
            if term.sort in self.bindings.objects:
                self._assert_state([name], term)
        return self._finished()

    def through_model(self, call: App, spelling: Spelling) -> Block:
        """The call, for a result that the class is free to choose."""
        arguments = [self._argument(each, owned=True) for each in call.operands]
        method = self.writer.methods[spelling]
        self.block.lines.append(f"assert_accepted({', '.join([method, *arguments])})")
        return self._finished()

    def law(self, axiom: Axiom) -> Block:
        """The whole axiom, judged on the choices that the class makes."""
        if not any(call.operation in self.bindings.spellings for call in calls(axiom.formula)):
            return self.block
        parameters, _ = law_parameters(self.writer, axiom)
        if any(v.sort.kind == "data" and not self._is_bound(v) for v in parameters):
            raise Unreachable
        arguments = [self._argument(each, owned=True) for each in parameters]
        named = dict(zip(parameters, arguments, strict=True))
        chains = (self._chain(call, named) for call in calls(axiom.formula))
        if then := max(chains, key=len, default=[]):
            arguments.append(f"then=[{', '.join(then)}]")
        asked = self.evaluator.open_calls(axiom.formula, self._states())
        if len(then) < 2 and not any(each in self.bindings.spellings for each in asked):
            return self.block  # Nothing shows the choice here. Histories judge it where it is made.
        self.block.lines.append(f"assert_law({', '.join([self.writer.law(axiom), *arguments])})")
        return self._finished()

    def _chain(self, term: Term, named: Mapping[Var, str]) -> list[str]:
        """The object and the steps that lead to a state."""
        if term.sort not in self.bindings.objects or isinstance(term, Prim):
            return []
        if not isinstance(term, App):
            return [named[term]] if isinstance(term, Var) else []
        spelling, at = self.bindings.first(term.operation), self.bindings.position(term.operation)
        start = [] if at is None else self._chain(term.operands[at], named)
        others = [each for index, each in enumerate(term.operands) if index != at]
        values = [self.evaluator.value(each, self._states()) for each in others]
        if spelling is None or (at is not None and not start) or Missing.OPEN in values:
            return []
        if self.evaluator.value(term, self._states()) is Missing.UNDEFINED:
            return []
        texts = [
            f"[{', '.join(self.writer.items(self._route(each).steps))}]"
            if each.sort in self.bindings.objects
            else self._known(each)
            for each in others
        ]
        return [*start, f"{self.writer.methods[spelling]}({', '.join(texts)})"]

    def _finished(self) -> Block:
        self.block.lines[:0] = self._builds if self.block.lines else []
        return self.block

    def _states(self) -> dict[Var, Value]:
        return {k: v.state if isinstance(v, Route) else v for k, v in self.values.items()}

    def _value(self, term: Term) -> Value:
        value = self.evaluator.value(term, self._states())
        if isinstance(value, Missing):
            raise LeftOpen
        return value

    def _cause(self, cause: Term, spelling: Spelling, call: App) -> Value:
        values = dict(zip(spelling.parameters, map(self._value, call.operands), strict=True))
        return self.evaluator.value(cause, values)

    def _is_bound(self, term: Term) -> bool:
        return term.sort in self.bindings.objects or term.sort in self.bindings.members

    def _is_hidden_state(self, atom: Term) -> bool:
        first = atom.operands[0] if isinstance(atom, Prim) else None
        return first is not None and first.sort.kind == "data" and not self._is_bound(first)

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

    def _compare_objects(self, left: Term, right: Term, equal: bool) -> None:
        sides = [self._branch(e) if isinstance(e, Prim) else e for e in (left, right)]
        while any(isinstance(each, Prim) for each in sides):
            sides = [self._branch(e) if isinstance(e, Prim) else e for e in sides]
        computed = [each for each in sides if self._is_real(each)]
        if all(isinstance(each, Var) for each in sides) and self._decides(sides, equal):
            one, other = (self._object(each, owned=False) for each in sides)
            flag = self._hole(tuple(sides), repr(equal), f"{one}_equals_{other}")
            self.block.lines.append(f"assert ({one} == {other}) == {flag}")
            return
        if equal:
            pattern = next((each for each in reversed(sides) if each not in computed), sides[1])
            if not computed and not all(isinstance(each, Var) for each in sides):
                return
            checked = computed or [sides[0]]
            self._assert_state([self._object(each, owned=True) for each in checked], pattern)
            return
        names = {each: self._object(each, owned=True) for each in computed}
        if must_differ(self.writer, *map(self._value, sides)):
            texts = [names.get(each) or self._fresh_object(each) for each in sides]
            self.block.lines.append(f"assert_unequal({', '.join(texts)})")
        for each, name in names.items():
            self._assert_state([name], each)

    def _decides(self, sides: list[Term], equal: bool) -> bool:
        """Whether the spec says what `==` gives."""
        left, right = map(self._value, sides)
        if not equal:
            return must_differ(self.writer, left, right)
        return sides[0].sort in self.bindings.comparable and self.evaluator.model.is_closed(left)

    def _assert_state(self, objects: list[str], pattern: Term) -> None:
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
            self.block.lines.append(code)
            return receiver[0]
        if spelling.style == "either" and self.writer.inline:
            code = f"state_after({receiver[0]}, {code})"
        name = self._new_name(call)
        self.block.lines.append(f"{name} = {code}")
        return name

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


def must_differ(writer: Writer, left: Value, right: Value) -> bool:
    """Whether `==` has to tell these states apart."""
    evaluator = writer.evaluator
    sort = evaluator.unpack(left)[0].result
    if sort not in writer.bindings.comparable:
        return False
    if not evaluator.is_state(sort):
        return left is not right
    return bool(evaluator.likeness.difference(left, right, writer.telling_operations(sort)))
