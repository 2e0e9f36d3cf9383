"""Taking terms apart, and putting them together."""

from collections.abc import Callable, Container, Iterator, Mapping

from gent.language.spec.model import (
    TRUE,
    App,
    Comprehension,
    Const,
    Domain,
    Let,
    Loop,
    Operation,
    Prim,
    Term,
    Var,
)
from gent.language.spec.sorts import INT


def children(term: Term) -> tuple[Term, ...]:
    if isinstance(term, Comprehension):
        return (term.element, *(part for loop in term.loops for part in loop))
    return term.operands if isinstance(term, App | Prim) else ()


def subterms(term: Term) -> Iterator[Term]:
    """The term and all below it, outermost first. Some may hold a comprehension's variables."""
    pending = [term]
    while pending:
        yield (term := pending.pop())
        pending += reversed(children(term))


def free_subterms(term: Term, bound: frozenset[Var] = frozenset()) -> Iterator[Term]:
    """The subterms that have a value of their own, since they hold no bound variable."""
    if not bound or bound.isdisjoint(variables(term)):
        yield term
    if isinstance(term, Comprehension):
        for loop in term.loops:
            yield from free_subterms(loop.source, bound)
            bound = bound.union(variables(loop.target))
            yield from free_subterms(loop.condition, bound)
        yield from free_subterms(term.element, bound)
    elif isinstance(term, App | Prim):
        for operand in term.operands:
            yield from free_subterms(operand, bound)


def variables(*terms: Term) -> tuple[Var, ...]:
    """The free variables, in order of appearance."""
    found: dict[Var, None] = {}
    for term in terms:
        _collect(term, (), found)
    return tuple(found)


def _collect(term: Term, bound: tuple[Var, ...], found: dict[Var, None]) -> None:
    if isinstance(term, Var):
        if term not in bound:
            found[term] = None
    elif isinstance(term, Comprehension):
        for loop in term.loops:
            _collect(loop.source, bound, found)
            bound += variables(loop.target)
            _collect(loop.condition, bound, found)
        _collect(term.element, bound, found)
    elif not isinstance(term, Const):
        for operand in term.operands:
            _collect(operand, bound, found)


def calls(*terms: Term) -> tuple[App, ...]:
    """Every call, also those that hold a bound variable."""
    found = (each for term in terms for each in subterms(term) if isinstance(each, App))
    return tuple(dict.fromkeys(found))


def rewrite(term: Term, replacement: Callable[[Term], Term | None]) -> Term:
    """Replace the outermost subterms for which `replacement` gives a term, bound or not."""
    if (replaced := replacement(term)) is not None:
        return replaced
    if isinstance(term, App | Prim):
        return term._replace(operands=tuple(rewrite(each, replacement) for each in term.operands))
    if isinstance(term, Comprehension):
        loops = [Loop(*[rewrite(part, replacement) for part in loop]) for loop in term.loops]
        return Comprehension(rewrite(term.element, replacement), tuple(loops), term.sort)
    return term


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace free occurrences. A bound variable that is in the way gets another name."""

    def replacement(part: Term) -> Term | None:
        if not isinstance(part, Comprehension) or part in values:
            return values.get(part)
        outside = variables(*values, *values.values())
        for bound in variables(*(loop.target for loop in part.loops)):
            if bound in outside:
                fresh = apart(bound, {*outside, *subterms(part)})
                renaming: dict[Term, Term] = {bound: fresh}
                return substitute(rewrite(part, renaming.get), values)
        return None

    return rewrite(term, replacement)


def apart(variable: Var, taken: Container[Term]) -> Var:
    """The variable, with as many primes as it takes to be none of these."""
    while variable in taken:
        variable = Var(f"{variable.name}'", variable.sort)
    return variable


def expanded(term: Term, lets: Mapping[Operation, Let]) -> Term:
    """The term with each `let` written out."""

    def replacement(part: Term) -> Term | None:
        if not (isinstance(part, App) and part.operation in lets):
            return None
        call, value = lets[part.operation]
        arguments = [expanded(each, lets) for each in part.operands]
        return substitute(expanded(value, lets), dict(zip(call.operands, arguments, strict=True)))

    return rewrite(term, replacement)


def domain_at(domain: Domain, arguments: tuple[Term, ...]) -> Term:
    """The domain's condition for a call with these arguments."""
    return substitute(domain.condition, dict(zip(domain.call.operands, arguments, strict=True)))


def equal(left: Term, right: Term) -> Prim:
    return Prim("=", (left, right))


def negation(formula: Term) -> Term:
    if isinstance(formula, Prim) and formula.symbol == "not":
        return formula.operands[0]
    return Prim("not", (formula,))


def conjunction(*formulas: Term) -> Term:
    return Prim("and", formulas) if len(formulas) > 1 else formulas[0] if formulas else TRUE


def conjuncts(formula: Term) -> list[Term]:
    if isinstance(formula, Prim) and formula.symbol == "and":
        return [part for operand in formula.operands for part in conjuncts(operand)]
    return [formula]


def general_call(operation: Operation) -> App:
    """The operation applied to distinct variables, named for their sorts."""
    names: list[str] = []
    for sort in operation.arguments:
        initial = "N" if sort == INT else sort.name[0].upper()
        taken = sum(name.rstrip("0123456789") == initial for name in names)
        names.append(f"{initial}{taken + 1}" if taken else initial)
    return App(operation, tuple(map(Var, names, operation.arguments)))
