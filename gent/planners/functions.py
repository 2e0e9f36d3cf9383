"""Tests of operations that are called on no object."""

from collections.abc import Iterator
from itertools import islice

from gent.common.names import snake_case
from gent.planners.histories import history_test
from gent.planners.model import Test
from gent.planners.steps import History
from gent.planners.writer import Writer


def function_tests(writer: Writer, seed: int, depth: str) -> Iterator[Test]:
    """Many arguments for each operation that is called on no object and makes none."""
    bindings, samples = writer.bindings, writer.analysis.samples
    for operation, spellings in bindings.spellings.items():
        if bindings.position(operation) is not None or operation.result in bindings.objects:
            continue
        if operation.constructor or not operation.arguments:
            continue
        count = {"quick": 15, "normal": 40, "thorough": 300}[depth]
        sorts = operation.arguments
        tried = [*islice(samples.tuples(sorts), count)]
        tried += islice(samples.wide(sorts, f"{seed} {operation.key}", bindings.integers), count)
        steps: History = [
            step
            for index, values in enumerate(dict.fromkeys(tried))
            if (step := writer.router.step(spellings[index % len(spellings)], values))
        ]
        about = f"`{operation.name}` on small arguments, and on scattered ones."
        yield history_test(writer, f"{snake_case(operation.key)}_on_many_arguments", about, steps)
