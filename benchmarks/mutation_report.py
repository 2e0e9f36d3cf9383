"""The results of the mutation benchmark, and their wording."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.catalogue import Subject
from benchmarks.isolation import Verdict
from benchmarks.mutants import Mutant
from benchmarks.processes import markdown

HEADINGS = (
    "Subject",
    "Mutants",
    "Equivalent",
    "gent",
    "(by a crash)",
    "Hypothesis, each seed",
    "Any seed",
    "Only Hypothesis",
    "Only gent",
    "gent lines",
    "Hypothesis lines",
)
LEGEND = """\
Lines are the command and any spec of its own, or the machine and the helpers that it shares.
Equivalent mutants are model-labelled."""


@dataclass(frozen=True)
class Outcome:
    """`peer` has a verdict for each seed, or none if Hypothesis did not run."""

    mutant: Mutant
    gent: Verdict
    peer: list[Verdict]

    @property
    def gent_kills(self) -> bool:
        return self.gent is not Verdict.PASSED

    @property
    def peer_kills(self) -> list[bool]:
        return [verdict is not Verdict.PASSED for verdict in self.peer]


@dataclass(frozen=True)
class Result:
    subject: Subject
    outcomes: list[Outcome]
    equivalents: dict[str, str]


def table(results: list[Result]) -> str:
    rows = [HEADINGS, *(_row(result.subject.name, [result]) for result in results)]
    rows.append(_row("Total", results))
    return "\n".join([markdown(rows), "", _score(results), LEGEND])


def survivors(result: Result) -> Iterator[str]:
    """Show the mutants that gent misses, but for those listed as equivalent."""
    for outcome in result.outcomes:
        mutant, title = outcome.mutant, f"{result.subject.name} {outcome.mutant.id} survives"
        if outcome.peer:
            title += f" (Hypothesis kills it under {sum(outcome.peer_kills)} seeds)"
        if not outcome.gent_kills and mutant.id not in result.equivalents:
            yield f"{title}\n{mutant.diff}"


def problems(result: Result) -> Iterator[str]:
    """Name what makes the figures wrong or incomplete."""
    name = result.subject.name
    outcomes = {outcome.mutant.id: outcome for outcome in result.outcomes}
    for label in result.equivalents:
        if label not in outcomes:
            yield f"{name}: {label} is listed as equivalent, but there is no such mutant"
        elif outcomes[label].gent_kills or any(outcomes[label].peer_kills):
            yield f"{name}: {label} is listed as equivalent, but was killed"


def _row(name: str, results: list[Result]) -> tuple[str, ...]:
    outcomes = [outcome for result in results for outcome in result.outcomes]

    def if_peer_ran(count: int) -> str:
        return str(count) if outcomes[0].peer else "-"

    seeds = zip(*(outcome.peer_kills for outcome in outcomes), strict=True)
    machine_paths = {path for result in results for path in result.subject.machine_paths}
    return (
        name,
        str(len(outcomes)),
        str(sum(o.mutant.id in r.equivalents for r in results for o in r.outcomes)),
        str(sum(o.gent_kills for o in outcomes)),
        str(sum(o.gent is Verdict.STOPPED for o in outcomes)),
        " ".join(str(sum(kills)) for kills in seeds) or "-",
        if_peer_ran(sum(any(o.peer_kills) for o in outcomes)),
        if_peer_ran(sum(any(o.peer_kills) and not o.gent_kills for o in outcomes)),
        if_peer_ran(sum(o.gent_kills and not any(o.peer_kills) for o in outcomes)),
        str(sum(_written_lines(result.subject) for result in results)),
        str(sum(map(_code_lines, machine_paths))),
    )


def _score(results: list[Result]) -> str:
    kills = [o.gent_kills for r in results for o in r.outcomes if o.mutant.id not in r.equivalents]
    share = f"{sum(kills)} of the {len(kills)} mutants not listed as equivalent"
    return f"gent kills {share} ({sum(kills) / len(kills):.1%})."


def _written_lines(subject: Subject) -> int:
    own_spec = _code_lines(Path(subject.spec)) if Path(subject.spec).is_file() else 0
    return 1 + own_spec


def _code_lines(path: Path) -> int:
    lines = map(str.strip, path.read_text(encoding="utf-8").splitlines())
    return sum(1 for line in lines if line and not line.startswith(("#", "//", '"""')))
