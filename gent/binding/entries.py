"""What binding a state spec takes besides: exceptions, defaults, the clock and opaque sorts."""

import ast
import builtins
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from gent.binding.fragments import Fragment
from gent.binding.imports import Implementation, Imports
from gent.binding.model import Bindings, Spelling
from gent.binding.targets import Target
from gent.common.errors import error, nearest
from gent.common.names import Names, snake_case
from gent.language.spec.model import TRUE, App, Entry, Operation, Sort, Spec, Var
from gent.language.spec.sorts import within
from gent.language.spec.terms import calls, conjunction, conjuncts, equal, variables
from gent.language.syntax import tree

CLOCK = "clock"


def exception_text(name: tree.Name, target: Target | None, imports: Imports) -> str:
    """Python for the exception that a case raises.

    gent looks in the refinement's imports, the built-ins, and the class's module and package.
    With several classes, the exception of any will do.
    """
    pairs = (
        zip(target.implementations, target.owners, target.expressions, strict=True)
        if target
        else [None]
    )
    texts = [_exception_of(name, each, imports) for each in pairs]
    distinct = {
        imports.evaluate(Fragment(each), name.span, "this exception"): each for each in texts
    }
    if not all(map(_is_exception, distinct)):
        raise error(f"`{name.text}` is not an exception class", name.span)
    return texts[0] if len(distinct) == 1 else f"({', '.join(distinct.values())})"


def _exception_of(
    name: tree.Name, variant: tuple[Implementation, type | None, str] | None, imports: Imports
) -> str:
    """`variant` is an implementation, the class of its objects, and Python for it."""
    first, *attributes = name.text.split(".")
    homes = list(_homes(*variant[:2])) if variant else []
    if first in imports.renamed or hasattr(builtins, first):
        text = imports.renamed.get(first, first)
    elif variant and first == "Impl":
        text = variant[2]
    elif home := next((each for each in homes if hasattr(sys.modules[each], first)), None):
        text = imports.of_implementation(Implementation(name.text, None, home, (first,)))
    elif variant and hasattr(variant[0].target, first):
        text = f"{variant[2]}.{first}"
    elif attributes and first in (*homes, *sys.stdlib_module_names):
        text = imports.of_implementation(Implementation(first, None, first, ()))
    else:
        modules = [builtins, *(sys.modules[each] for each in homes)]
        known = [n for each in modules for n, value in vars(each).items() if _is_exception(value)]
        hint = nearest(first, known, f"Import it in the refinement: `from ... import {first};`.")
        raise error(f"there is no exception called `{name.text}`", name.span, hint)
    return ".".join([text, *attributes])


def _homes(implementation: Implementation, owner: type | None) -> Iterator[str]:
    """The names of the class's module and of the packages round it, innermost first."""
    for module in (getattr(owner, "__module__", ""), implementation.module):
        while module:
            if module in sys.modules:
                yield module
            module = module.rpartition(".")[0]


def _is_exception(value: Any) -> bool:
    return isinstance(value, type) and issubclass(value, Exception)


def as_entry(spelling: Spelling, entry: Entry) -> Spelling:
    """A line for an entry, in the style that the entry calls for."""
    changes = any(case.updates for case in entry.cases)
    if not entry.operation.constructor:
        return replace(spelling, style="is")
    if spelling.style == "is" and not entry.operation.new and (entry.result or not changes):
        return replace(spelling, style="either")  # Only a result can show that it is persistent.
    return spelling


def default_parameters(operation: Operation, count: int) -> tuple[Var, ...]:
    """Names for the last arguments, which a line leaves out."""
    sorts = operation.arguments[len(operation.arguments) - count :]
    return tuple(Var(f"default_{number}", sort) for number, sort in enumerate(sorts, start=1))


def with_defaults_left_out(spellings: Sequence[Spelling]) -> list[Spelling]:
    """The spellings, the fullest first, with one more for each default that none leaves out."""
    found = sorted(spellings, key=lambda each: each.left_out)
    for count in range(1, len(found[0].operation.defaults) + 1):
        longer = next((each for each in found if each.left_out == count - 1), None)
        if longer and not any(each.left_out == count for each in found):
            found += filter(None, [_without_last(longer)])
    return found


def _without_last(spelling: Spelling) -> Spelling | None:
    """The line without its last argument, if all that it does with that is to pass it on."""
    name = spelling.parameters[-1 - spelling.left_out].name
    statement = ast.parse(spelling.code.text)
    for call in (node for node in ast.walk(statement) if isinstance(node, ast.Call)):
        if isinstance(call.func, ast.Name) and hasattr(builtins, call.func.id):
            continue
        call.keywords = [each for each in call.keywords if ast.unparse(each.value) != name]
        if call.args and ast.unparse(call.args[-1]) == name and _is_outermost(call, statement):
            call.args.pop()
    code = Fragment(ast.unparse(statement))
    was_direct = name in spelling.code.names and name not in code.names
    if not was_direct or (spelling.gives and name in spelling.gives.names):
        return None
    return replace(spelling, code=code, left_out=spelling.left_out + 1)


def _is_outermost(call: ast.Call, statement: ast.Module) -> bool:
    value = getattr(statement.body[0], "value", None)
    return call in (value, getattr(value, "value", None))


def at_their_defaults(spec: Spec, bindings: Bindings) -> Spec:
    """The spec, with each argument that no line gives held to its default."""

    def held(entry: Entry) -> Entry:
        operation, first = entry.operation, bindings.first(entry.operation)
        if first is None or not first.left_out:
            return entry
        fixed = zip(
            entry.call.operands[-first.left_out :],
            operation.defaults[-first.left_out :],
            strict=True,
        )
        equations = [equal(*pair) for pair in fixed]
        given = [each for each in conjuncts(entry.requires) if each != TRUE]
        return replace(entry, requires=conjunction(*equations, *given), written=entry)

    machines = {
        sort: replace(machine, entries=tuple(map(held, machine.entries)))
        for sort, machine in spec.machines.items()
    }
    return replace(spec, machines=machines) if machines else spec


def default_notes(
    spellings: Sequence[Spelling], entry: Entry | None, target: Target | None
) -> Iterator[str]:
    operation, counts = spellings[0].operation, {each.left_out for each in spellings}
    if 0 not in counts and entry:
        first = spellings[0]
        kept = [each.name for each in variables(entry.call)[-first.left_out :]]
        names = [each.name for each in first.parameters[: -first.left_out]]
        line = _line_with_every_argument(first, names, kept)
        if target:
            line = line.replace(f" is {target.expression}(", " is Impl(")
        yield f"no line gives `{operation.name}` its `{'`, `'.join(kept)}`: add `{line};`"
    if len(operation.defaults) not in counts:
        yield f"no line leaves out the defaults of `{operation.name}`, so they are untested"


def _line_with_every_argument(short: Spelling, names: list[str], missing: list[str]) -> str:
    """A line like the short one, with `<name>` to fill in for each keyword."""
    taken = Names(names)
    added = [taken.fresh(snake_case(each)) for each in missing]
    code = "..."
    if short.code.text.endswith(")"):
        start = short.code.text.removesuffix(")")
        keywords = ", ".join(f"<name>={each}" for each in added)
        code = f"{start}{'' if start.endswith('(') else ', '}{keywords})"
    verb = "is" if short.style == "is" else "does"
    return f"{short.operation.name}({', '.join([*names, *added])}) {verb} {code}"


def waiting(operation: Operation, awaits: bool) -> Spelling:
    parameters = tuple(map(Var, ("x", "seconds"), operation.arguments))
    code = f"await {CLOCK}.wait(seconds)" if awaits else f"{CLOCK}.sleep(seconds)"
    return Spelling(operation, parameters, "does", Fragment(code))


def opaque_sorts(spec: Spec) -> list[Sort]:
    """The parameter sorts whose values the class makes, unless the refinement lists some."""
    cases = [case for entry in spec.entries.values() for case in entry.cases]
    chosen = {each.variable.sort for case in cases for each in case.choices if not each.among}
    formulas = [each.formula for each in spec.axioms]
    free = [*variables(*formulas), *variables(*(each.call for each in spec.entries.values()))]
    taken = {sort for each in free for sort in within(each.sort)}
    passed_on = {e.sort for call in calls(*formulas) for e in call.operands if isinstance(e, App)}
    found = []
    for sort in spec.sorts_of_kind("parameter"):
        givers = [each for each in spec.operations if sort in within(each.result)]
        takers = [e for e in spec.operations if any(sort in within(s) for s in e.arguments)]
        if any(each.of_parameter for each in (*givers, *takers)):
            continue
        is_only_a_result = givers and sort not in taken and (sort in passed_on or not takers)
        if sort in chosen or is_only_a_result:
            found.append(sort)
    return found
