"""The whole compiler: a spec and the user's code in, the text of a pytest file out."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gent.analysis.analyse import Analysis, analyse
from gent.analysis.model.expressions import model_names
from gent.binding.binder import bind, check_refinement
from gent.binding.guarding import loading
from gent.common.errors import Problem, Source
from gent.common.names import Names
from gent.common.progress import Progress
from gent.emit.emitter import emit
from gent.emit.harness import harness
from gent.language.spec.model import Refinement, Spec
from gent.language.syntax.source import read
from gent.planners.assemble import assemble
from gent.planners.model import Suite


class Compiled(NamedTuple):
    analysis: Analysis
    suite: Suite
    text: str


def compile_spec(
    spec: Spec,
    impls: Sequence[str],
    refinements: Sequence[Refinement],
    root: Path,
    depth: str = "normal",
    seed: int = 0,
    progress: Progress | None = None,
) -> Compiled:
    reserved = Names([*harness().names, *model_names(spec)[0].taken])
    with loading(root):
        bindings = bind(spec, impls, refinements, reserved, harness().imports)
    analysis = analyse(spec, bindings.given, progress)
    suite = assemble(analysis, bindings, reserved, depth, seed)
    return Compiled(analysis, suite, emit(suite))


def extra_refinements(spec: Spec, files: Sequence[Path], binds: Sequence[str]) -> list[Refinement]:
    """What `--refinement` and `--bind` add. All `--bind` lines together are one block."""
    if not files and not binds:
        return []

    from gent.language.syntax.parser import parse_lines

    blocks = [Refinement(spec.main, parse_lines(read(path))) for path in files]
    lines = [Source("--bind", f"{line.strip().removesuffix(';')};") for line in binds]
    return [*blocks, Refinement(spec.main, tuple(each for s in lines for each in parse_lines(s)))]


def check_spec(spec: Spec, root: Path) -> list[Problem]:
    """Raise an error for what is wrong with a spec or its refinement, and return the warnings."""
    from gent.analysis.review import review

    if spec.temporals:
        from gent.analysis.temporal.properties import read_properties

        read_properties(spec)
    with loading(root):
        check_refinement(spec)
    return review(analyse(spec))
