"""A failure as text: a column for each caller, and a test that replays it."""

import ast
import linecache
import re
import textwrap
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

from ..explaining import frames
from ..findings import Finding
from ..printing import filled, python, quoted
from ..running import Session
from ..scripts import Plain, Writer
from ..sorts.opaque import paths_to
from .executing import Execution
from .replaying import outcome, outcomes, replay, without_chance
from .scheduling import SCENARIO, Note
from .sections import Overlap, by_caller

_WIDEST = 52
_IMPORT = "from gent.engine.overlap.replaying import replay"
_FREE_THREADING = (
    "With the GIL, Python seldom switches threads at that place. It can in a free-threaded build,\n"
    "where a lock has to wait, or with values whose `__hash__` or `__eq__` is written in Python."
)


def explain(session: Session, execution: Execution, noun: str) -> str:
    violation, scheduler = execution.violation, execution.scheduler
    assert violation is not None
    script = _Replay(session, execution)
    lines = [violation.happened, *violation.because, "", *script.account(noun), ""]
    if scheduler.is_serial:
        lines.append("No calls need to overlap for this: it is wrong with one caller too.")
    elif scheduler.needs_free_threading:
        lines.append(_FREE_THREADING)
    if violation.__cause__:
        lines += frames(violation.__cause__, session.system.hidden_folders)
    heading = "To reproduce:"
    if not script.is_confirmed:
        heading = "To reproduce: (this test was not seen to fail in the same way)"
    lines += ["", heading, textwrap.indent(f"{_IMPORT}\n{script.test()}", "    ")]
    return re.sub(r"\n\n+", "\n\n", "\n".join(lines))


class _Replay(Writer):
    def __init__(self, session: Session, execution: Execution) -> None:
        super().__init__(session, Finding(_program(execution), execution.violation or Exception()))
        self.execution = execution
        self.is_confirmed = False
        self.plain: Plain | None = None
        self.replayed: list[list[str]] | None = None  # Only if chance has a part in the results.
        for plain in self.plain_values():
            self.plain = plain
            if self._fails() or self._fails_but_for_chance():
                self.is_confirmed = True
                break

    def test(self) -> str:
        statements = self.spelled([*self.setup, *self.last], self.plain)
        keyword = "async def" if self.system.awaits else "def"
        schedule = ast.parse(repr(dict(self.execution.scheduler.taken)))
        seen = outcomes(self.execution.scheduler.events, len(self.execution.section.callers))
        seen = [list(map(self._plainly, row)) for row in seen]
        options = f"schedule={python(schedule)}"
        if self.replayed:
            seen, options = without_chance(seen, self.replayed), f"{options}, varies=True"
        rows = [filled("[", map(quoted, row), "]", 8) for row in seen]
        body = [python(each) for each in statements]
        return "\n".join(
            [
                *self.imports(statements),
                "",
                f"{keyword} {SCENARIO}():",
                textwrap.indent("\n".join(body), "    "),
                "",
                "def test_overlap():",
                f"    seen = replay({SCENARIO}, {options})",
                textwrap.indent(filled("assert seen != [", rows, "]", 4), "    "),
            ]
        )

    def _defined(self, name: str) -> Any:
        """One of the functions that the test's text defines."""
        namespace: dict[str, Any] = {**self.given, "replay": replay}
        exec(compile(self.test(), "<reproduction>", "exec"), namespace)  # noqa: S102
        return namespace[name]

    def _fails(self) -> bool:
        with suppress(Exception):
            test = self._defined("test_overlap")
            try:
                test()
            except AssertionError as error:
                return error.__traceback__.tb_next.tb_next is None  # type: ignore[union-attr]
        return False

    def _fails_but_for_chance(self) -> bool:
        """Numbering cannot tell a new id from one that was made before the calls overlapped."""
        if any(getattr(step, "keeps", ()) for step in self.finding.trace[:-1]):
            return False
        with suppress(Exception):
            self.replayed = replay(self._defined(SCENARIO), self.execution.scheduler.taken)
            if self._fails():
                return True
        self.replayed = None
        return False

    def _plainly(self, text: str) -> str:
        """A result, with its mocks as the test has them."""
        for label, sort in self.elements.items():
            if self.plain and sort.mock:
                ranks = re.findall(rf"\b{label}\[(\d+)\]", text)
                for rank in ranks:
                    text = text.replace(f"{label}[{rank}]", str(self.plain(sort[int(rank)])))
        return text

    def account(self, noun: str) -> list[str]:
        """The calls that built the object, and then what each caller did, in order of time."""
        execution, scheduler = self.execution, self.execution.scheduler
        titles = [f"{noun} {at + 1}" for at in range(len(execution.section.callers))]
        if execution.after:
            titles.append("afterwards")
        cells = []
        # A call that polls waits many times in a row, and once says it.
        for _, same in groupby(scheduler.notes, lambda e: (id(e.event), e.what, e.site)):
            note = next(same)
            call = self.renderer.expression(by_caller(execution.call_of(note.event), 0))
            texts = _lines(note, python(*self.spelled([call], self.plain)))
            cells += [(note.event.caller, self._plainly(each)) for each in texts]
        cells += [(e.caller, "  never returns") for e in scheduler.events if e.status == "blocked"]
        cells = [((caller - 1) % len(titles), text) for caller, text in cells]
        widths = [
            min(_WIDEST, max(len(each) for column, each in [*cells, (at, title)] if column == at))
            + 3
            for at, title in enumerate(titles)
        ]
        lines = [*python(*self.spelled(self.setup, self.plain)).splitlines(), ""]
        for row in (titles, ["-" * (width - 3) for width in widths]):
            lines.append("".join(map(str.ljust, row, widths)).rstrip())
        lines += [" " * sum(widths[:column]) + text for column, text in cells]
        return [f"    {each}".rstrip() for each in lines]


def _program(execution: Execution) -> list[Any]:
    """With each call of the section keeping the values in its result that only the class makes."""
    rows = [list(execution.after), *map(list, execution.section.callers)]
    for event in execution.scheduler.events:
        keeps = [
            (sort, number, path)
            for sort, seen in execution.seen
            for number, value in enumerate(seen.values)
            if (path := next(paths_to(value, event.value), None))
        ]
        rows[event.caller][event.index] = execution.call_of(event)._replace(keeps=tuple(keeps))
    after, *callers = map(tuple, rows)
    return [*execution.program[:-1], Overlap(tuple(callers), after)]


def _lines(note: Note, call: str) -> list[str]:
    if note.what == "starts":
        return [call]
    if note.what == "ends":
        return [f"  {outcome(note.event)}"]
    if note.site is None:
        return [f"  {note.what.removesuffix(' at')}"]
    source = linecache.getline(note.site.file, note.site.line).strip()
    place = f"  {note.what} {Path(note.site.file).name}:{note.site.line}"
    return [place, f"    {source}"] if source else [place]
