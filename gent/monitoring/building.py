"""Running a suite's model file with the program's own values in place of mocks."""

from dataclasses import replace
from itertools import islice
from typing import Any

from gent.analysis.analyse import Analysis
from gent.analysis.goals.expand import expand
from gent.analysis.model.algebra import Given
from gent.analysis.model.evaluator import Evaluator
from gent.analysis.model.python import sort_name
from gent.analysis.model.samples import Samples
from gent.binding.lines import gather
from gent.binding.model import Bindings, Spelling
from gent.common.errors import Problems
from gent.common.names import Names
from gent.engine.methods import Method
from gent.language.spec.model import Refinement, Spec
from gent.language.spec.rules import read_rules
from gent.monitoring.elements import LiveElements
from gent.monitoring.live import LiveSpec
from gent.monitoring.parameters import Parameters, live_algebra
from gent.suite.context import Context
from gent.suite.laws import Laws
from gent.suite.model_file import model_file


def live_spec(
    spec: Spec,
    refinements: list[Refinement],
    bindings: Bindings,
    reserved: Names,
    namespace: dict[str, Any],
) -> tuple[LiveSpec, dict[Spelling, Method]]:
    """The oracle, and its method for each binding. `namespace` has the user's imports."""
    evaluator = Evaluator(spec, read_rules(spec), live_algebra(spec))
    # The oracle needs the goals' names, but no witnesses.
    analysis = Analysis(spec, evaluator, Samples(evaluator), expand(spec), {}, {}, [])
    # A program is not kept to the values that the refinement lists for a built-in sort.
    pools = {sort: pool for sort, pool in bindings.pools.items() if sort.kind == "parameter"}
    context = Context(analysis, replace(bindings, pools=pools, given=Given()), reserved)
    file = model_file(context, "normal", [("", list(Laws(context).definitions()))])
    is_ordered = any(each.of_parameter for each in spec.operations)
    for sort, label in context.labels.items():
        pool, kinds = bindings.pools.get(sort), set()
        # A class that needs the refinement's own values is held to the spec only for their like.
        if pool and pool.replaces_mocks and not is_ordered:
            kinds = set(map(type, eval(pool.code.text, namespace | {"islice": islice})))
        namespace[label] = LiveElements(sort.name, kinds)
    namespace["__package__"] = "gent"  # The file imports the engine that is beside it.
    statements = [each for _, section in file.sections for each in section]
    exec("\n".join([*file.imports, *file.definitions, *statements]), namespace)  # noqa: S102
    oracle = namespace["suite"].oracle
    lines = gather(spec, [*spec.refinements, *refinements], Problems()).spellings
    live = LiveSpec(oracle, Parameters(evaluator.translator, lines, oracle))
    live.listed = {
        oracle.sorts[sort_name(sort)]: values for sort, values in bindings.given.pools.items()
    }
    return live, dict(zip(context.methods, oracle.system.methods, strict=False))
