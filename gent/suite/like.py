"""The suite that holds a class or a module to a reference, with no spec."""

import inspect
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from textwrap import indent

from gent.binding.contracts.sizes import recurses_twice
from gent.binding.fragments import Fragment
from gent.binding.guarding import loading
from gent.binding.imports import load_implementation
from gent.binding.inspection import definition
from gent.binding.like.naming import PairedNaming
from gent.binding.like.pairing import Pairing
from gent.binding.like.surveying import Survey
from gent.binding.like.trying import Bench, Way
from gent.common import depths
from gent.common.errors import error
from gent.common.names import Names, snake_case
from gent.engine.guards.limits import call_seconds, limited
from gent.engine.guards.wall import allowed_by_user, walled
from gent.engine.printing import filled, quoted
from gent.engine.sorts import Sort, annotated
from gent.language.syntax import tree
from gent.suite.annotated import SortWriter
from gent.suite.ledger import Ledger
from gent.suite.model import OWN_MODULES, SHARED_NAMES, Case, ModelFile, Suite, Test
from gent.suite.overlap import Callers, overlap_test
from gent.suite.searches import search_tests

_ENGINE = (
    "from .engine.likes import Calls",
    "from .engine.likes import LikeSuite",
    "from .engine.sorts import Objects",
    "from .engine.sorts import annotated as sorts",
)
_NAMES = (*SHARED_NAMES, "Calls", "LikeSuite", "Objects", "calls", "clock", "names", "system")


def compile_like(
    impl: str,
    like: str,
    lines: Sequence[tree.Line],
    root: Path,
    depth: str,
    seed: int,
    callers: Callers | None,
) -> Suite:
    with loading(root):
        new, old = load_implementation(impl), load_implementation(like)
        if inspect.ismodule(new.target) != inspect.ismodule(old.target):
            raise error("`--impl` and `--like` must name two classes, or two modules")
        homes = [inspect.getmodule(each.target) or sys.modules[each.module] for each in (new, old)]
        naming = PairedNaming(_NAMES, [*OWN_MODULES, "copy"], *homes)
        naming.name("copy")
        pairing = Pairing(new, old, naming, lines)
        with walled(allowed_by_user()) as wall:
            bench = Bench(naming.reference_names, wall)
            with limited(lambda: bench.calls, call_seconds() / 10):
                pairing.survey(bench)
    _check_that_enough_is_compared(pairing)
    ways = [way for each in pairing.surveys for way in each.ways]
    imports = [*dict.fromkeys(naming.imports.used)]
    awaits = any(way.awaits for way in ways)
    options = [f"calls({', '.join(naming.swaps)})", f"calls({', '.join(naming.swaps.values())})"]
    options += [quoted(like), quoted(homes[0].__name__), f"uses_files={bench.uses_files}"]
    statements = [
        *naming.aliases,
        filled("imports = [", map(quoted, [*imports, *naming.aliases]), "]", 4),
        f"def calls({', '.join(naming.swaps)}):",
        "    names = globals() | locals()",
        f"    system = Calls(names, imports, awaits={awaits})",
        *(indent(line, "    ") for each in pairing.surveys for line in _calls(each, naming.names)),
        "    return system",
        filled("suite = LikeSuite(", [*options, f"effort={depths.BY_NAME[depth].effort}"], ")", 4),
    ]
    return Suite(
        f"Tests of {new.dotted} against its reference, {like}.",
        imports,
        elements=(),
        states=(),
        tests=list(_tests(pairing, naming.names, seed, callers, awaits)),
        model=ModelFile(_ENGINE, (), (), [("", statements)]),
        ledger=Ledger(untested=pairing.gaps, notes=pairing.notes),
    )


def _check_that_enough_is_compared(pairing: Pairing) -> None:
    if all(way.kind == "creator" for each in pairing.surveys for way in each.ways):
        hint = [*pairing.gaps, "Say how to make an object, or name values for a parameter:"]
        hint.append("  --bind 'make() is Impl(...)' --bind 'PARAMETER in [...]'")
        message = f"gent found no call to compare with `{pairing.old.dotted}`"
        raise error(message, hint="\n".join(hint))
    for survey in pairing.surveys:
        if survey.sort and survey.has_stopped_calls and not survey.can_change_objects:
            message = f"gent can make no call that changes a `{survey.sort.name}`"
            raise error(message, hint="\n".join(pairing.gaps))


def _tests(
    pairing: Pairing, names: Names, seed: int, callers: Callers | None, awaits: bool
) -> Iterator[Test]:
    if pairing.missing:
        aliases = dict(each.split(" = ") for each in pairing.naming.aliases)
        yield Test(
            names.fresh("test_nothing_is_missing"),
            "Each public name of the reference is there. To do without one: --bind 'hidden NAME'.",
            "assert getattr(home, name, None) is not getattr(object, name, None)",
            ("home", "name"),
            tuple(Case(n, (aliases.get(home, home), quoted(n))) for home, n in pairing.missing),
        )
    has_objects = any(each.sort and each.ways for each in pairing.surveys)
    yield from search_tests(names, seed, has_objects)
    pairs = ((each, way) for each in pairing.surveys for way in each.ways)
    if any(way.kind == "function" and each.effect(way) == "reads" for each, way in pairs):
        about = "Each function, with arguments of many sizes."
        yield Test(names.fresh("test_many_inputs"), about, f"suite.try_many_inputs(seed={seed})")
    if callers and not has_objects:
        raise error(f"`{callers.option}` is for a class, and the reference has only functions")
    if callers:
        yield overlap_test(names, callers, awaits, seed, in_sequence=True)


def _calls(survey: Survey, names: Names) -> list[str]:
    writer, own = SortWriter(names, namespace="names"), "None"
    if survey.sort and survey.ways:
        own = writer.named[survey.sort] = writer.names.fresh(f"{snake_case(survey.sort.name)}s")
        writer.lines.append(f"{own} = Objects({quoted(survey.sort.name)})")
    if survey.ids:
        ids = writer.named[survey.ids] = writer.names.fresh("ids")
        writer.lines.append(f"{ids} = system.pass_back({quoted(ids)})")
    writer.define(annotated.inner_sorts(*(s for e in survey.ways for s in e.parameters.values())))
    for sort, name in writer.named.items():
        if sort.listed:
            writer.lines.append(f"{name}.listed = list(range({len(sort.listed)}))")
    if own != "None" and survey.reads_the_clock:
        numbers = [float(each) for each in survey.guesser.kinds.scalars["float"].constants]
        writer.lines.insert(1, f"system.keep_time({own}, {numbers})")
    for way in survey.ways:
        effect = survey.effect(way)
        table = writer.table(way.parameters, list(way.parameters.values()))
        rest = [table, quoted(effect), f"{list(_traits(way, effect))}"]
        if effect == "creates":
            rest.append(f"result={own}")
        if way.id_path:
            rest.append(f"gives_id=({ids}, {quoted(way.id_path)})")
        for code in (way.code, *_variants(way, effect)):
            writer.lines.append(
                filled("system.call(", [quoted(way.name), ascii(code), *rest], ")", 8)
            )
    return writer.lines


def _traits(way: Way, effect: str) -> Iterator[str]:
    has_operand = sum(each.is_object for each in way.parameters.values()) > 1
    if effect != "reads" and (has_operand or way.kind == "operator"):
        yield "multiplies"
    elif effect != "reads" and "grows" in way.effects:
        yield "grows"
    if way.is_guessed:
        yield "guessed"
    source = definition(way.function)
    if way.name.endswith(("pow__", "lshift__")) or (source and recurses_twice(source)):
        yield "explodes"


def _variants(way: Way, effect: str) -> Iterator[str]:
    """The call again, for each argument that it could change or hold on to."""
    code = Fragment(way.code)
    if not code.is_expression or code.awaits:
        return
    argument = Names(code.names).fresh("argument")
    for name, sort in way.parameters.items():
        call = code.with_names({name: f"({argument} := {name})"}).text
        options = sort.options if isinstance(sort, annotated.Unions) else [sort]
        options = [each for each in options if each is not annotated.NONE]
        are_containers = bool(options) and all(map(_is_container, options))
        if effect in ("reads", "changes"):
            if are_containers or isinstance(sort, annotated.Constructed):
                yield f"({call}, {argument})[1]"
        # The caller empties it afterwards, which later calls show unless the class took a copy.
        if effect != "reads" and are_containers and name not in way.kept:
            yield f"({call}, {argument} and {argument}.clear())[0]"


def _is_container(sort: Sort) -> bool:
    """Whether it is a list, a set or a dict."""
    if not isinstance(sort, annotated.Collections):
        return False
    return not sort.wrapper and sort.display is not tuple
