"""Whether a class that has no coroutine in its lines still needs an event loop to be running."""

import inspect
from collections.abc import Iterator
from types import FunctionType

from gent.binding.contracts.sources import mentioned

_USING = {"get_running_loop", "get_event_loop", "create_task", "ensure_future"}
_MAKING_DO = {"run_until_complete", "run_forever", "new_event_loop"}


def needs_running_loop(owner: type) -> bool:
    """A plain method hands work to the loop, and the class does not make do without one."""
    methods = list(_plain_methods(owner))
    users = [each for each in methods if _USING.intersection(each.__code__.co_names)]
    if not any(_from_asyncio(each) & _USING for each in users):
        return False
    if any("RuntimeError" in each.__code__.co_names and _catches(each) for each in users):
        return False
    return not any(
        _MAKING_DO.intersection(each.__code__.co_names) or "run" in _from_asyncio(each)
        for each in methods
    )


def _plain_methods(owner: type) -> Iterator[FunctionType]:
    for base in getattr(owner, "__mro__", ()):
        for each in vars(base).values():
            if inspect.isfunction(each) and not inspect.iscoroutinefunction(each):
                yield each


def _from_asyncio(method: FunctionType) -> set[str]:
    functions = filter(inspect.isroutine, mentioned(method))
    return {
        each.__name__ for each in functions if "asyncio" in str(getattr(each, "__module__", ""))
    }


def _catches(method: FunctionType) -> bool:
    return bool(method.__code__.co_exceptiontable)
