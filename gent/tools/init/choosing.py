"""Choosing among the library's specs: bind each, run the likeliest, and keep the one that fits.

A class *claims* a spec if its own words say that it is one, as `LRUCache` says of `lru_cache`. A
spec is *special* if its name has a qualifier, such as `lru` or `sorted`.
"""

from collections import OrderedDict, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gent.binding.inspection import member
from gent.binding.untested import public_methods
from gent.common.errors import GentError
from gent.language.spec.finder import library
from gent.tools.init.extending import VALUE, Extension, extend
from gent.tools.init.subjects import RARE_NOUNS, Subject, noun, qualifiers
from gent.tools.init.verdicts import MOST_FAILED, Verdict

_MOST_RUN = 6
_LEAST_SHARE, _ENOUGH_CALLED = 0.5, 8  # Of the class's public methods. Either will do.
_MOST_MISFITS = 2  # A large class may have a few more.
_MOST = 0.8  # Of the public methods. No other spec is sought if a certain one calls this share.
_NEAR = 0.7  # A rival must call this share of what the best spec calls.
_COMMON_METHODS = {name for kind in (OrderedDict, list, set, deque) for name in dir(kind)}

# Runs a spec's tests, and may stop once more than this share of them has failed.
Run = Callable[[Extension, float], Verdict | None]


class Tried(NamedTuple):
    extension: Extension
    verdict: Verdict


def candidates(subject: Subject, path: Path) -> list[Extension]:
    """The specs that can be bound to the class and are worth a run, the likeliest first."""
    specs = [each for each in library() if each != VALUE]
    claimed = [each for each in specs if subject.says_it_is(each)]
    found = list(_bound(claimed, subject, path))
    # Binding all the others takes seconds.
    if not any(_is_certain(e) and len(e.called) >= _MOST * len(e.methods) for e in found):
        found += _bound([each for each in specs if each not in claimed], subject, path)
    return sorted(found, key=_promise, reverse=True)[:_MOST_RUN]


def as_a_value(subject: Subject, path: Path) -> list[Extension]:
    """The last resort. Objects that can be hashed do not change, so a draft would suit them ill."""
    if member(subject.owner, "__eq__"):
        with suppress(GentError):
            extension = extend(VALUE, subject, path)
            if member(subject.owner, "__hash__") or _has_grounds(extension):
                return [extension] if _is_whole(extension) else []
    return []


def _bound(parents: list[str], subject: Subject, path: Path) -> Iterator[Extension]:
    for parent in parents:
        with suppress(GentError):
            extension = extend(parent, subject, path)
            if _is_whole(extension) and _has_grounds(extension):
                yield extension


def _is_whole(extension: Extension) -> bool:
    """Whether the class has most of what the spec needs, and so can be made and filled."""
    spec = extension.base
    # With other arguments, a constructor may give an object of a subclass.
    if list(extension.methods) != public_methods(extension.subject.owner):
        return False
    if 2 * extension.hidden >= len(extension.called) or extension.is_made_wrongly:
        return False
    filling = [
        each
        for each in spec.operations
        if each.constructor and each.changed is not None
        if any(e != spec.main and e.kind not in ("int", "real", "bool") for e in each.arguments)
    ]
    spellings = [spelling for each in filling if (spelling := extension.bindings.first(each))]
    if extension.subject.is_read_only_mapping and any(each.style == "does" for each in spellings):
        return False
    return not filling or bool(spellings)


def _has_grounds(extension: Extension) -> bool:
    """Whether anything about the class suggests the spec."""
    called = extension.called
    if extension.is_claimed:
        return True
    # Nearly every entry of a spec with state is optional, so any mapping could be bound to `trie`.
    takes_settings = any(each.arguments for each in extension.bound_creators)
    is_ordinary = not takes_settings and called <= _COMMON_METHODS
    if extension.base.entries and (is_ordinary or extension.hidden):
        return False
    # A native class that has `==` lists `<` and the rest too, so operators may swamp the count.
    named = {name for name in extension.methods if not name.startswith("_")}
    if len(named) > 1 and named <= called:
        return True
    return len(called) >= min(_ENOUGH_CALLED, _LEAST_SHARE * len(extension.methods))


def _promise(extension: Extension) -> tuple[float, ...]:
    """How much of the class it calls. A special spec gains if it is claimed, and loses if not."""
    score = len(extension.called) - extension.hidden / 2
    if qualifiers(extension.parent) or extension.parent in RARE_NOUNS:
        score += score / 4 if extension.is_claimed else -1.5
    if extension.subject.says(noun(extension.parent)):
        score += 1
    if extension.ignores_a_limit:
        score /= 2
    return score, -len(extension.lines), -len(extension.bindings.unbound)


def choose(extensions: Sequence[Extension], run: Run) -> tuple[Tried | None, list[Tried]]:
    """The spec that fits, and the likelier ones that failed."""
    best: Tried | None = None
    tried: list[Tried] = []
    for extension in extensions:
        if any(_is_doomed(extension, each) for each in tried):
            continue
        if best and not _may_give_way(best, extension):
            continue
        must_pass = best is not None and best.verdict.misfits <= 1 and not _is_a_guess(best)
        verdict = run(extension, 0 if must_pass else _bearable_share(extension))
        if verdict is None:
            continue
        rival = Tried(extension, verdict)
        tried.append(rival)
        if _fits(rival) and (best is None or _is_better(rival, best)):
            best = rival
    shown = set()
    if best:
        shown = {each.headline for each in best.verdict.failures}
        del tried[tried.index(best) :]  # One that was less likely, and failed too, says nothing.
    failed = [each for each in tried if each.verdict.failures]
    failed = [each for each in failed if each.verdict.failures[0].headline not in shown]
    # Past the likeliest, a spec that only happens to bind is not worth a word.
    failed = [each for each in failed if each is tried[0] or each.extension.is_claimed]
    return best, [each for each in failed if not each.extension.is_made_blindly]


def _is_doomed(extension: Extension, earlier: Tried) -> bool:
    """Whether it asks all that a spec which has failed asks, and has no more to offer."""
    failed = earlier.extension
    if not earlier.verdict.failures or extension.is_claimed or _methods_beyond(extension, failed):
        return False
    return bool(failed.axioms) and failed.axioms <= extension.axioms


def _methods_beyond(one: Extension, other: Extension) -> int:
    """How many named methods only the first calls. Operators and properties say little."""
    names = [name for name in one.called - other.called if not name.startswith("_")]
    return sum(callable(getattr(one.subject.owner, name)) for name in names)


def _bearable_share(extension: Extension) -> float:
    """Of its tests that may fail. A bug in a method that every test needs fails them all."""
    if extension.is_claimed:
        return 1
    return 0 if extension.guesses else MOST_FAILED


def _fits(tried: Tried) -> bool:
    extension, verdict = tried
    if _is_certain(extension):
        return True
    if extension.is_claimed and verdict.failed_share <= MOST_FAILED:
        return True
    if verdict.misfits and _is_of_another_kind(extension):
        return False
    has_few_misfits = verdict.misfits <= max(_MOST_MISFITS, len(extension.called) // 8)
    return has_few_misfits and verdict.failed_share <= _bearable_share(extension)


def _is_of_another_kind(extension: Extension) -> bool:
    """Whether the class says what it is, and the spec is for something else: a set and `bag`."""
    subject = extension.subject
    if extension.is_claimed or subject.says(noun(extension.parent)):
        return False
    return any(map(subject.says_it_is, library()))


def _is_certain(extension: Extension) -> bool:
    """Whether the class is held to the spec however it fails."""
    return extension.is_claimed and bool(qualifiers(extension.parent)) and not extension.guesses


def _is_a_guess(tried: Tried) -> bool:
    """Whether the spec is special, and nothing but its methods says that the class is."""
    extension = tried.extension
    return qualifiers(extension.parent) not in ([], ["bounded"]) and not extension.is_claimed


def _is_better(rival: Tried, best: Tried) -> bool:
    """A class with a bug fails many specs, so to fail less is not always enough."""
    count = len(rival.verdict.failures)
    if _is_a_guess(best) and not _is_a_guess(rival):
        return count < len(best.verdict.failures)
    return count == 0 or (best.verdict.misfits > 1 and count < best.verdict.misfits)


def _may_give_way(best: Tried, rival: Extension) -> bool:
    """Whether the best spec so far may fail only for asking the wrong thing of shared methods."""
    own = best.extension
    if not best.verdict.failures or len(rival.called) < _NEAR * len(own.called):
        return False
    if _is_certain(own):
        return _is_certain(rival) and rival.called >= own.called
    if rival.is_claimed and (best.verdict.misfits > 1 or _is_a_guess(best)):
        return True
    if own.is_claimed and not rival.is_claimed and noun(rival.parent) != noun(own.parent):
        return False
    if _methods_beyond(own, rival) > 1:
        return False
    return any(each.members & own.called <= rival.called for each in best.verdict.failures)
