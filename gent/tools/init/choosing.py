"""Choosing among the library's specs: bind each, run the likeliest, and keep the one that fits."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gent.binding.untested import public_methods
from gent.common.errors import GentError
from gent.language.spec.finder import library
from gent.tools.init.extending import Extension, extend
from gent.tools.init.subjects import Subject, noun, qualifiers
from gent.tools.init.verdicts import Verdict

_MOST_RUN = 6
_LEAST_SHARE, _ENOUGH_CALLED = 0.5, 8  # Of the class's public methods. Either will do.
_MOST_FAILED = 0.3  # Of the tests, unless the class says that it is what the spec is for.
_MOST_MISFITS = 2  # A large class may have a few more.
_NEAR = 0.7  # A rival must call this share of what the best spec calls.


class Tried(NamedTuple):
    extension: Extension
    verdict: Verdict


def candidates(subject: Subject, path: Path) -> list[Extension]:
    """The specs that can be bound to the class and are worth a run, the likeliest first."""
    found = []
    for parent in library():
        with suppress(GentError):
            extension = extend(parent, subject, path)
            share = len(extension.called) / (len(extension.methods) or 1)
            is_whole = 2 * extension.hidden < len(extension.called) and _can_fill(extension)
            is_wide = share >= _LEAST_SHARE or len(extension.called) >= _ENOUGH_CALLED
            # With other arguments, a constructor may give an object of a subclass.
            is_same_class = list(extension.methods) == public_methods(subject.owner)
            if is_same_class and is_whole and (is_wide or subject.says_it_is(parent)):
                found.append(extension)
    return sorted(found, key=_promise, reverse=True)[:_MOST_RUN]


def _can_fill(extension: Extension) -> bool:
    """False if the spec puts values in an object, and the class's would always stay empty."""
    spec = extension.base
    filling = [
        each
        for each in spec.operations
        if each.constructor and each.changed is not None
        if any(e != spec.main and e.kind not in ("int", "real", "bool") for e in each.arguments)
    ]
    return not filling or any(map(extension.bindings.first, filling))


def _promise(extension: Extension) -> tuple[float, ...]:
    """How much of the class it calls. A special kind, such as `sorted`, counts if it is claimed."""
    subject, parent = extension.subject, extension.parent
    score = len(extension.called) - extension.hidden / 2
    if qualifiers(parent):
        score += score / 4 if subject.says_it_is(parent) else -1.5
    if subject.says(noun(parent)):
        score += 1
    return score, -len(extension.lines), -len(extension.bindings.unbound)


def choose(
    extensions: Sequence[Extension], run: Callable[[Extension], Verdict | None]
) -> tuple[Tried | None, list[Tried]]:
    """The spec that fits, and the likelier ones that failed."""
    best: Tried | None = None
    tried = []
    for extension in extensions:
        if best and not _may_give_way(best, extension):
            continue
        if (verdict := run(extension)) is None:
            continue
        tried.append(Tried(extension, verdict))
        if _fits(tried[-1]) and (not best or _is_better(verdict, best.verdict)):
            best = tried[-1]
    if best:  # One that was less likely, and failed too, says nothing.
        del tried[tried.index(best) :]
    shown = {each.headline for each in best.verdict.failures} if best else set()
    others = [
        e for e in tried if e.verdict.failures and e.verdict.failures[0].headline not in shown
    ]
    return best, others


def _is_better(rival: Verdict, best: Verdict) -> bool:
    """A class with a bug fails many specs, so to fail less is not enough."""
    return not rival.failures or (best.misfits > 1 and len(rival.failures) < best.misfits)


def _fits(tried: Tried) -> bool:
    """A bug in a method that every test needs fails them all, so the class's own word counts."""
    extension, verdict = tried
    is_claimed = extension.subject.says_it_is(extension.parent)
    if is_claimed and qualifiers(extension.parent):
        return True
    if verdict.failures and extension.guesses and not is_claimed:
        return False
    if verdict.misfits > max(_MOST_MISFITS, len(extension.called) // 8):
        return False
    return verdict.failed_share <= _MOST_FAILED or is_claimed


def _may_give_way(best: Tried, rival: Extension) -> bool:
    """Whether the best spec so far may fail only for asking the wrong thing of shared methods."""
    own, subject = best.extension, rival.subject
    if subject.says_it_is(own.parent) and qualifiers(own.parent):
        return False
    if best.verdict.misfits > 1 and subject.says_it_is(rival.parent):
        return True
    claims_only_own = subject.says_it_is(own.parent) and not subject.says_it_is(rival.parent)
    if claims_only_own and noun(rival.parent) != noun(own.parent):
        return False
    named = (name for name in own.called - rival.called if not name.startswith("_"))
    extra = [name for name in named if callable(getattr(subject.owner, name))]
    if len(extra) > 1 or len(rival.called) < _NEAR * len(own.called):
        return False
    return any(each.members & own.called <= rival.called for each in best.verdict.failures)
