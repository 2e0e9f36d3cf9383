"""One case of a checker as it is built: its steps, and the same calls as rows for the engine.

Where a value belongs to the case it leaves a hole, so that cases with the same steps share a
function.
"""

import ast
from collections.abc import Mapping
from typing import Any, NamedTuple

from gent.analysis.model.evaluator import Missing, Value
from gent.binding.model import Spelling
from gent.common.names import snake_case
from gent.engine.printing import quoted
from gent.engine.programs import Call, Check, Gives, Hole, Raises
from gent.engine.sorts import Sort as EngineSort
from gent.language.spec.model import App, Term, Var
from gent.suite.entries import donor, opaque_in, raising, result_of, returned
from gent.suite.ledger import BLOCKS
from gent.suite.sorts import literal
from gent.suite.states import noun, rows
from gent.suite.steps import Ask, Build, Equality, Through
from gent.suite.vocabulary import Vocabulary

UNREACHABLE = "no bound operation builds the state that it needs"
_LARGEST_EXPECTED = 12  # A larger state is not written out a second time.


class NotRun(Exception):
    """The goal gets no test, for the reason given."""


class IsOpen(Exception):
    """A call's outcome is the class's choice, so the engine must make it and judge it."""


class Argument(NamedTuple):
    shown: Any  # As the checker has it: a hole, or an object's number.
    value: Any  # As the engine has it.


class CaseBuilder:
    """`values` is the witness. With `tracked`, the engine makes the calls, and not the checker."""

    def __init__(self, vocabulary: Vocabulary, values: Mapping[Var, Value], tracked: bool) -> None:
        self.states, self.vocabulary, self.values = vocabulary.states, vocabulary, values
        self.context = context = self.states.context
        self.evaluator, self.bindings = context.evaluator, context.bindings
        self.tracked = tracked
        self.steps: list[Any] = []
        self.rows: list[str] = []
        self.holes: dict[str, tuple[EngineSort | None, Any]] = {}  # With no sort: a name.
        self.names: dict[int, str] = {}
        self.used_states: set[str] = set()
        self.checks = 0
        self._untouched: dict[Term, int] = {}

    def call(self, call: App) -> int | None:
        """Gives the number of the object that the call gives."""
        operation, value = call.operation, self.value(call)
        spelling, method = self.bindings.spellings[operation][0], self.context.first(operation)
        expected = [self._at_call(each, spelling, call) for each in spelling.returns]
        is_entry = operation in self.context.spec.entries
        results = expected if is_entry else [value, *expected]
        if not self.tracked and not self._is_settled(call, results):
            raise IsOpen
        args, values = self._arguments(call, spelling)
        target = None
        check: Check | None = None
        if method.gives_object:
            stays = method.receiver is not None and method.style in ("does", "gives")
            target = args[method.receiver or 0] if stays else self._new_number(call)
            if len(expected) == 1 and not self.tracked:
                check = self._gives(spelling.returns[0], expected[0], "result")
        else:
            self.checks += 1
            if not isinstance(value, Missing):
                check = self._gives(call, value, "expected")
        if is_entry and not expected:
            check = self._entry_check(call)
            if isinstance(check, Raises) and target is not None:
                # It gives nothing, so the receiver is all there is.
                target = args[method.receiver or 0] if method.objects else None
        if operation.hidden and not self.context.is_certain:
            check = None
        step = Call(method, args, target, check)
        self.steps.append(Through(step) if self.tracked else step)
        self.rows += rows(self.context, [Call(method, values, target)])
        return target

    def _is_settled(self, call: App, values: list[Value]) -> bool:
        if any(isinstance(each, Missing) for each in values):
            return False
        if call.sort in self.context.spec.machines:
            return True
        return call.sort not in self.bindings.objects or self.evaluator.model.is_closed(values[0])

    def refuse(self, call: App) -> None:
        spellings = self.bindings.spellings[call.operation]
        spelling = next((each for each in spellings if not each.unchecked), None)
        if spelling is None:
            raise NotRun(f"the domain of `{call.operation.name}` is unchecked")
        if self.value(call) is not Missing.UNDEFINED:
            raise NotRun("whether the call is refused rests on a choice of the class's")
        if not self.tracked and (spelling.refuses or spelling.refusals or not spelling.raises):
            raise IsOpen  # The engine knows which results and exceptions are refusals.
        method = self.context.methods[spelling]
        args, values = self._arguments(call, spelling)
        if self.tracked:
            arguments = [(None, method.operation), *zip(method.sorts, args, strict=True)]
            self.steps.append(Ask("assert_refused", arguments))
        else:
            self.hole("error", None, self._exceptions(spelling, call), "error")
            error = Raises((self.vocabulary.name("error"),))
            self.steps.append(Call(method, args, None, error))
        self.rows += rows(self.context, [Call(method, values, None)])
        self.checks += 1
        for at in method.objects:
            self.assert_state(args[at], call.operands[at], call.operands[at])

    def _exceptions(self, spelling: Spelling, call: App) -> str:
        groups = [
            kinds
            for kinds, cause in spelling.raises
            if cause and self._at_call(cause, spelling, call) is not False
        ]
        groups = groups or [kinds for kinds, cause in spelling.raises if cause is None]
        kinds = list(dict.fromkeys(kind for each in groups for kind in each)) or ["Exception"]
        return kinds[0] if len(kinds) == 1 else f"({', '.join(kinds)})"

    def _entry_check(self, call: App) -> Check | None:
        """What a test can assert of an entry's call. The engine judges the rest."""
        entry = self.context.spec.entries[call.operation]
        values = list(map(self.value, call.operands))
        outcomes = self.evaluator.outcomes(entry, *values)
        if isinstance(outcomes, Missing):
            raise NotRun(f"the spec does not say what `{call.operation.name}` does there")
        if any(each.blocks for each in outcomes or ()):
            raise NotRun(f"`{call.operation.name}` {BLOCKS}")
        if self.context.first(call.operation).style in ("either", "gives") and entry.result:
            if not self.tracked:
                raise IsOpen
        if gives := result_of(self.context, call.operation, values):
            return gives._replace(value=self.hole(("expected", call), *gives[:2], "expected"))
        return raising(self.context, call.operation, values)

    def assert_state(self, number: int, term: Term, equal_to: Term | None) -> None:
        sort, state = self.context.sort(term.sort), None
        if equal_to is not None and self._is_settled_state(term) and self.context.is_certain:
            state = self.value(equal_to)
        is_small = self._is_settled_state(equal_to) and (
            isinstance(equal_to, Var) or self.evaluator.model.size_of(state) <= _LARGEST_EXPECTED
        )
        if state is not None and equal_to is not None and is_small and self.states.name(state):
            builder = self._builder(equal_to, "expected")
            step = Ask("assert_same", [(sort, number), (None, builder)])
        else:
            step = Ask("assert_state", [(sort, number)])
        self.add_check(step, ("look", number))

    def add_check(self, step: Ask | Equality, row: tuple[Any, ...] | None) -> None:
        self.steps.append(step)
        if row:
            self.rows.append(literal(row))
        self.checks += 1

    def _is_settled_state(self, term: Term | None) -> bool:
        state = Missing.OPEN if term is None else self.value(term)
        return not isinstance(state, Missing) and self.evaluator.model.is_closed(state)

    def _arguments(self, call: App, spelling: Spelling) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
        """As the checker has them, and as the engine does."""
        changed = call.operation.changed if spelling.style != "is" else None
        pairs = [self.argument(each, at == changed) for at, each in enumerate(call.operands)]
        values = tuple(value for _, value in pairs)
        for sort, value in zip(self.context.methods[spelling].sorts, values, strict=True):
            if not sort.allows(value):
                raise NotRun(f"the refinement gives `{call.operation.name}` no such argument")
        if self.bindings.opaque:
            self._obtain_opaque_values(call)
        return tuple(shown for shown, _ in pairs), values

    def _obtain_opaque_values(self, call: App) -> None:
        """Those that the object has not returned come from another object."""
        pairs = [(each.sort, self.value(each)) for each in call.operands]
        needed = {each for pair in pairs for each in opaque_in(self.context, *pair)}
        if needed <= {each for _, value in pairs for each in returned(self.context, value)}:
            return
        state = donor(self.context, needed)
        if state is None or (name := self.states.name(state)) is None:
            raise NotRun("it needs a value that only the class can make")
        self.used_states.add(name)
        number = len(self.names)
        self.names[number] = self.vocabulary.name("donor", "other")
        self.steps.append(Build(number, Hole(ast.Name(name))))
        self.rows.append(f"({number}, {quoted(name)})")

    def argument(self, term: Term, changes: bool) -> Argument:
        if term.sort in self.bindings.objects:
            number = self.object_in(term, changes)
            return Argument(number, number)
        value = self.value(term)
        if isinstance(value, Missing) or (
            term.sort.kind == "data" and term.sort not in self.bindings.members
        ):
            raise NotRun(UNREACHABLE)
        sort = self.context.sort(term.sort)
        if isinstance(term, Var):
            self.holes[self.vocabulary.parameters[term]] = sort, value
            return Argument(Hole(ast.Name(self.vocabulary.parameters[term])), value)
        wish = snake_case(term.operation.name) if isinstance(term, App) else "value"
        return Argument(self.hole(term, sort, value, wish), value)

    def object_in(self, term: Term, changes: bool) -> int:
        """The number of an object in the term's state. Once changed, it is not used again."""
        number = self._untouched.pop(term, None)
        if number is None and isinstance(term, App) and term.operation in self.bindings.spellings:
            number = self.call(term)
        elif number is None:
            builder = self._builder(term, "start")
            number = self._new_number(term)
            self.steps.append(Build(number, builder, self.tracked and self.context.is_inline))
            self.rows.append(f"({number}, {quoted(self._state_name(term))})")
        assert number is not None
        if not changes:
            self._untouched[term] = number
        return number

    def _new_number(self, term: Term) -> int:
        number = len(self.names)
        if isinstance(term, Var):
            wishes = [self.vocabulary.locals[term]]
        elif isinstance(term, App) and term.operands:
            wishes = [f"after_{snake_case(term.operation.name)}"]
        else:
            wishes = [noun(term.sort)[0], "new"]
        is_own = isinstance(term, Var) and wishes[0] not in self.names.values()
        count = sum(name.startswith(wishes[0]) for name in self.names.values())
        self.names[number] = wishes[0] if is_own else self.vocabulary.name((term, count), *wishes)
        return number

    def _state_name(self, term: Term) -> str:
        state = self.value(term)
        name = None if isinstance(state, Missing) else self.states.name(state)
        if name is None:
            raise NotRun(UNREACHABLE)
        return name

    def _builder(self, term: Term, wish: str) -> Hole:
        name = self._state_name(term)
        self.used_states.add(name)
        if isinstance(term, Var):
            self.holes[self.vocabulary.parameters[term]] = None, name
            return Hole(ast.Name(self.vocabulary.parameters[term]))
        return self.hole((wish, term), None, name, wish, f"other_{wish}")

    def _gives(self, term: Term, value: Value, wish: str) -> Gives:
        sort = self.context.sort(term.sort)
        name = snake_case(term.operation.name) if isinstance(term, App) else "value"
        return Gives(sort, self.hole((wish, term), sort, value, wish, f"{wish}_{name}"))

    def hole(self, purpose: object, sort: EngineSort | None, value: Any, *wishes: str) -> Hole:
        name = self.vocabulary.name(purpose, *wishes)
        self.holes[name] = sort, value
        return Hole(ast.Name(name))

    def value(self, term: Term) -> Value:
        return self.evaluator.value(term, self.values)

    def _at_call(self, term: Term, spelling: Spelling, call: App) -> Value:
        values = dict(zip(spelling.parameters, map(self.value, call.operands), strict=True))
        return self.evaluator.value(term, values)
