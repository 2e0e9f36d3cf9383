"""Steering calls to a goal: z3 changes their numbers as little as it can.

This is concolic execution. Whatever is not linear arithmetic keeps the value that it had.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from operator import mul
from typing import Any

from gent.analysis.goals.decisions import opened
from gent.analysis.goals.model import Family, Goal
from gent.analysis.model.drawing import FINEST
from gent.analysis.model.evaluator import Evaluator, Instance, Missing, Record, Value
from gent.analysis.model.histories import MOST_STEERED, Step, replay, steps
from gent.analysis.model.mentions import reads
from gent.analysis.solver.encoder import Encoded, Encoder, Scope, Unreadable, is_native
from gent.analysis.solver.session import Session
from gent.analysis.solver.smt import Smt, all_of, any_of, apply, negate, real, text
from gent.engine.sorts.numbers import TICK
from gent.language.spec.model import App, Const, Entry, Operation, Prim, Term, Var
from gent.language.spec.sorts import BOOL, INT, REAL, Sort
from gent.language.spec.terms import children, variables

_NUMERIC = (INT, REAL, BOOL)
_MOST_WORK = 5_000


def steered(
    evaluator: Evaluator, session: Session, family: Family, goal: Goal, instance: Instance
) -> Iterator[Instance]:
    """Instances like this one that may meet the goal. The caller must check that they do."""
    for step in (TICK, FINEST):
        try:
            run = _Run(evaluator, session, family, instance, step)
            run.aim(goal)
        except Unreadable:
            return
        session.add(*run.commands)
        # It is safe to keep each number that flows into other values, but may leave no freedom.
        for kept in [run.pins, []] if run.pins else [[]]:
            with session.scope(f"(assert {text(all_of(*run.required, *kept))})"):
                numbers = session.least(run.unknowns) if run.unknowns and session.check() else None
            if numbers is not None and (found := run.instance(numbers)) is not None:
                yield found
        if step not in run.unknowns.values():
            return


class _Run(Encoder):
    """A scope holds z3's term for each number, and for each value in a dict of numbers.

    `values` holds every variable's actual value.
    """

    def __init__(
        self,
        evaluator: Evaluator,
        session: Session,
        family: Family,
        given: Instance,
        step: Fraction,
    ) -> None:
        super().__init__(evaluator.spec)
        self.evaluator, self.session, self.family, self.given = evaluator, session, family, given
        self.step = step  # Of a real argument. Time passes in ticks.
        self.commands: list[str] = []
        self.unknowns: dict[str, Fraction | int] = {}  # Each is a change, in steps of this size.
        self.required: list[Smt] = []
        self.pins: list[Smt] = []
        self.histories: dict[Var, list[Step]] = {}
        self.values: dict[Var, Value] = {}
        self._work = 0

    def aim(self, goal: Goal) -> None:
        family, instance = self.family, self.given
        scope: dict[Term, Any] = {}
        for variable, value in zip(family.variables, instance, strict=True):
            if isinstance(value, Record):
                held = self._follow(variable, value)
                scope |= {App(each, (variable,)): term for each, term in held.items()}
            elif variable.sort in (INT, REAL):
                scope[variable] = self._unknown(variable.sort, value, self.step)
        self.values = dict(zip(family.variables, instance, strict=True))
        for atom, wanted in goal.literals:
            truth = self.encode(atom, scope).is_true
            if isinstance(truth, str):  # Otherwise only the real calls can tell.
                self.required.append(truth if wanted else negate(truth))
        if isinstance(family.source, Entry) and goal.cases:
            self._select(family.source, goal.cases, scope)

    def instance(self, counts: list[int]) -> Instance | None:
        numbers = map(mul, counts, self.unknowns.values())

        def renewed(sort: Sort, value: Value) -> Value:
            return value + next(numbers) if sort in (INT, REAL) else value

        found = []
        for variable, value in zip(self.family.variables, self.given, strict=True):
            if variable not in self.histories:
                found.append(renewed(variable.sort, value))
                continue
            history = []
            for step in self.histories[variable]:
                sorts = [each.sort for each in _parameters(step.entry)]
                history.append(step._replace(arguments=(*map(renewed, sorts, step.arguments),)))
            found.append(replay(self.evaluator, history))
        return None if None in found else tuple(found)

    def encode(self, term: Term, scope: Scope) -> Encoded:
        self._work += 1
        if self._work > _MOST_WORK:
            raise Unreadable
        if term in scope:
            return Encoded(scope[term])
        match term:
            case App(operation) if operation in self.spec.lets:
                value, defined = self.encode(opened(term, self.spec.lets), scope)
                return Encoded(self.share(value, term.sort), defined)
            case Prim("*" | "/" | "%" as symbol, (left, right)) if is_native(term):
                # One side keeps its value, so that the question stays linear.
                parts = {each: self.encode(each, scope).value for each in (left, right)}
                kept = min(parts, key=lambda each: str(parts[each]).count("x"))
                kept = kept if symbol == "*" else right
                value, defined = self.other(kept, {})
                if defined is True and "x" in str(parts[kept]):
                    self.required.append(apply("=", parts[kept], value))
                return super().encode(term, {**scope, **parts, kept: value})
            case Prim("[]" | ".get", (items, key, *default)) if term.sort in _NUMERIC:
                if (cells := self._cells(items, scope)) is not None:
                    if (found := self._key(key, scope)) in cells:
                        return Encoded(cells[found])
                    if default:
                        return self.encode(default[0], scope)
            case Prim(_, operands) if is_native(term) and all(e.sort in _NUMERIC for e in operands):
                return super().encode(term, scope)
            case Const(_, sort) if sort in _NUMERIC:
                return super().encode(term, scope)
        return self.other(term, scope)

    def other(self, term: Term, scope: Scope) -> Encoded:
        self._pin(term, scope)
        value = self.evaluator.value(term, self.values)
        if isinstance(value, Missing):
            return Encoded(False if term.sort == BOOL else _constant(0, term.sort), False)
        return Encoded(_constant(value, term.sort))

    def call(self, operation: Operation, arguments: tuple[Any, ...]) -> Encoded:
        raise Unreadable

    def share(self, value: Any, sort: Sort) -> Any:
        if not isinstance(value, str) or len(value) < 40:
            return value
        name, kind = self.session.name("x"), sort.name.capitalize()
        self.commands.append(f"(define-fun {name} () {kind} {value})")
        return name

    def _unknown(self, sort: Sort, value: Value, step: Fraction) -> str:
        self.unknowns[name := self.session.name("x")] = step if sort == REAL else 1
        self.commands.append(f"(declare-const {name} Int)")
        change = name if sort == INT else f"(* {real(step)} (to_real {name}))"
        return f"(+ {text(_constant(value, sort))} {change})"

    def _cells(self, term: Term, scope: Scope) -> dict[Value, Smt] | None:
        """The values of a dict of numbers, if it is a variable with some items changed."""
        if term.sort.kind != "dict" or term.sort.parts[1] not in _NUMERIC:
            return None
        match term:
            case Prim("{:}", ()):
                return {}
            case Prim("store" | "delete", (items, key, *stored)):
                if (cells := self._cells(items, scope)) is not None:
                    found = self._key(key, scope)
                    rest = {each: value for each, value in cells.items() if each != found}
                    return rest | {found: self.encode(stored[0], scope).value} if stored else rest
        return scope.get(term)

    def _key(self, term: Term, scope: Scope) -> Value:
        self._pin(term, scope)
        return self.evaluator.value(term, self.values)

    def _pin(self, term: Term, scope: Scope) -> None:
        leaves: list[Term] = []
        for variable in variables(term) if scope else ():
            machine = self.spec.machines.get(variable.sort)
            read = reads(self.spec, machine, term) if machine else []
            leaves += [variable, *(App(each, (variable,)) for each in read)]
        # Which keys a dict has does not depend on its values.
        only_keys = isinstance(term, Prim) and term.symbol in ("in", "len")
        for leaf in (each for each in leaves if each in scope):
            held, value = scope[leaf], self.evaluator.value(leaf, self.values)
            if not isinstance(held, dict):
                self.pins.append(apply("=", held, _constant(value, leaf.sort)))
            elif not (only_keys and leaf in children(term)):
                sort = leaf.sort.parts[1]
                self.pins += [apply("=", held[k], _constant(value[k], sort)) for k in held]

    def _follow(self, subject: Var, last: Record) -> dict[Operation, Any]:
        """Each numeric variable after the state's calls, and a wait that may follow them."""
        machine = self.spec.machines[subject.sort]
        if self.evaluator.size(last) > MOST_STEERED:
            return {}
        history = self.histories[subject] = steps(self.evaluator, last)
        if machine.wait and history[-1].entry.operation is not machine.wait:
            history.append(Step(self.spec.entries[machine.wait], (Fraction(0),)))
        held: dict[Operation, Any] = {}
        receiver: tuple[Record, ...] = ()
        for entry, arguments, choices in history:
            outcomes = self.evaluator.outcomes(entry, *receiver, *arguments)
            assert outcomes and not isinstance(outcomes, Missing)
            taken = next((each for each in outcomes if each.choices == choices), outcomes[0])
            case = entry.cases[taken.case]
            self.values = dict(zip(variables(entry.call), (*receiver, *arguments), strict=True))
            self.values |= zip([each.variable for each in case.choices], taken.choices, strict=True)
            scope: dict[Term, Any] = {App(v, (machine.this,)): term for v, term in held.items()}
            numbers = [each for each in _parameters(entry) if each.sort in (INT, REAL)]
            step = TICK if entry.operation is machine.wait else self.step
            scope |= {each: self._unknown(each.sort, self.values[each], step) for each in numbers}
            self._select(entry, range(taken.case, taken.case + 1), scope)
            for variable, term in case.updates.items():
                if variable.result in _NUMERIC:
                    held[variable] = self.share(self.encode(term, scope).value, variable.result)
                elif (cells := self._cells(term, scope)) is not None:
                    held[variable] = cells
                else:
                    self._pin(term, scope)
                    held.pop(variable, None)
            assert taken.state
            receiver = (taken.state,)
        return held

    def _select(self, entry: Entry, cases: range, scope: Scope) -> None:
        """Require that one of the cases applies, as far as that does not depend on a choice."""
        self.required.append(self.encode(entry.requires, scope).is_true)
        options: list[Smt] = [cases.stop > len(entry.cases)]
        for at, case in enumerate(entry.cases[: cases.stop]):
            is_known = all(each in self.values for each in variables(case.condition))
            holds = self.encode(case.condition, scope).is_true if is_known else at in cases
            if at in cases:
                options.append(holds)
            elif isinstance(holds, str):
                self.required.append(negate(holds))
        if (some := any_of(*options)) is not False:
            self.required.append(some)


def _parameters(entry: Entry) -> Sequence[Var]:
    return variables(entry.call)[0 if entry.operation.new else 1 :]


def _constant(value: Value, sort: Sort) -> Smt:
    return real(value) if sort == REAL else value
