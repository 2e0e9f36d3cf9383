import ast
import inspect
import re
import textwrap
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import wraps
from itertools import product
from types import FrameType, SimpleNamespace
from typing import Any

import pytest

from gent.runtime.bindings import Method, Suite
from gent.runtime.checks import RUNS
from gent.runtime.elements import Mock
from gent.runtime.observing import judge_choices
from gent.runtime.run import Action, Mismatch, Refused, Run, Subject
from gent.runtime.scripts import Script, standalone, statements_of
from gent.runtime.shrinking import shrink

given = SimpleNamespace()  # The fixtures of the test in progress.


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
    mismatch = failure if isinstance(failure, Mismatch) else None
    hung = isinstance(failure, pytest.fail.Exception) and "timeout" in str(failure).lower()
    source = inspect.getsource(inspect.getmodule(frame) or test)
    named = dict(frame.f_locals)
    own = own_statements(source, frame, line)
    if mismatch and not own and sum(bool(action.result) for action in run.log) > 3:
        run, mismatch = shrink(run, mismatch)
    script = Script(run, named)
    log, last = [action for action in run.log if isinstance(action.doer, Method)], list[str]()
    needed = {id(value) for name, value in named.items() if re.search(rf"\b{name}\b", str(own))}
    if mismatch:
        *log, culprit = script.up_to_failure(run.log, mismatch)
        needed |= {id(each.real) for each in culprit.args if isinstance(each, Subject)}
    elif log and not own:  # A call in the log was cut short.
        needed |= {id(each.real) for each in log[-1].args if isinstance(each, Subject)}
    log = bearing_on(log, needed) if run.mark or not mismatch else log
    if mismatch:
        for action in log:
            script.lines(action)  # Objects get their names in the order of their making.
        last = script.lines(culprit, script.check(culprit, mismatch))
    early = set(run.log[: run.mark] if mismatch else log)
    values = [
        f"{name} = {value!r}"
        for name, value in named.items()
        if name in frame.f_code.co_varnames[: frame.f_code.co_argcount]
        and re.search(rf"\b{name}\b", "\n".join(own))
    ]
    drafts = []
    changes = [each for each in log if each.result or (hung and each is log[-1])]
    for actions in [changes] if hung else [changes, log]:
        before = [text for action in actions if action in early for text in script.lines(action)]
        after = [text for action in actions if action not in early for text in script.lines(action)]
        drafts.append([*before, *values, *own, *after, *last])
    about = [test.__doc__ or "", *(mismatch.axioms if mismatch else "").splitlines()]
    lines = list(dict.fromkeys(" ".join(each.split()) for each in about if each.strip()))
    if mismatch:
        lines.insert(0, f"{script.lines(culprit, '{call}')[-1]} {mismatch}")
    for action in shared([*log, culprit] if mismatch and len(log) < 40 else [])[:1]:
        name = action.doer.signature.name
        lines.append(
            f"What `{name}` gives must share nothing that changes with its argument. "
            f"If the class does not promise that, add --bind 'hidden {name}'."
        )
    if mismatch and len(changes) == 1 and not own and not culprit.refused and not culprit.result:
        lines.append("If this passes when run alone, a new object shares state with earlier ones.")
    if mismatch and mismatch.__cause__:
        frames = traceback.extract_tb(mismatch.__cause__.__traceback__)
        theirs = [each for each in frames if each.filename != frame.f_code.co_filename]
        lines += ["", "".join(traceback.format_list(theirs[-4:])).rstrip()] * bool(theirs)
    code = simplest(run.suite, drafts, source, verify=not hung)
    return "\n".join([*lines, "", "To reproduce:", textwrap.indent(code, "    ")])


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
        touched = {id(s.real) for s in (*action.args, action.result) if isinstance(s, Subject)}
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


def simplest(suite: Suite, drafts: list[list[str]], source: str, verify: bool) -> str:
    """The shortest script that still fails, with plain numbers for the mocks if those will do."""
    pools = {pool.label: pool for pool in suite.elements.values()}
    spelled = re.findall(r"\b(\w+)\[(\d+)\]", "\n".join(drafts[-1]))
    mocks = {f"{name}[{rank}]": pools[name][int(rank)] for name, rank in spelled if name in pools}
    fixtures = [name for name in vars(given) if name not in ("Impl", "tmp_path")]

    def written(lines: list[str], plain: dict[str, Any]) -> str:
        text = "\n".join([*(f"# {name} is your pytest fixture." for name in fixtures), *lines])
        text = re.sub(r"\b\w+\[\d+\]", lambda e: repr(plain[e[0]]) if e[0] in plain else e[0], text)
        text = text.replace("given.Impl", getattr(getattr(given, "Impl", None), "__name__", ""))
        text = text.replace("dir=given.tmp_path", "").replace("given.", "")
        return standalone(text.splitlines(), source)

    options = [*plain_values(mocks), {}]
    # A script is only tried out where it can neither hang nor leave anything behind.
    if not verify or suite.cleanups or set(vars(given)) - {"Impl"}:
        return written(drafts[-1], options[0])
    scripts = (written(draft, plain) for plain in options for draft in drafts)
    return next(filter(fails_at_its_end, scripts), written(drafts[-1], {}))


def plain_values(elements: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Numbers that are equal, and in order, exactly where the mocks are."""
    mocks: dict[str, Any] = {
        text: each for text, each in elements.items() if isinstance(each, Mock)
    }
    operators = {
        name
        for each in mocks.values()
        for name in vars(type(each))
        if callable(getattr(each, name))
    }
    if any(name.startswith("__") for name in operators - {"__ge__"}):
        return
    ways: list[Callable[[Any], Any]] = [
        lambda e: e.rank,
        hash,
        lambda e: e.rank + 1 if e else 0,
        lambda e: float(e.rank),
    ]
    for way in ways:
        if all(
            (one == other) == (way(one) == way(other))
            and ("__ge__" not in vars(type(one)) or (one >= other) == (way(one) >= way(other)))
            for one, other in product(mocks.values(), repeat=2)
            if type(one) is type(other)
        ):
            yield {text: way(each) for text, each in mocks.items()}


def fails_at_its_end(script: str) -> bool:
    namespace: dict[str, Any] = {}
    try:
        *setup, last = ast.parse(script).body
        exec(compile(ast.Module(setup, []), "<reproduction>", "exec"), namespace)  # noqa: S102
    except Exception:
        return False
    try:
        exec(compile(ast.Module([last], []), "<reproduction>", "exec"), namespace)  # noqa: S102
    except NameError:
        return False
    except AttributeError as missing:  # A plain number lacks the operations of a mock.
        return not isinstance(missing.obj, int | float)
    except (Exception, pytest.fail.Exception):
        return True
    return False
