"""The results of the mutation benchmark, and their wording."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.catalogue import Subject
from benchmarks.isolation import Verdict
from benchmarks.mutants import Mutant

HEADINGS = (
    "Subject",
    "Mutants",
    "Equivalent",
    "gent",
    "(by a limit)",
    "Hypothesis, each seed",
    "Any seed",
    "Only Hypothesis",
    "Only gent",
    "gent s",
    "Hypothesis s",
    "gent lines",
    "Hypothesis lines",
)
LEGEND = """\
Times are CPU seconds on the right class, once pytest and Hypothesis are loaded.
Lines are the command and its --bind lines, or the machine and the helpers that it shares.
Equivalent mutants are model-labelled."""


@dataclass(frozen=True)
class Outcome:
    """`gent` is None where gent's suite did not run. `peer` has a verdict for each seed."""

    mutant: Mutant
    gent: Verdict | None
    peer: list[Verdict]

    @property
    def gent_kills(self) -> bool:
        return self.gent not in (None, Verdict.PASSED)

    @property
    def peer_kills(self) -> list[bool]:
        return [verdict is not Verdict.PASSED for verdict in self.peer]


@dataclass(frozen=True)
class Result:
    subject: Subject
    outcomes: list[Outcome]
    equivalents: dict[str, str]
    gent_seconds: float | None
    peer_seconds: float | None
    error: str | None


def table(results: list[Result]) -> str:
    rows = [HEADINGS, *(_row(result.subject.name, [result]) for result in results)]
    rows.append(_row("Total", results))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, tuple("-" * width for width in widths))
    lines = [f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows]
    return "\n".join([*lines, "", *_score(results), LEGEND])


def survivors(result: Result) -> Iterator[str]:
    """Show the unexplained mutants that gent misses, or Hypothesis where gent did not run."""
    for outcome in result.outcomes:
        mutant, seeds = outcome.mutant, sum(outcome.peer_kills)
        missed = seeds == 0 if outcome.gent is None else not outcome.gent_kills
        if missed and mutant.id not in result.equivalents:
            note = f"Hypothesis kills it under {seeds} of {len(outcome.peer)} seeds"
            yield f"{result.subject.name} {mutant.id} ({note})\n{mutant.diff}"


def problems(result: Result) -> Iterator[str]:
    """Name what makes the figures wrong or incomplete."""
    name = result.subject.name
    if result.error:
        yield f"{name}: {result.error}"
    outcomes = {outcome.mutant.id: outcome for outcome in result.outcomes}
    for label in result.equivalents:
        if label not in outcomes:
            yield f"{name}: {label} is listed as equivalent, but there is no such mutant"
        elif outcomes[label].gent_kills or any(outcomes[label].peer_kills):
            yield f"{name}: {label} is listed as equivalent, but was killed"


def _row(name: str, results: list[Result]) -> tuple[str, ...]:
    outcomes = [outcome for result in results for outcome in result.outcomes]
    ran = all(result.gent_seconds is not None for result in results)

    def if_ran(count: int) -> str:
        return str(count) if ran else "-"

    seeds = zip(*(outcome.peer_kills for outcome in outcomes), strict=True)
    machine_paths = {path for result in results for path in result.subject.machine_paths}
    return (
        name,
        str(len(outcomes)),
        str(sum(o.mutant.id in r.equivalents for r in results for o in r.outcomes)),
        if_ran(sum(o.gent_kills for o in outcomes)),
        if_ran(sum(o.gent is Verdict.STOPPED for o in outcomes)),
        " ".join(str(sum(kills)) for kills in seeds),
        str(sum(any(o.peer_kills) for o in outcomes)),
        if_ran(sum(any(o.peer_kills) and not o.gent_kills for o in outcomes)),
        if_ran(sum(o.gent_kills and not any(o.peer_kills) for o in outcomes)),
        _seconds([result.gent_seconds for result in results]),
        _seconds([result.peer_seconds for result in results]),
        str(sum(_written_lines(result.subject) for result in results)),
        str(sum(map(_code_lines, machine_paths))),
    )


def _score(results: list[Result]) -> Iterator[str]:
    if all(result.gent_seconds is not None for result in results):
        kills = [
            o.gent_kills for r in results for o in r.outcomes if o.mutant.id not in r.equivalents
        ]
        share = f"{sum(kills)} of the {len(kills)} mutants not listed as equivalent"
        yield f"gent kills {share} ({sum(kills) / len(kills):.1%})."


def _seconds(times: list[float | None]) -> str:
    return "-" if None in times else f"{sum(times):.2f}"


def _written_lines(subject: Subject) -> int:
    own_spec = _code_lines(Path(subject.spec)) if Path(subject.spec).is_file() else 0
    return 1 + len(subject.binds) + own_spec


def _code_lines(path: Path) -> int:
    lines = map(str.strip, path.read_text(encoding="utf-8").splitlines())
    return sum(1 for line in lines if line and not line.startswith(("#", "//", '"""')))
