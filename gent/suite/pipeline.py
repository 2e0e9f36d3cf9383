"""The whole compiler: a spec and the user's code in, a suite out."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gent.analysis.model.expressions import model_names
from gent.binding.binder import bind, check_refinement
from gent.binding.entries import at_their_defaults
from gent.binding.guarding import loading
from gent.binding.imports import load_implementation
from gent.binding.model import Bindings
from gent.common.cache import cached
from gent.common.errors import Problem, Source, error
from gent.common.names import Names
from gent.common.progress import Progress
from gent.language.spec.model import Refinement, Spec
from gent.language.syntax.source import read
from gent.suite.invented import bind_accepted
from gent.suite.model import OWN_IMPORTS, OWN_NAMES, Suite
from gent.suite.overlap import Callers

if TYPE_CHECKING:
    from gent.analysis.analyse import Analysis


class Compiled(NamedTuple):
    # A suite from the cache has needed none yet, and one with only a reference has none.
    analysis: Callable[[], "Analysis | None"]
    suite: Suite


def compile_spec(
    spec: Spec,
    impls: Sequence[str],
    refinements: Sequence[Refinement],
    root: Path,
    depth: str = "normal",
    seed: int = 0,
    progress: Progress | None = None,
    callers: Callers | None = None,
    like: str | None = None,
) -> Compiled:
    reserved = Names()

    def bound(lines: Sequence[Refinement]) -> Bindings:
        nonlocal reserved  # Binding takes names, so each try starts afresh.
        reserved = Names([*OWN_NAMES, *model_names(spec)[0].taken])
        # A reference is bound as one more class, so that each line suits both.
        classes = [*impls, like] if like else impls
        return bind(spec, classes, lines, reserved, OWN_IMPORTS)

    with loading(root):
        bindings = bind_accepted(spec, refinements, bound)
        if line := bindings.unfinished:
            message = f"the line for `{line.operation.name}` still has `...` for its arguments"
            raise error(message, hint=f"In `{line.code.text}`, write those that the class needs.")
        if like:
            bindings.set_reference_apart(impls[0], like, load_implementation(impls[0]).module)

    @cache
    def analysis() -> "Analysis":
        from gent.analysis.analyse import analyse

        return analyse(at_their_defaults(spec, bindings), bindings.given, progress)

    def suite() -> Suite:
        from gent.suite.assemble import assemble

        return assemble(analysis(), bindings, reserved, depth, seed, callers)

    return Compiled(analysis, cached((spec, bindings, depth, seed, callers), suite))


def extra_refinements(
    spec: Spec | None, files: Sequence[Path], binds: Sequence[str]
) -> list[Refinement]:
    """What `--refinement` and `--bind` add. All `--bind` lines together are one block."""
    if not files and not binds:
        return []

    from gent.language.syntax.parser import parse_lines

    sort = spec.main if spec else None
    blocks = [Refinement(sort, parse_lines(read(path))) for path in files]
    lines = [Source("--bind", f"{line.strip().removesuffix(';')};") for line in binds]
    return [*blocks, Refinement(sort, tuple(each for s in lines for each in parse_lines(s)))]


def check_spec(spec: Spec, root: Path) -> list[Problem]:
    """Raise an error for what is wrong with a spec or its refinement, and return the warnings."""
    from gent.analysis.analyse import analyse
    from gent.analysis.review import review

    if spec.temporals:
        from gent.analysis.temporal.properties import read_properties

        read_properties(spec)
    with loading(root):
        check_refinement(spec)
    return [*spec.warnings, *review(analyse(spec))]
