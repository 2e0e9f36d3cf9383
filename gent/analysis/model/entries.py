"""A state spec as Python: one function for each entry and each `let`."""

from collections.abc import Mapping
from textwrap import indent

from gent.analysis.model.choices import recovered, shows
from gent.analysis.model.expressions import Expressions, signature, sort_name
from gent.analysis.model.facts import facts, is_endless, shape_of
from gent.common.names import snake_case
from gent.language.spec.model import (
    BOOL,
    TRUE,
    App,
    Case,
    Choice,
    Comprehension,
    Entry,
    Let,
    Machine,
    Sort,
    Term,
)
from gent.language.spec.sorts import INT, NUMBERED, REAL
from gent.language.spec.terms import (
    children,
    expanded,
    free_subterms,
    negation,
    subterms,
    variables,
)

Scope = Mapping[Term, str]

_LEAST = {"str": "''", "bytes": "b''", "list": "()", "set": "frozenset()", "dict": "FrozenDict()"}
_LEAST["optional"] = "NOTHING"


def definitions(python: Expressions) -> list[str]:
    """The statements for the spec's machines, and for the built-in sorts that it takes."""
    taken = dict.fromkeys(sort for each in python.spec.operations for sort in each.arguments)
    least = {
        sort_name(sort): _least(sort) for sort in taken if sort.kind not in (*NUMBERED, "real")
    }
    pairs = ", ".join(f"{name!r}: {value}" for name, value in least.items())
    blocks = [f"model.least = {{{pairs}}}"] if pairs else []
    return blocks + [b for each in python.spec.machines.values() for b in _machine(python, each)]


def _least(sort: Sort) -> str:
    if sort.kind == "tuple":
        return f"({', '.join(map(_least, sort.parts))},)"
    return _LEAST.get(sort.kind, "0")


def _machine(python: Expressions, machine: Machine) -> list[str]:
    lines = [f"machine = Machine(model, {sort_name(machine.sort)!r})"]
    for variable in machine.variables:
        lines.append(f"{python.functions[variable]} = machine.variable({signature(variable)!r})")
    blocks = ["\n".join(lines)]
    blocks += [_let(python, machine, each) for each in machine.lets]
    blocks += [_entry(python, machine, each) for each in machine.entries]
    return [*blocks, "\n".join(facts(python, machine))]


def _let(python: Expressions, machine: Machine, let: Let) -> str:
    operation = let.call.operation
    scope, body = _unpacked(python, machine, let.call)
    body.append(f"return {python.expression(let.value, scope)}")
    name, parameters = python.functions[operation], [scope[each] for each in let.call.operands]
    head = f"@machine.let({signature(operation)!r})\n"
    if len(parameters) == 1 and any(isinstance(e, Comprehension) for e in subterms(let.value)):
        head += "@machine.remembered\n"
    return head + _def(name, parameters, body)


def _entry(python: Expressions, machine: Machine, entry: Entry) -> str:
    operation = entry.operation
    scope, body = _unpacked(python, machine, entry.call)
    if entry.requires != TRUE:
        body += [f"if {python.expression(negation(entry.requires), scope)}:", "    return None"]
    for number in range(len(entry.cases)):
        body += _case(python, machine, entry, number, scope)
    if entry.cases[-1].condition != TRUE or entry.cases[-1].choices:
        body.append("return []")
    parameters = [*(scope[each] for each in entry.call.operands), "offered=None"]
    head = f"@machine.entry({signature(operation)!r}, constructor={operation.constructor})"
    return f"{head}\n{_def(python.functions[operation], parameters, body)}"


def _def(name: str, parameters: list[str], body: list[str]) -> str:
    return f"def {name}({', '.join(parameters)}):\n" + indent("\n".join(body), "    ")


def _unpacked(python: Expressions, machine: Machine, call: App) -> tuple[Scope, list[str]]:
    """Names for the parameters and the state's variables, and the line that reads the latter."""
    scope = python.scope(call.operands)
    if machine.this not in scope or not machine.variables:
        return scope, []
    names = python.names_beside(scope)
    reads: dict[Term, str] = {
        App(v, (machine.this,)): names.fresh(snake_case(v.name)) for v in machine.variables
    }
    return {**scope, **reads}, [f"_, {', '.join(reads.values())} = {scope[machine.this]}"]


def _case(
    python: Expressions, machine: Machine, entry: Entry, number: int, scope: Scope
) -> list[str]:
    case, loops = entry.cases[number], ""
    for choice in case.choices:
        among = _among(python, case, choice, scope)
        scope = python.binding([choice.variable], scope)
        loops += f" for {scope[choice.variable]} in {among}"
    outcome = _outcome(python, machine, number, case, scope)
    condition = "" if case.condition == TRUE else f"if {python.condition(case.condition, scope)}"
    if loops:
        return [f"if outcomes := [{outcome}{loops} {condition}]:", "    return outcomes"]
    return [f"{condition}:", f"    return [{outcome}]"] if condition else [f"return [{outcome}]"]


def _outcome(python: Expressions, machine: Machine, number: int, case: Case, scope: Scope) -> str:
    state = scope.get(machine.this, "None")
    if case.updates or (machine.this not in scope and not (case.exception or case.blocks)):
        values = [case.updates.get(v) or App(v, (machine.this,)) for v in machine.variables]
        fields = [repr(sort_name(machine.sort)), *(python.expression(v, scope) for v in values)]
        state = f"Record(({', '.join(fields)},))"
    parts = [str(number), state]
    if case.result:
        parts.append(python.expression(case.result, scope))
    if case.choices:
        parts.append(f"choices=({', '.join(scope[each.variable] for each in case.choices)},)")
    if case.exception:
        parts.append(f"raises={case.exception.text!r}")
    if case.blocks:
        parts.append("blocks=True")
    return f"Outcome({', '.join(parts)})"


def _among(python: Expressions, case: Case, choice: Choice, scope: Scope) -> str:
    """Python for the values to try, in an order that is the same on every run."""
    sort = choice.variable.sort
    if choice.among:
        return f"sorted(set({python.expression(choice.among, scope)}), key=order_key)"
    if not is_endless(python, case, choice):
        return _members(python, sort)
    terms = _outermost_known(expanded(case.condition, python.spec.lets), scope)
    if sort.kind == "parameter":  # What the state and the arguments hold tells elements apart.
        terms += scope
    values = ", ".join(
        f"*leaves(attempt(lambda: {python.expression(term, scope)}), {shape!r})"
        for term in dict.fromkeys(terms)
        if (shape := shape_of(term.sort, (INT, REAL) if sort in (INT, REAL) else (sort,)))
    )
    result, chosen = case.result, choice.variable
    is_shown = shows(result, chosen) or bool(result and recovered(result, chosen, result))
    offered = f"offered.get({sort_name(sort)!r}, ()) if offered else ()"
    return f"options({sort.kind!r}, [{values}], {offered}, {is_shown})"


def _members(python: Expressions, sort: Sort) -> str:
    """Python for all the values of a sort that has few."""
    if sort == BOOL:
        return "(False, True)"
    if sort.kind == "parameter":
        return f"range({python.algebra.sizes[sort]})"
    return f"[{', '.join(f'{python.functions[c]}()' for c in python.spec.constructors(sort))}]"


def _outermost_known(condition: Term, scope: Scope) -> list[Term]:
    """The largest parts of a condition, other than formulas, that wait for no choice."""
    found: list[Term] = []
    inside: set[Term] = set()
    for term in free_subterms(condition):
        is_known = term.sort != BOOL and all(each in scope for each in variables(term))
        if is_known and term not in inside:
            found.append(term)
        if is_known:
            inside.update(children(term))
    return found
