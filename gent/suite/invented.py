"""Trying the constructor on the arguments that gent has invented for the library's `Impl(...)`."""

import ast
import shlex
import warnings
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice, product
from typing import Any

from gent.binding.guarding import attempt
from gent.binding.imports import describe
from gent.binding.lines import gather, is_from_library
from gent.binding.model import Bindings, Spelling
from gent.common.errors import Problems, Source, error
from gent.engine.guards.wall import walled
from gent.language.spec.model import Refinement, Spec

# To try in place of a parameter's values. The larger numbers are for an upper bound.
_OTHERS: tuple[list[Any], ...] = (
    [1, 2, 4],
    [5, 6, 8],
    ["1", "1.0", "2"],
    ["a", "A", "b"],
    [[1, 2], [2, 1], [1, 3]],
)
_MOST_TRIED = 200
_REFUSALS = (TypeError, ValueError)

Bind = Callable[[Sequence[Refinement]], Bindings]
Argument = tuple[str, list[Any]]  # `name=` or nothing, and the values.


def bind_accepted(spec: Spec, extra: Sequence[Refinement], bind: Bind) -> Bindings:
    """If the class refuses them, bind it with others that it accepts, or else ask for a line."""
    bindings = bind(extra)
    written = gather(spec, [*spec.refinements, *extra], Problems()).spellings
    for operation, lines in written.items():
        spelling = bindings.first(operation)
        is_invented = any(is_from_library(e) and e.code.text.endswith("(...)") for e in lines)
        if spelling and is_invented and not bindings.variants:
            with warnings.catch_warnings(action="ignore"):
                line = _accepted_line(spelling, bindings)
            if line:
                from gent.language.syntax.parser import parse_lines

                # The binder's own trials need an object, so they too are made again.
                own = parse_lines(Source("invented arguments", f"{line};"))
                bindings = bind([*extra, Refinement(operation.result, own)])
                bindings.notes.append(
                    f"the class refuses gent's usual arguments, so the tests use `{line}`"
                )
    return bindings


def _accepted_line(spelling: Spelling, bindings: Bindings) -> str | None:
    """None if the spelling will do."""
    namespace = bindings.run_imports()
    call: Any = ast.parse(spelling.code.text, mode="eval").body
    namespace["Impl"] = eval(ast.unparse(call.func), namespace)
    numbers = [each.name for each in spelling.parameters]
    named = [("", each) for each in call.args] + [(f"{e.arg}=", e.value) for e in call.keywords]
    own = [(name, eval(ast.unparse(picked.value))) for name, picked in named]

    def text(arguments: list[Argument]) -> str:
        picks = (f"{numbers[at % len(numbers)]} % 3" for at in range(len(arguments)))
        given = (f"{e[0]}{e[1]!r}[{pick}]" for e, pick in zip(arguments, picks, strict=True))
        return f"Impl({', '.join(given)})"

    def outcomes(arguments: list[Argument]) -> Iterator[Exception | None]:
        code = compile(text(arguments), "<invented>", "eval")
        for picks in product(range(3), repeat=min(len(arguments), len(numbers))):
            outcome = None
            with attempt(), walled():
                try:
                    eval(code, namespace | dict(zip(numbers, picks, strict=False)))
                except Exception as failure:
                    outcome = failure
            yield outcome

    first = list(outcomes(own))
    failures = [each for each in first if each is not None]
    # A crash on only some values is for the tests to show.
    if len(failures) < len(first) and not any(isinstance(e, _REFUSALS) for e in failures):
        return None
    head = f"{spelling.operation.name}({', '.join(numbers)})"
    refusal = f"the arguments that gent invented ({describe(failures[0])})"
    for arguments in islice(_alternatives(own), _MOST_TRIED):
        if all(each is None for each in outcomes(arguments)):
            return f"{head} is {text(arguments)}"
    example = shlex.quote(f'{head} is Impl({numbers[0]} % 3, ["x", "y"][{numbers[-1]} % 2])')
    hint = "Say how some integers make an object, in the refinement or on the command line, as in"
    raise error(f"`{bindings.titles[0]}` refuses {refusal}", hint=f"{hint}:\n  --bind {example}")


def _in_place_of(values: list[Any]) -> list[list[Any]]:
    """Those of the same type first, and last none."""
    others = [each for each in _OTHERS if each != values]
    return [*sorted(others, key=lambda each: type(each[0]) is not type(values[0])), []]


def _alternatives(own: list[Argument]) -> Iterator[list[Argument]]:
    """The fewest changes first. An argument may be left out, but not the only one."""
    if not own:  # A native class does not show its parameters.
        yield from ([("", values)] * count for count in (1, 2, 3) for values in _OTHERS)
    for count in range(1, len(own) + 1):
        for places in combinations(range(len(own)), count):
            for others in product(*(_in_place_of(own[at][1]) for at in places)):
                changes = dict(zip(places, others, strict=True))
                changed = [(name, changes.get(at, values)) for at, (name, values) in enumerate(own)]
                if kept := [each for each in changed if each[1]]:
                    yield kept
