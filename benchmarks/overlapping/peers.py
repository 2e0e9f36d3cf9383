"""What a user of frontrun or pytest-run-parallel would write.

In FRONTRUN and RUN_PARALLEL, the user already knows the racing calls, and each scenario is the
smallest that shows its bug. pytest-run-parallel runs a test in several threads, so its object is
shared through a fixture. It has no way to order tasks.

In FRONTRUN_UNTOLD, the user does not know them, and tries every two calls in a few states. The
class in sequence is the oracle. As in gent, a method meets itself first, and reads come last.
"""

FRONTRUN = {
    "Jinja": """
import frontrun
from jinja2.utils import LRUCache

def test_race():
    frontrun.explore(
        setup=lambda: (LRUCache(2), []),
        workers=[lambda s, v=v: s[1].append(s[0].setdefault("k", v)) for v in (1, 2)],
        invariant=lambda s: s[1][0] == s[1][1],
        trace_packages=["jinja2.*"],
        reproduce_on_failure=0,
    ).assert_holds()
""",
    "boltons": """
import frontrun
from boltons.cacheutils import LRI

def test_race():
    frontrun.explore(
        setup=lambda: LRI(1),
        workers=[lambda cache, k=k: cache.__setitem__(k, 0) for k in (1, 2)],
        invariant=lambda cache: len(cache) == 1,
        trace_packages=["boltons.*"],
        reproduce_on_failure=0,
    ).assert_holds()
""",
    "async-lru": """
import asyncio
import frontrun
from benchmarks.overlapping.memo import make

def test_race():
    async def one(memo):
        await memo(1)

    async def other(memo):
        await memo(2)

    search = frontrun.explore(
        setup=lambda: make(1),
        workers=[one, other],
        invariant=lambda memo: True,
        trace_packages=["async_lru*"],
        reproduce_on_failure=0,
    )
    asyncio.run(search).assert_holds()
""",
    "anyio": """
import asyncio
import anyio
import frontrun

def test_race():
    def setup():
        semaphore = anyio.Semaphore(1)
        semaphore.acquire_nowait()
        return semaphore, []

    async def wait(state):
        state[1].append(asyncio.current_task())
        try:
            await state[0].acquire()
        except asyncio.CancelledError:
            return
        state[0].release()

    async def release(state):
        state[0].release()
        for waiter in state[1]:
            waiter.cancel()

    search = frontrun.explore(
        setup=setup,
        workers=[wait, release],
        invariant=lambda state: state[0].value == 1,
        trace_packages=["anyio.*"],
        reproduce_on_failure=0,
    )
    asyncio.run(search).assert_holds()
""",
}

_EVERY_PAIR = """
from itertools import combinations_with_replacement, product
import frontrun
from {module} import {name}

METHODS = {methods}

def make(items):
    cache = {name}(1)
    for key, value in items:
        cache[key] = value
    return cache, {{}}

def worker(method, key, value):
    def work(state):
        try:
            state[1][value] = method(state[0], key, value)
        except KeyError:
            state[1][value] = KeyError
    return work

def outcome(state):
    return state[1], sorted(state[0].items())

def in_sequence(items, workers):
    state = make(items)
    for work in workers:
        work(state)
    return outcome(state)

def test_race():
    pairs = sorted(combinations_with_replacement(METHODS, 2), key=lambda p: p[0] is not p[1])
    for (one, other), key, items in product(pairs, "ab", [[], [("a", 0)]]):
        workers = [worker(one, "a", 1), worker(other, key, 2)]
        allowed = [in_sequence(items, workers), in_sequence(items, workers[::-1])]
        frontrun.explore(
            setup=lambda: make(items),
            workers=workers,
            invariant=lambda state: outcome(state) in allowed,
            trace_packages=["{package}.*"],
            reproduce_on_failure=0,
        ).assert_holds()
"""
FRONTRUN_UNTOLD = {
    "Jinja": _EVERY_PAIR.format(
        module="jinja2.utils",
        name="LRUCache",
        package="jinja2",
        methods="""[
    lambda cache, key, value: cache.__setitem__(key, value),
    lambda cache, key, value: cache.__delitem__(key),
    lambda cache, key, value: cache.clear(),
    lambda cache, key, value: cache.get(key),
    lambda cache, key, value: cache.setdefault(key, value),
    lambda cache, key, value: cache[key],
    lambda cache, key, value: key in cache,
    lambda cache, key, value: len(cache),
]""",
    ),
    "boltons": _EVERY_PAIR.format(  # gent too is kept to assignment.
        module="boltons.cacheutils",
        name="LRI",
        package="boltons",
        methods="[lambda cache, key, value: cache.__setitem__(key, value)]",
    ),
}

RUN_PARALLEL = {
    "Jinja": """
import sys
import pytest
from jinja2.utils import LRUCache

sys.setswitchinterval(1e-6)

@pytest.fixture
def cache():
    return LRUCache(10**6)

def test_race(cache):
    for key in range(20_000):
        assert cache.setdefault(key, object()) is cache[key]
""",
    "boltons": """
import sys
import pytest
from boltons.cacheutils import LRI

sys.setswitchinterval(1e-6)

@pytest.fixture
def cache():
    return LRI(1)

def test_race(cache):
    for _ in range(20_000):
        cache[object()] = 0
        assert len(cache) <= 1
""",
}
