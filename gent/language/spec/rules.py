"""Reading axioms as rules that compute."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gent.language.spec.formulas import branched
from gent.language.spec.model import (
    BOOL,
    FALSE,
    INT,
    TRUE,
    App,
    Axiom,
    Const,
    Operation,
    Prim,
    Spec,
    Term,
    Var,
)
from gent.language.spec.terms import (
    calls,
    conjuncts,
    equal,
    negation,
    substitute,
    subterms,
    variables,
)


class Rule(NamedTuple):
    """`call = value` if all the conditions hold. The call's operands are linear patterns."""

    call: App
    conditions: tuple[Term, ...]
    value: Term
    axiom: Axiom | None = None


class Rules(NamedTuple):
    by_operation: dict[Operation, list[Rule]]
    rearrangements: list[Rule]  # Equations between constructors that make nothing smaller.
    constraints: list[Axiom]  # Axioms that following the rules may not satisfy.

    def of(self, operation: Operation) -> list[Rule]:
        return self.by_operation.get(operation, [])


def read_rules(spec: Spec) -> Rules:
    rules = Rules({}, [], [])
    unsure: set[Axiom | None] = set()
    for axiom in spec.axioms:
        if axiom.of_parameter:
            continue
        whole = True
        for conclusion, conditions in _conclusions(axiom.formula, ()):
            for left, right, guards in _equations(conclusion, conditions):
                rule = _oriented(spec, left, right, guards, axiom)
                if rule is None:
                    whole = False
                elif _rearranges(rule):
                    mirror = _rule(right, left, guards, axiom)
                    rules.rearrangements.extend(filter(None, (rule, mirror)))
                else:
                    rules.by_operation.setdefault(rule.call.operation, []).append(rule)
        if not whole:
            unsure.add(axiom)
    for listed in rules.by_operation.values():
        listed.sort(key=lambda rule: all(isinstance(each, Var) for each in rule.call.operands))
        unsure.update(rule.axiom for at, rule in enumerate(listed) if _may_lose(rule, listed[:at]))
        if _cover_the_constructors(spec, listed):
            # Such as `has(S, chosen(S))`, which is about `chosen` and adds nothing to `has`.
            listed[:] = [
                each for each in listed if calls(*each.call.operands) or not each.conditions
            ]
    rules.constraints.extend(axiom for axiom in spec.axioms if axiom in unsure)
    return rules


def dependencies(spec: Spec, rules: Rules, operations: Iterable[Operation]) -> list[Operation]:
    """The operations, then all that their rules and domains call, however indirectly."""
    found = list(dict.fromkeys(operations))
    for operation in found:
        terms = [term for rule in rules.of(operation) for term in (rule.value, *rule.conditions)]
        terms += [spec.domains[operation].condition] if operation in spec.domains else []
        found += dict.fromkeys(c.operation for c in calls(*terms) if c.operation not in found)
    return found


def overlap(one: Term, other: Term) -> bool:
    """Whether some call matches both patterns."""
    if isinstance(one, App) and isinstance(other, App):
        same = one.operation is other.operation
        return same and all(map(overlap, one.operands, other.operands))
    return isinstance(one, Var) or isinstance(other, Var) or one == other


def _may_lose(rule: Rule, earlier: list[Rule]) -> bool:
    """Whether a call that the rule speaks of may get its value in another way."""
    return any(overlap(each.call, rule.call) for each in earlier) or _matches_stuck(rule)


def _matches_stuck(rule: Rule) -> bool:
    return any(not call.operation.constructor for call in calls(*rule.call.operands))


def _cover_the_constructors(spec: Spec, listed: list[Rule]) -> bool:
    for at, sort in enumerate(listed[0].call.operation.arguments):
        covered = {
            pattern.operation
            for rule in listed
            if not rule.conditions
            and isinstance(pattern := rule.call.operands[at], App)
            and len(calls(*rule.call.operands)) == 1
            and not any(isinstance(each, Const) for each in subterms(rule.call))
        }
        if sort.kind == "data" and covered.issuperset(spec.constructors(sort)):
            return True
    return False


def _conclusions(
    formula: Term, conditions: tuple[Term, ...]
) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    match formula:
        case Prim("if", (conclusion, condition)):
            yield from _conclusions(conclusion, (*conditions, *conjuncts(condition)))
        case Prim("and", parts):
            for part in parts:
                yield from _conclusions(part, conditions)
        case Prim("when", (condition, then, otherwise)):
            yield from _conclusions(then, (*conditions, condition))
            yield from _conclusions(otherwise, (*conditions, negation(condition)))
        case Prim("=", (App(operation), Prim("when"))) if operation.constructor:
            # One branch may shorten the term while the other only rearranges it.
            yield from _conclusions(branched(formula), conditions)
        case _:
            yield formula, conditions


def _equations(
    conclusion: Term, conditions: tuple[Term, ...]
) -> Iterator[tuple[Term, Term, tuple[Term, ...]]]:
    match conclusion:
        case Prim("=", (left, right)) if left.sort != BOOL:
            yield left, right, conditions
        case Prim("iff" | "=", (Prim("not", (left,)), right)):
            yield left, negation(right), conditions
        case Prim("iff" | "=", (left, right)):
            yield left, right, conditions
        case Prim("not", (Prim("or", parts),)):
            for part in parts:
                yield from _equations(negation(part), conditions)
        case Prim("not", (negated,)):
            yield negated, FALSE, conditions
        case _:
            yield conclusion, TRUE, conditions


def _oriented(
    spec: Spec, left: Term, right: Term, conditions: tuple[Term, ...], axiom: Axiom
) -> Rule | None:
    options = [
        rule
        for rule in (_rule(left, right, conditions, axiom), _rule(right, left, conditions, axiom))
        if rule and _computes(spec, rule)
    ]
    # An equation that can define an observer does that, rather than rewrite a constructor.
    return min(options, key=lambda rule: rule.call.operation.constructor, default=None)


def _computes(spec: Spec, rule: Rule) -> bool:
    operation = rule.call.operation
    # Entries say all that there is to say of their states, which hold no calls to match.
    if operation.of_parameter or any(
        spec.is_defined_by_state(c.operation) for c in calls(rule.call)
    ):
        return False
    if operation.constructor:
        if spec.is_enumeration(operation.result) or _matches_stuck(rule):
            return False  # Such as `add(draw(H), some(H)) = H`, which is about `draw`.
        return not _only_constructors(rule.value) or _size(rule.value) <= _size(rule.call)
    # A call on the same arguments in another order, or on larger ones, never comes to an end.
    return not any(
        call.operation is operation
        and all(_contains(call, operand) for operand in rule.call.operands)
        and (not rule.conditions or call == rule.call)
        and all(isinstance(each, Var | App) for each in call.operands)
        and _size(call) >= _size(rule.call)
        and all(map(_only_constructors, call.operands))
        and not (isinstance(rule.value, Prim) and rule.value.symbol == "when")
        for call in calls(rule.value, *rule.conditions)
    )


def _rule(left: Term, right: Term, conditions: tuple[Term, ...], axiom: Axiom) -> Rule | None:
    if not isinstance(left, App):
        return None
    bound: list[Var] = []
    tests: list[tuple[Var, Term]] = []

    def pattern(term: Term) -> Term:
        if isinstance(term, Var) and term not in bound:
            bound.append(term)
            return term
        if isinstance(term, Const) and term.sort.kind != "real":
            return term
        if isinstance(term, App) and term.operation.gives_state:
            return App(term.operation, tuple(map(pattern, term.operands)))
        stand_in = Var(f"{term.name if isinstance(term, Var) else 'x'}'{len(tests)}", term.sort)
        tests.append((stand_in, term))
        return stand_in

    call = App(left.operation, tuple(map(pattern, left.operands)))
    solved: dict[Term, Term] = {}
    guards: list[Term] = []
    for guard in (*(equal(*test) for test in tests), *conditions):
        guard = substitute(guard, solved)
        known = (*bound, *(stand_in for stand_in, _ in tests))
        if solution := _solve(guard, known):
            solved[solution[0]] = solution[1]
        else:
            guards.append(guard)
    rule = Rule(
        call, tuple(substitute(each, solved) for each in guards), substitute(right, solved), axiom
    )
    if set(variables(rule.value, *rule.conditions)) <= set(variables(call)):
        return rule
    return None


def _solve(guard: Term, known: tuple[Var, ...]) -> tuple[Var, Term] | None:
    """The value that an equation gives to a variable which the pattern does not bind."""
    if not (isinstance(guard, Prim) and guard.symbol == "="):
        return None
    for given, sought in (guard.operands, guard.operands[::-1]):
        if set(variables(given)) <= set(known):
            match sought:
                case Var() if sought not in known:
                    return sought, given
                case Prim("+" | "-" as sign, (Var() as unknown, Const() as offset)):
                    if unknown not in known and unknown.sort == INT:
                        return unknown, Prim("-" if sign == "+" else "+", (given, offset), INT)
    return None


def _rearranges(rule: Rule) -> bool:
    return (
        rule.call.operation.constructor
        and _only_constructors(rule.value)
        and _size(rule.value) == _size(rule.call) > 1
    )


def _only_constructors(term: Term) -> bool:
    return all(call.operation.constructor or not call.operation.gives_state for call in calls(term))


def _size(term: Term) -> int:
    """How many states the term builds, not counting those inside its other arguments."""
    if not isinstance(term, App):
        return 0
    return 1 + sum(_size(each) for each in term.operands if each.sort.kind == "data")


def _contains(term: Term, part: Term) -> bool:
    return any(each == part for each in subterms(term))
