"""What a checker does for one goal: the calls that an axiom, domain or entry is about."""

from collections.abc import Mapping
from typing import Any

from gent.analysis.goals.model import Family, Goal
from gent.analysis.model.evaluator import Missing, Value
from gent.engine.programs import Gives
from gent.language.spec.formulas import atoms
from gent.language.spec.model import BOOL, App, Axiom, Domain, Entry, Prim, Term, Var
from gent.language.spec.terms import calls, variables
from gent.suite.cases import CaseBuilder, IsOpen, NotRun
from gent.suite.laws import Laws
from gent.suite.steps import Ask, Equality
from gent.suite.vocabulary import Vocabulary


def lower(
    family: Family, goal: Goal, witness: Mapping[Var, Value], vocabulary: Vocabulary, laws: Laws
) -> CaseBuilder:
    """The checker makes the calls itself if it can, and otherwise asks the engine to."""

    def attempt(tracked: bool) -> CaseBuilder:
        case = CaseBuilder(vocabulary, witness, tracked)
        _Lowering(case, laws).check(family, goal)
        return case

    try:
        return attempt(tracked=not laws.context.is_inline)
    except IsOpen:
        return attempt(tracked=True)


class _Lowering:
    def __init__(self, case: CaseBuilder, laws: Laws) -> None:
        self.case, self.laws, self.context = case, laws, case.context
        self.evaluator, self.bindings = case.evaluator, case.bindings

    def check(self, family: Family, goal: Goal) -> None:
        source = family.source
        if isinstance(source, Domain) and source.call.operation in self.bindings.spellings:
            if goal.holds:
                self._check(source.call, None)
            else:
                self.case.refuse(source.call)
        elif isinstance(source, Axiom):
            self._check_axiom(source)
        elif isinstance(source, Entry) and source.operation in self.bindings.spellings:
            self._check_entry(source)
        elif family.kind == "equality":
            for atom in atoms(family.formula):
                self._compare(atom)
        if not self.case.checks:
            raise NotRun(self._why_nothing(family))

    def _check_entry(self, entry: Entry) -> None:
        call = entry.call
        outcomes: Any = self.evaluator.outcomes(entry, *map(self.case.value, call.operands))
        if not outcomes and (self.context.is_certain or self._is_unchecked(call)):
            self.case.refuse(call)
            return
        number = self.case.call(call)
        self.case.checks += 1
        leaves_an_object = outcomes[0].state if outcomes else not entry.operation.new
        if number is not None and leaves_an_object:
            self.case.assert_state(number, call, None)

    def _is_unchecked(self, call: App) -> bool:
        return all(each.unchecked for each in self.bindings.spellings[call.operation])

    def _check_axiom(self, axiom: Axiom) -> None:
        is_open = self.evaluator.value(axiom.formula, self.case.values) is Missing.OPEN
        if is_open and axiom in self.evaluator.rules.constraints:
            self._check_law(axiom)
            return
        conclusion, guard = axiom.formula, None
        if isinstance(conclusion, Prim) and conclusion.symbol == "if":
            conclusion, guard = conclusion.operands
        if isinstance(conclusion, Prim) and conclusion.symbol in ("=", "iff"):
            # One side is what the axiom defines. The other's calls have axioms of their own.
            left, right = conclusion.operands
            applies = guard is None or self.evaluator.value(guard, self.case.values) is True
            self._check(left, right if applies else None)
            if axiom in self.evaluator.rules.constraints:
                self._check(right, None)
            elif isinstance(left, App) and left.operation in self.bindings.absent:
                return
            elif not self.case.checks:
                self._check(right, None)
        else:
            self._check(conclusion, None)
        if guard is not None and not self.case.checks:
            self._check(guard, None)

    def _check(self, term: Term, equal_to: Term | None) -> None:
        """Make the outermost calls of the term that the class has."""
        if isinstance(term, Prim):
            taken = term.operands
            if term.symbol == "when":
                condition, then, otherwise = taken
                taken = (then if self.case.value(condition) is True else otherwise,)
            for operand in dict.fromkeys(taken):
                self._check(operand, None)
        if not isinstance(term, App) or self.case.value(term) is Missing.UNDEFINED:
            return
        if any(isinstance(self.case.value(each), Missing) for each in term.operands):
            return
        if term.sort in self.bindings.objects:
            if term.operation in self.bindings.spellings:
                self.case.assert_state(self.case.object_in(term, changes=False), term, equal_to)
        elif self._is_read(term):
            self.case.call(term)
        elif term.operation in self.laws.visible:  # Hidden, but later calls depend on it.
            for operand in term.operands:
                if isinstance(operand, App) and not self.evaluator.is_state(term.sort):
                    self._check(operand, None)

    def _is_read(self, call: App) -> bool:
        is_member = call.operation.constructor and call.sort in self.bindings.members
        return call.operation in self.bindings.spellings and not is_member

    def _check_law(self, axiom: Axiom) -> None:
        asked = self.evaluator.open_calls(axiom.formula, dict(self.case.values))
        if not self.laws.can_show(axiom, asked):
            return
        free = variables(axiom.formula)
        arguments = [self.case.argument(each, changes=True) for each in free]
        name = self.laws.use(axiom)
        sorts = [self.context.sort(each.sort) for each in free]
        if not self.case.tracked and any(each.is_object for each in sorts):
            raise IsOpen
        shown = zip(sorts, (each.shown for each in arguments), strict=True)
        row = ("law", name, *(each.value for each in arguments))
        self.case.add_check(Ask("assert_law", [(None, name), *shown]), row)

    def _compare(self, atom: Term) -> None:
        assert isinstance(atom, Prim)
        sort, (left, right) = atom.operands[0].sort, map(self.case.value, atom.operands)
        equal = self.case.value(atom)
        if sort in self.bindings.comparable:
            telling = self.context.telling_operations(sort)
            if equal is True and not self.evaluator.model.is_closed(left):
                return
            if equal is not True and self.evaluator.is_state(sort):
                if not self.evaluator.equality.difference(left, right, telling):
                    return
        elif sort not in self.bindings.members:
            return
        case, truth = self.case, self.context.sort(BOOL)
        one, other = (case.argument(each, changes=False) for each in atom.operands)
        names = [case.vocabulary.locals[each] for each in atom.operands if isinstance(each, Var)]
        expected = Gives(truth, case.hole(atom, truth, equal is True, "_equals_".join(names)))
        row = ("compare", one.value, other.value) if sort in self.bindings.comparable else None
        case.add_check(Equality(self.context.sort(sort), one.shown, other.shown, expected), row)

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
