"""Blocks that check one literal, or one call, at one witness."""

from collections.abc import Mapping

from gent.analysis.model.evaluator import Missing, Value
from gent.binding.model import Spelling
from gent.language.spec.model import App, Axiom, Prim, Term, Var, calls
from gent.planners.laws import law_parameters
from gent.planners.lowering import Block, Lowering, Unreachable
from gent.planners.writer import Writer


class BlockWriter(Lowering):
    def literal(self, atom: Term) -> Block:
        value = self._value(atom)
        if isinstance(atom, Prim) and atom.operands[0].sort in self.bindings.objects:
            left, right = atom.operands
            self._compare_objects(left, right, equal=value == (atom.symbol == "="))
        elif isinstance(atom, Prim) and self._compares_members(atom):
            one, other = (self._known(each) for each in atom.operands)
            flag = self._hole(atom, repr(value), f"{one}_equals_{other}")
            self.block.lines.append(f"assert ({one} == {other}) == {flag}")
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
        named = dict[Term, str](zip(parameters, arguments, strict=True))
        chains = sorted((self._chain(call, named) for call in calls(axiom.formula)), key=len)
        longest = [
            c for at, c in enumerate(chains) if all(c != d[: len(c)] for d in chains[at + 1 :])
        ]
        if then := [item for chain in reversed(longest) for item in chain]:
            arguments.append(f"then=[{', '.join(then)}]")
        asked = self.evaluator.open_calls(axiom.formula, self._states())
        if len(then) < 2 and not any(each in self.bindings.spellings for each in asked):
            return self.block  # Nothing shows the choice here. Histories judge it where it is made.
        self.block.lines.append(f"assert_law({', '.join([self.writer.law(axiom), *arguments])})")
        return self._finished()

    def _chain(self, term: Term, named: Mapping[Term, str]) -> list[str]:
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
            named.get(each) or f"[{', '.join(self.writer.items(self._route(each).steps))}]"
            if each.sort in self.bindings.objects
            else self._known(each)
            for each in others
        ]
        return [*start, f"{self.writer.methods[spelling]}({', '.join(texts)})"]

    def _cause(self, cause: Term, spelling: Spelling, call: App) -> Value:
        values = dict(zip(spelling.parameters, map(self._value, call.operands), strict=True))
        return self.evaluator.value(cause, values)

    def _compares_members(self, atom: Prim) -> bool:
        """Whether it is `X = Y` for an enumeration, which fails if two members are one value."""
        members = self.bindings.members
        return atom.symbol == "=" and all(
            isinstance(e, Var) and e.sort in members for e in atom.operands
        )

    def _is_hidden_state(self, atom: Term) -> bool:
        first = atom.operands[0] if isinstance(atom, Prim) else None
        return first is not None and first.sort.kind == "data" and not self._is_bound(first)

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


def must_differ(writer: Writer, left: Value, right: Value) -> bool:
    """Whether `==` has to tell these states apart."""
    evaluator = writer.evaluator
    sort = evaluator.unpack(left)[0].result
    if sort not in writer.bindings.comparable:
        return False
    if not evaluator.is_state(sort):
        return left is not right
    return bool(evaluator.likeness.difference(left, right, writer.telling_operations(sort)))
