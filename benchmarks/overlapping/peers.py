"""What a user of frontrun or pytest-run-parallel would write, already knowing the racing calls.

Each scenario is the smallest that shows its bug. pytest-run-parallel runs a test in several
threads, so its object is shared through a fixture. It has no way to order tasks.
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
