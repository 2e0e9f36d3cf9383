"""One goal at its witness, as the steps of a checker and as rows for the engine.

A checker makes the calls that an axiom is about, and compares with what the model gives. Where a
value belongs to the case it leaves a hole, so that cases with the same steps share a function.
"""

import ast
from collections.abc import Mapping
from typing import Any

from gent.analysis.goals.model import Family, Goal
from gent.analysis.model.evaluator import Missing, Value
from gent.binding.model import Spelling
from gent.common.names import Names, readable, snake_case
from gent.engine.printing import quoted
from gent.engine.programs import Call, Check, Gives, Hole, Raises
from gent.engine.sorts import Sort as EngineSort
from gent.language.spec.formulas import atoms
from gent.language.spec.model import BOOL, THIS, App, Axiom, Domain, Entry, Prim, Term, Var, calls
from gent.suite.entries import donor, opaque_in, raising, result_of, returned
from gent.suite.laws import Laws
from gent.suite.ledger import BLOCKS
from gent.suite.sorts import literal
from gent.suite.states import States, rows
from gent.suite.steps import Ask, Build, Equality, Through

UNREACHABLE = "no bound operation builds the state that it needs"
_LARGEST_EXPECTED = 12  # A larger state is not written out a second time.


class NotRun(Exception):
    """The goal gets no test, for the reason given."""


class _IsOpen(Exception):
    """A call's outcome is the class's choice, so the engine must make it and judge it."""


class Vocabulary:
    """The names in one family's checkers."""

    def __init__(self, states: States, variables: tuple[Var, ...]) -> None:
        self.names: Names = states.context.names.inner()
        self._given: dict[object, str] = {}
        self.locals = {each: self.names.fresh(*_wishes(each)) for each in variables}
        self.parameters = dict(self.locals)
        for variable in (
            each for each in variables if each.sort in states.context.bindings.objects
        ):
            kind = snake_case(variable.sort.name.partition("[")[0])
            self.parameters[variable] = self.names.fresh(kind, f"other_{kind}", f"third_{kind}")

    def name(self, purpose: object, *wishes: str) -> str:
        if purpose not in self._given:
            self._given[purpose] = self.names.fresh(*wishes)
        return self._given[purpose]


class Lowering:
    def __init__(
        self,
        states: States,
        laws: Laws,
        vocabulary: Vocabulary,
        values: Mapping[Var, Value],
        tracked: bool = False,
    ) -> None:
        self.states, self.laws, self.vocabulary, self.values = states, laws, vocabulary, values
        self.context = context = states.context
        self.evaluator, self.bindings = context.evaluator, context.bindings
        self.tracked = tracked or not context.is_inline  # Whether the engine makes the calls.
        self.steps: list[Any] = []
        self.rows: list[str] = []
        self.holes: dict[str, tuple[EngineSort | None, Any]] = {}  # With no sort: a name.
        self.names: dict[int, str] = {}
        self.used_states: set[str] = set()
        self._untouched: dict[Term, int] = {}
        self._checks = 0

    def lower(self, family: Family, goal: Goal) -> "Lowering":
        try:
            self._lower(family, goal)
        except _IsOpen:
            again = Lowering(self.states, self.laws, self.vocabulary, self.values, tracked=True)
            return again.lower(family, goal)
        if not self._checks:
            raise NotRun(self._why_nothing(family))
        return self

    def _lower(self, family: Family, goal: Goal) -> None:
        source = family.source
        if isinstance(source, Domain) and source.call.operation in self.bindings.spellings:
            if goal.holds:
                self._check(source.call, None)
            else:
                self._refuse(source.call)
        elif isinstance(source, Axiom):
            self._check_axiom(source)
        elif isinstance(source, Entry) and source.operation in self.bindings.spellings:
            self._check_entry(source)
        elif family.kind == "equality":
            for atom in atoms(family.formula):
                self._compare(atom)

    def _check_entry(self, entry: Entry) -> None:
        call = entry.call
        outcomes: Any = self.evaluator.outcomes(entry, *map(self._value, call.operands))
        if not outcomes and (self.context.is_certain or self._is_unchecked(call)):
            self._refuse(call)
            return
        number = self._call(call)
        self._checks += 1
        if (
            number is not None
            and (not outcomes or outcomes[0].state)
            and (outcomes or not entry.operation.new)
        ):
            self._assert_state(number, call, None)

    def _is_unchecked(self, call: App) -> bool:
        return all(each.unchecked for each in self.bindings.spellings[call.operation])

    def _entry_check(self, call: App) -> Check | None:
        """What a test can assert of an entry's call. The engine judges the rest."""
        entry, values = (
            self.context.spec.entries[call.operation],
            list(map(self._value, call.operands)),
        )
        outcomes = self.evaluator.outcomes(entry, *values)
        if isinstance(outcomes, Missing):
            raise NotRun(f"the spec does not say what `{call.operation.name}` does there")
        if any(each.blocks for each in outcomes or ()):
            raise NotRun(f"`{call.operation.name}` {BLOCKS}")
        if self.context.first(call.operation).style in ("either", "gives") and entry.result:
            if not self.tracked:
                raise _IsOpen
        if gives := result_of(self.context, call.operation, values):
            return gives._replace(value=self._hole(("expected", call), *gives[:2], "expected"))
        return raising(self.context, call.operation, values)

    def _check_axiom(self, axiom: Axiom) -> None:
        is_open = self.evaluator.value(axiom.formula, self.values) is Missing.OPEN
        if is_open and axiom in self.evaluator.rules.constraints:
            self._check_law(axiom)
            return
        conclusion, guard = axiom.formula, None
        if isinstance(conclusion, Prim) and conclusion.symbol == "if":
            conclusion, guard = conclusion.operands
        if isinstance(conclusion, Prim) and conclusion.symbol in ("=", "iff"):
            # One side is what the axiom defines. The other's calls have axioms of their own.
            left, right = conclusion.operands
            applies = guard is None or self.evaluator.value(guard, self.values) is True
            self._check(left, right if applies else None)
            if axiom in self.evaluator.rules.constraints:
                self._check(right, None)
            elif isinstance(left, App) and left.operation in self.bindings.absent:
                return
            elif not self._checks:
                self._check(right, None)
        else:
            self._check(conclusion, None)
        if guard is not None and not self._checks:
            self._check(guard, None)

    def _check(self, term: Term, equal_to: Term | None) -> None:
        """Make the outermost calls of the term that the class has."""
        if isinstance(term, Prim):
            taken = term.operands
            if term.symbol == "when":
                taken = (taken[1 if self.evaluator.value(taken[0], self.values) is True else 2],)
            for operand in dict.fromkeys(taken):
                self._check(operand, None)
        if not isinstance(term, App) or self._value(term) is Missing.UNDEFINED:
            return
        if any(isinstance(self._value(each), Missing) for each in term.operands):
            return
        if term.sort in self.bindings.objects:
            if term.operation in self.bindings.spellings:
                self._assert_state(self._object(term, changes=False), term, equal_to)
        elif self._is_read(term):
            self._call(term)
        elif term.operation in self.laws.visible:  # Hidden, but later calls depend on it.
            for operand in term.operands:
                if isinstance(operand, App) and not self.evaluator.is_state(term.sort):
                    self._check(operand, None)

    def _is_read(self, call: App) -> bool:
        is_member = call.operation.constructor and call.sort in self.bindings.members
        return call.operation in self.bindings.spellings and not is_member

    def _call(self, call: App) -> int | None:
        """Gives the number of the object that the call gives."""
        operation, value = call.operation, self._value(call)
        spelling, method = self.bindings.spellings[operation][0], self.context.first(operation)
        expected = [self._at_call(each, spelling, call) for each in spelling.returns]
        is_entry = operation in self.context.spec.entries
        if not self.tracked and not self._is_settled(
            call, expected if is_entry else [value, *expected]
        ):
            raise _IsOpen
        args, values = self._arguments(call, spelling)
        target = None
        check: Check | None = None
        if method.gives_object:
            stays = method.receiver is not None and method.style in ("does", "gives")
            target = args[method.receiver or 0] if stays else self._new_number(call)
            if len(expected) == 1 and not self.tracked:
                check = self._gives(spelling.returns[0], expected[0], "result")
        else:
            self._checks += 1
            if not isinstance(value, Missing):
                check = self._gives(call, value, "expected")
        if is_entry and not expected:
            check = self._entry_check(call)
            if isinstance(check, Raises):  # It gives nothing, so the receiver is all there is.
                target = (
                    args[method.receiver or 0] if target is not None and method.objects else None
                )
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

    def _refuse(self, call: App) -> None:
        spellings = self.bindings.spellings[call.operation]
        spelling = next((each for each in spellings if not each.unchecked), None)
        if spelling is None:
            raise NotRun(f"the domain of `{call.operation.name}` is unchecked")
        if self._value(call) is not Missing.UNDEFINED:
            raise NotRun("whether the call is refused rests on a choice of the class's")
        if not self.tracked and (spelling.refuses or spelling.refusals or not spelling.raises):
            raise _IsOpen  # The engine knows which results and exceptions are refusals.
        method = self.context.methods[spelling]
        args, values = self._arguments(call, spelling)
        if self.tracked:
            arguments = [(None, method.operation), *zip(method.sorts, args, strict=True)]
            self.steps.append(Ask("assert_refused", arguments))
        else:
            self._hole("error", None, self._exceptions(spelling, call), "error")
            error = Raises((self.vocabulary.name("error"),))
            self.steps.append(Call(method, args, None, error))
        self.rows += rows(self.context, [Call(method, values, None)])
        self._checks += 1
        for at in method.objects:
            self._assert_state(args[at], call.operands[at], call.operands[at])

    def _exceptions(self, spelling: Spelling, call: App) -> str:
        groups = [
            kinds
            for kinds, cause in spelling.raises
            if cause and self._at_call(cause, spelling, call) is not False
        ]
        groups = groups or [kinds for kinds, cause in spelling.raises if cause is None]
        kinds = list(dict.fromkeys(kind for each in groups for kind in each)) or ["Exception"]
        return kinds[0] if len(kinds) == 1 else f"({', '.join(kinds)})"

    def _check_law(self, axiom: Axiom) -> None:
        asked = self.evaluator.open_calls(axiom.formula, dict(self.values))
        if not self.laws.can_show(axiom, asked):
            return
        variables = self.laws.variables(axiom)
        args = [self._argument(each, changes=True) for each in variables]
        name = self.laws.use(axiom)
        sorts = [self.context.sort(each.sort) for each in variables]
        if not self.tracked and any(each.is_object for each in sorts):
            raise _IsOpen
        self.steps.append(
            Ask("assert_law", [(None, name), *zip(sorts, (a for a, _ in args), strict=True)])
        )
        self.rows.append(literal(("law", name, *(value for _, value in args))))
        self._checks += 1

    def _compare(self, atom: Term) -> None:
        assert isinstance(atom, Prim)
        sort, (left, right) = atom.operands[0].sort, map(self._value, atom.operands)
        equal = self._value(atom)
        if sort in self.bindings.comparable:
            telling = self.context.telling_operations(sort)
            if equal is True and not self.evaluator.model.is_closed(left):
                return
            if equal is not True and self.evaluator.is_state(sort):
                if not self.evaluator.equality.difference(left, right, telling):
                    return
        elif sort not in self.bindings.members:
            return
        (one, first), (other, second) = (self._argument(e, changes=False) for e in atom.operands)
        names = [self.vocabulary.locals[each] for each in atom.operands if isinstance(each, Var)]
        truth = self.context.sort(BOOL)
        hole = self._hole(atom, truth, equal is True, "_equals_".join(names))
        self.steps.append(Equality(self.context.sort(sort), one, other, Gives(truth, hole)))
        if sort in self.bindings.comparable:
            self.rows.append(literal(("compare", first, second)))
        self._checks += 1

    def _assert_state(self, number: int, term: Term, equal_to: Term | None) -> None:
        sort, state = self.context.sort(term.sort), None
        if equal_to is not None and self._is_settled_state(term) and self.context.is_certain:
            state = self._value(equal_to)
        is_small = self._is_settled_state(equal_to) and (
            isinstance(equal_to, Var) or self.evaluator.model.size_of(state) <= _LARGEST_EXPECTED
        )
        if state is not None and equal_to is not None and is_small and self.states.name(state):
            builder = self._builder(equal_to, "expected")
            self.steps.append(Ask("assert_same", [(sort, number), (None, builder)]))
        else:
            self.steps.append(Ask("assert_state", [(sort, number)]))
        self.rows.append(f'("look", {number})')
        self._checks += 1

    def _is_settled_state(self, term: Term | None) -> bool:
        state = Missing.OPEN if term is None else self._value(term)
        return not isinstance(state, Missing) and self.evaluator.model.is_closed(state)

    def _arguments(self, call: App, spelling: Spelling) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
        """As the checker has them, and as the engine does."""
        changed = call.operation.changed if spelling.style != "is" else None
        pairs = [self._argument(each, at == changed) for at, each in enumerate(call.operands)]
        values = tuple(value for _, value in pairs)
        for sort, value in zip(self.context.methods[spelling].sorts, values, strict=True):
            if not sort.allows(value):
                raise NotRun(f"the refinement gives `{call.operation.name}` no such argument")
        if self.bindings.opaque:
            self._obtain_opaque_values(call)
        return tuple(shown for shown, _ in pairs), values

    def _obtain_opaque_values(self, call: App) -> None:
        """Those that the object has not returned come from another object."""
        pairs = [(each.sort, self._value(each)) for each in call.operands]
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

    def _argument(self, term: Term, changes: bool) -> tuple[Any, Any]:
        if term.sort in self.bindings.objects:
            number = self._object(term, changes)
            return number, number
        value = self._value(term)
        if isinstance(value, Missing) or (
            term.sort.kind == "data" and term.sort not in self.bindings.members
        ):
            raise NotRun(UNREACHABLE)
        sort = self.context.sort(term.sort)
        if isinstance(term, Var):
            self.holes[self.vocabulary.parameters[term]] = sort, value
            return Hole(ast.Name(self.vocabulary.parameters[term])), value
        wish = snake_case(term.operation.name) if isinstance(term, App) else "value"
        return self._hole(term, sort, value, wish), value

    def _object(self, term: Term, changes: bool) -> int:
        """The number of an object in the term's state. Once changed, it is not used again."""
        number = self._untouched.pop(term, None)
        if number is None and isinstance(term, App) and term.operation in self.bindings.spellings:
            number = self._call(term)
        elif number is None:
            builder = self._builder(term, "start")
            number = self._new_number(term)
            self.steps.append(Build(number, builder, self.tracked and self.context.is_inline))
            self.rows.append(f"({number}, {quoted(self.holes[builder.expression.id][1])})")  # type: ignore[attr-defined]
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
            wishes = [snake_case(term.sort.name.partition("[")[0])[0], "new"]
        is_own = isinstance(term, Var) and wishes[0] not in self.names.values()
        count = sum(name.startswith(wishes[0]) for name in self.names.values())
        self.names[number] = wishes[0] if is_own else self.vocabulary.name((term, count), *wishes)
        return number

    def _builder(self, term: Term, wish: str) -> Hole:
        state = self._value(term)
        name = None if isinstance(state, Missing) else self.states.name(state)
        if name is None:
            raise NotRun(UNREACHABLE)
        self.used_states.add(name)
        if isinstance(term, Var):
            self.holes[self.vocabulary.parameters[term]] = None, name
            return Hole(ast.Name(self.vocabulary.parameters[term]))
        return self._hole((wish, term), None, name, wish, f"other_{wish}")

    def _gives(self, term: Term, value: Value, wish: str) -> Gives:
        sort = self.context.sort(term.sort)
        name = snake_case(term.operation.name) if isinstance(term, App) else "value"
        return Gives(sort, self._hole((wish, term), sort, value, wish, f"{wish}_{name}"))

    def _hole(self, purpose: object, sort: EngineSort | None, value: Any, *wishes: str) -> Hole:
        name = self.vocabulary.name(purpose, *wishes)
        self.holes[name] = sort, value
        return Hole(ast.Name(name))

    def _value(self, term: Term) -> Value:
        return self.evaluator.value(term, self.values)

    def _at_call(self, term: Term, spelling: Spelling, call: App) -> Value:
        values = dict(zip(spelling.parameters, map(self._value, call.operands), strict=True))
        return self.evaluator.value(term, values)

    def _why_nothing(self, family: Family) -> str:
        bindings = self.bindings
        if family.kind == "equality":
            sort = family.variables[0].sort
            if sort not in bindings.objects:
                return f"`{sort.name}` has no objects to compare"
            return "`==` may go either way" if sort in bindings.comparable else "`==` is not used"
        source = family.source
        used = calls(source.call) if isinstance(source, Domain | Entry) else calls(family.formula)
        reasons = (bindings.unbound.get(call.operation) for call in used)
        return next(filter(None, reasons), "it says nothing about the class")


def _wishes(variable: Var) -> list[str]:
    kind = snake_case(variable.sort.name)
    if variable.name == THIS:
        return [*readable(kind[0]), "x"]
    return [*readable(variable.name), kind]
