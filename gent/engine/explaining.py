"""The words of a failure: what went wrong, the spec's reason, the user's frames, and a script."""

import os
import re
import textwrap
import traceback
from collections.abc import Iterator, Sequence
from contextlib import suppress

from .findings import FAILURES, Finding
from .guards.limits import SECONDS_VARIABLE, Overrun
from .methods import CODE_FILE
from .oracles.base import Violation
from .programs import Call
from .running import Run, Session
from .scripts import reproduce
from .search.insides import insides
from .sorts import Elements

_ENGINE_FOLDER = os.path.dirname(__file__)
_MOST_FRAMES = 4
_HUGE = 10**9
_TYPE_ERRORS = (TypeError, AttributeError, ValueError, AssertionError)


def explain(session: Session, finding: Finding, about: Sequence[str] = ()) -> str:
    """`about` quotes what the test is for."""
    failure = finding.failure
    if not finding.trace:
        return str(failure)
    script = reproduce(session, finding)
    lines = [f"{script.call} {script.happened}"]
    behind = _quotes_of_last_change(session, finding)
    reasons = failure.reasons(finding.trace) if isinstance(failure, Violation) else ()
    lines += dict.fromkeys([*about, *reasons, *behind])
    last = finding.trace[-1]
    if len(lines) == 1 and isinstance(last, Call) and last.method.operation not in lines[0]:
        lines.append(f"The spec calls that operation `{last.method.operation}`.")
    lines += _hints(session, finding)
    lines += frames(failure.__cause__ or failure, session.system.hidden_folders)
    heading = "To reproduce:"
    if not script.is_confirmed:
        heading = "To reproduce: (this script was not seen to fail in the same way)"
    return "\n".join([*lines, "", heading, textwrap.indent(script.text, "    ")])


def _quotes_of_last_change(session: Session, finding: Finding) -> Sequence[str]:
    """What the spec says of the last change before the failure, if that is to blame."""
    steps = enumerate(finding.trace[:-1])
    changes = [(at, e) for at, e in steps if isinstance(e, Call) and e.method.gives_object]
    if not changes or changes[-1][1].method.operation != finding.culprit:
        return ()
    (at, change), case = changes[-1], None
    if not session.oracle.quotes(change.method):
        return ()
    with suppress(Exception, *FAILURES), Run(session) as run:
        run.play(finding.trace[:at])
        case = run.predict(change.method, change.args).case
    return session.oracle.quotes(change.method, case)


def _hints(session: Session, finding: Finding) -> Iterator[str]:
    failure, last = finding.failure, finding.trace[-1]
    if isinstance(failure, Overrun) and failure.kind == "time":
        yield f"If it is only slow, raise the limit with --timeout or {SECONDS_VARIABLE}."
    if isinstance(last, Call) and isinstance(failure.__cause__, _TYPE_ERRORS):
        mocked = [e for e in last.method.sorts if isinstance(e, Elements) and e.mock]
        if mocked and not session.accepted[last.method] and len(finding.trace) == 2:
            wants_text = hasattr(str, getattr(failure.__cause__, "name", None) or "?")
            values = '[f"k{n:02}" for n in range(100)]' if wants_text else "range(100)"
            yield (
                "If the class takes only some types of value, name values for it, as in "
                f"--bind '{mocked[0].noun} in {values}'."
            )
    if re.match(r"gave datetime\.timedelta\(.*\), expected -?\d", str(failure)):
        yield "The spec counts in seconds. Add `.total_seconds()` to this call's line."
    calls = [each for each in finding.trace if isinstance(each, Call)]
    if isinstance(failure.__cause__, ArithmeticError) and any(map(_has_a_huge_number, calls)):
        yield "If the class is not meant for so large a number, give the spec a bound."
    if calls and _new_objects_share(session, calls[0]):
        yield "Two new objects share a part that changes, so one test can spoil another."
    elif not finding.repeats:
        yield "The same calls on a new object did not fail again."
    if name := _shares_with_its_argument(session, calls):
        yield (
            f"What `{name}` gives shares a part that changes with its argument. "
            f"If the class does not promise otherwise, add --bind 'hidden {name}'."
        )


def _has_a_huge_number(call: Call) -> bool:
    return any(type(each) is int and abs(each) > _HUGE for each in call.args)


def _new_objects_share(session: Session, creator: Call) -> bool:
    if creator.uses or creator.target is None or session.system.collaborators:
        return False
    with suppress(Exception, *FAILURES), Run(session) as run:
        run.play([creator._replace(target=0), creator._replace(target=1)])
        one, other = (run.objects[each].real for each in (0, 1))
        own = [
            v
            for k, v in vars(type(one)).items()
            if type(v) in (list, dict, set) and v and k[:2] != "__"
        ]
        shared = [
            v for v in getattr(one, "__dict__", {}).values() if type(v) in (list, dict, set) and v
        ]
        return bool(own) or any(id(each) in insides(other).mutable for each in shared)
    return False


def _shares_with_its_argument(session: Session, calls: Sequence[Call]) -> str:
    """The operation whose result shares a part with its argument, and is changed later."""
    if not any(each.method.style == "does" for each in calls) or len(calls) > 40:
        return ""
    with suppress(Exception, *FAILURES), Run(session) as run:
        for call in calls[:-1]:
            call.play(run)
            if call.method.style == "is" and call.uses and call.target is not None:
                made, origin = (insides(run.objects[e].real) for e in (call.target, call.uses[0]))
                if made.mutable & origin.mutable and call.target != call.uses[0]:
                    return call.method.operation
    return ""


def frames(error: BaseException, hidden: Sequence[str]) -> list[str]:
    """The last few frames of the user's code that the exception came through."""
    theirs = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith((_ENGINE_FOLDER, CODE_FILE, *hidden))
        and f"{os.sep}asyncio{os.sep}" not in frame.filename
    ]
    if not theirs:
        return []
    return ["", "Raised at:", "".join(traceback.format_list(theirs[-_MOST_FRAMES:])).rstrip()]
