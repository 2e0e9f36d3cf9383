import ast
import inspect
import re
import textwrap
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import wraps
from types import FrameType
from typing import Any

import pytest

from gent.runtime.bindings import Method, Suite
from gent.runtime.calls import Action, Mismatch, Refused, Subject
from gent.runtime.checks import RUNS
from gent.runtime.judging import judge_choices
from gent.runtime.reproducing import simplest, statements_of
from gent.runtime.run import Run
from gent.runtime.scripts import Script
from gent.runtime.shrinking import shrink


def explained(test: Callable[..., None], suite: Suite) -> Callable[..., None]:
    """Gives a test a run of its own, and gives its failure the calls that led there."""

    @wraps(test)
    def run_test(*args: Any, **kwargs: Any) -> None:
        run = Run(suite, judge_choices)
        RUNS.append(run)
        try:
            test(*args, **kwargs)
        except Refused as reason:
            pytest.skip(str(reason))
        except (Exception, pytest.fail.Exception) as failure:
            with suppress(Exception):
                run.close()
            trace = failure.__traceback__ and failure.__traceback__.tb_next
            assert trace is not None
            message = explain(run, test, trace.tb_frame, trace.tb_lineno, failure)
            if not isinstance(failure, Mismatch):
                failure.add_note(message)
                raise
            raise pytest.fail.Exception(message, pytrace=False) from None
        finally:
            RUNS.pop()
            run.close()

    return run_test


def explain(
    run: Run, test: Callable[..., None], frame: FrameType, line: int, failure: BaseException
) -> str:
    """What went wrong, and a script that shows it."""
    mismatch = failure if isinstance(failure, Mismatch) else None
    hung = isinstance(failure, pytest.fail.Exception) and "timeout" in str(failure).lower()
    source = inspect.getsource(inspect.getmodule(frame) or test)
    own = own_statements(source, frame, line)
    used = {n: v for n, v in frame.f_locals.items() if re.search(rf"\b{n}\b", "\n".join(own))}
    needed = set(map(id, used.values()))
    if mismatch and not own and sum(bool(action.result) for action in run.log) > 3:
        run, mismatch = shrink(run, mismatch)
    script, about = Script(run, dict(frame.f_locals)), [test.__doc__ or ""]
    headline, advice, last = list[str](), list[str](), list[str]()
    if mismatch:
        *log, culprit = script.up_to_failure(run.log, mismatch)
        log = bearing_on(log, needed | reals_in(culprit.args)) if run.mark else log
        for action in log:
            script.lines(action)  # Objects get their names in the order of their making.
        last = script.lines(culprit, script.check(culprit, mismatch))
        headline = [f"{script.lines(culprit, '{call}')[-1]} {mismatch}"]
        about += mismatch.axioms.splitlines()
        advice = [*hints(log, culprit, bool(own)), *raised_at(mismatch.__cause__, frame)]
    else:
        log = [action for action in run.log if isinstance(action.doer, Method)]
        if log and not own:  # A call in the log was cut short.
            needed |= reals_in(log[-1].args)
        log = bearing_on(log, needed)
    parameters = frame.f_code.co_varnames[: frame.f_code.co_argcount]
    middle = [f"{name} = {value!r}" for name, value in used.items() if name in parameters] + own
    early = set(run.log[: run.mark] if mismatch else log)
    changes = [each for each in log if each.result or (hung and each is log[-1])]
    drafts = []
    for actions in [changes] if hung else [changes, log]:
        before = [text for action in actions if action in early for text in script.lines(action)]
        after = [text for action in actions if action not in early for text in script.lines(action)]
        drafts.append([*before, *middle, *after, *last])
    laws = dict.fromkeys(" ".join(each.split()) for each in about if each.strip())
    code = textwrap.indent(simplest(run.suite, drafts, source, verify=not hung), "    ")
    return "\n".join([*headline, *laws, *advice, "", "To reproduce:", code])


def hints(log: list[Action], culprit: Action, has_own_calls: bool) -> Iterator[str]:
    for action in shared([*log, culprit] if len(log) < 40 else [])[:1]:
        name = action.doer.signature.name
        yield (
            f"What `{name}` gives must share nothing that changes with its argument. "
            f"If the class does not promise that, add --bind 'hidden {name}'."
        )
    is_new = sum(bool(action.result) for action in log) == 1 and not has_own_calls
    if is_new and not culprit.refused and not culprit.result:
        yield "If this passes when run alone, a new object shares state with earlier ones."


def raised_at(cause: BaseException | None, frame: FrameType) -> list[str]:
    """The last few frames of the user's code that the exception came through."""
    frames = traceback.extract_tb(cause.__traceback__) if cause else []
    theirs = [each for each in frames if each.filename != frame.f_code.co_filename]
    return ["", "".join(traceback.format_list(theirs[-4:])).rstrip()] if theirs else []


def reals_in(values: Iterable[Any]) -> set[int]:
    return {id(each.real) for each in values if isinstance(each, Subject)}


def shared(log: list[Action]) -> list[Action]:
    """The calls whose result and argument both go on to matter, and one of them to change."""
    found = []
    for at, action in enumerate(log):
        pair = {action.result, action.result and action.result.origin}
        later = log[at + 1 :]
        used = {each for other in later for each in other.args if isinstance(each, Subject)}
        changes = any(other.result in pair and other.result in other.args for other in later)
        if action.result not in action.args and pair <= used and changes:
            found.append(action)
    return found


def bearing_on(log: list[Action], needed: set[int]) -> list[Action]:
    """The calls that made or touched the objects with these identities."""
    kept = []
    for action in reversed(log):
        touched = reals_in([*action.args, action.result])
        if touched & needed:
            needed = needed | touched
            kept.append(action)
    return kept[::-1]


def own_statements(source: str, frame: FrameType, line: int) -> list[str]:
    """What the test has run since it last built an object, but for calls that are in the log."""
    namespace = frame.f_globals | frame.f_locals

    def is_logged(node: ast.AST) -> bool:
        if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Name)):
            return False
        function = namespace.get(node.func.id)
        is_ours = getattr(function, "__globals__", None) is frame.f_globals
        return is_ours and node.func.id != "state_after"

    pending: list[Any] = next(
        node.body[1:]
        for node in statements_of(source)
        if isinstance(node, ast.FunctionDef) and node.name == frame.f_code.co_name
    )
    own: list[str] = []
    while pending and (statement := pending.pop(0)).lineno <= line:
        if isinstance(statement, ast.If):
            taken = eval(ast.unparse(statement.test), namespace)
            pending[:0] = statement.body if taken else statement.orelse
        elif not any(map(is_logged, ast.walk(statement))):
            own.append(ast.unparse(statement))
        elif isinstance(statement, ast.Assign):
            own.clear()
    return own
