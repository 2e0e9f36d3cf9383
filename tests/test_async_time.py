"""Classes with coroutines under a spec that uses `now`: asyncio goes by the fake clock."""

import asyncio
import subprocess
import sys
import textwrap
import time

import pytest

from gent.binding.loops import needs_running_loop
from gent.engine import Clock, FakedTime, restore_time, run_by_the_clock
from specs import changed

BRIEF = "not large and not tours and not short and not steered"
LEASE = """specification Lease
    state
      due: real = 0;
    operations
      take() if now >= due returns true do due := now + 3 otherwise returns false;
      held() returns now < due;
    end specification"""
PACER = """specification Pacer
    state
      next: real = 0;
    operations
      go() do next := max(now, next) + 3;
      ready() returns now >= next;
    end specification"""
SUBJECTS = {
    "the loop's time": (
        LEASE,
        """
        def __init__(self): self.due = 0
        async def held(self): return asyncio.get_running_loop().time() < self.due
        async def take(self):
            if await self.held(): return False
            self.due = asyncio.get_running_loop().time() + 3
            return True
        """,
    ),
    "a timer": (
        LEASE,
        """
        def __init__(self): self.is_held = False
        def held(self): return self.is_held
        async def take(self):
            if self.is_held: return False
            self.is_held = True
            asyncio.get_running_loop().call_later(3, setattr, self, "is_held", False)
            return True
        """,
    ),
    "a task in the background": (
        LEASE,
        """
        def __init__(self): self.task = None
        def held(self): return self.task is not None and not self.task.done()
        async def take(self):
            if self.held(): return False
            self.task = asyncio.create_task(asyncio.wait_for(asyncio.sleep(3), 50))
            return True
        """,
    ),
    "a slow network": (
        LEASE,
        """
        def __init__(self): self.due = 0
        def held(self): return time.monotonic() < self.due
        async def take(self):
            await asyncio.sleep(0.005)
            if self.held(): return False
            self.due = time.monotonic() + 3
            return True
        """,
    ),
    "a call that sleeps until it is due": (
        PACER,
        """
        def __init__(self): self.next = time.monotonic()
        def ready(self): return time.monotonic() >= self.next
        async def go(self):
            while not self.ready():
                await asyncio.sleep(self.next - time.monotonic())
            self.next = time.monotonic() + 3
        """,
    ),
}


def module(body):
    return f"import asyncio, time\nclass Subject:{textwrap.indent(textwrap.dedent(body), '    ')}"


@pytest.mark.parametrize("name", SUBJECTS)
def test_a_right_class_passes_and_a_late_one_fails_when_pasted(project, name):
    spec, body = SUBJECTS[name]
    project.write("subject.py", module(body))
    path = str(project.compile(spec, "subject.Subject", tasks=2).path)
    project.run(path, "-x", "-k", BRIEF).assert_passed()

    project.write("subject.py", module(changed(body, "3", "3.25")))
    failure = project.run(path, "-x", "-k", BRIEF).first_failure
    assert "await clock.wait(" in failure
    text = failure.partition("To reproduce:\n")[2].partition("\n\n")[0]
    script = project.write("script.py", text)
    ran = subprocess.run([sys.executable, script], capture_output=True, text=True, check=False)
    assert ran.stderr.endswith("AssertionError\n")


def test_a_timer_goes_off_only_by_its_own_clock():
    async def main():
        rung, loop = [], asyncio.get_running_loop()
        one = Clock()
        start = one()
        loop.call_later(5, lambda: rung.append(one() - start))
        await Clock().wait(60)
        assert not rung
        await one.wait(60)
        return rung

    assert run_by_the_clock(main()) == [5]


def test_a_periodic_task_keeps_its_rhythm_through_long_waits(project):
    spec = """specification Beat
        state unused: int = 0;
        operations
          beats() returns int(now / 3);
        end specification"""
    body = """
        def __init__(self):
            self.count, self.task = 0, asyncio.create_task(self._beat())
        def beats(self): return self.count
        async def _beat(self):
            while True:
                await asyncio.sleep(3)
                self.count += 1
    """
    project.write("subject.py", module(body))
    path = str(project.compile(spec, "subject.Subject").path)
    project.run(path, "-x", "-k", BRIEF).assert_passed()
    project.write("subject.py", module(changed(body, "+= 1", "+= self.count != 250")))
    failure = project.run(path, "-x", "-k", "walks").first_failure
    assert "gave 250" in failure
    assert "not seen to fail" not in failure


@pytest.mark.parametrize("sleep", ["await asyncio.sleep(2)", "time.sleep(2)"])
def test_a_checker_does_not_blame_the_class_for_time_that_a_call_took(project, sleep):
    body = f"""
        def __init__(self): self.due = 0
        def held(self): return time.monotonic() < self.due
        async def take(self):
            if self.held(): return False
            self.due = time.monotonic() + 3
            {sleep}
            return True
    """
    project.write("subject.py", module(body))
    project.test(LEASE, "subject.Subject").assert_passed()


def test_two_clocks_do_not_wear_the_time_of_day():
    try:
        one, other = FakedTime(), FakedTime()
        midnight = time.time_ns()
        for _ in range(50):
            other.sleep(9_999_999.1)
            one.take_over()
        assert time.time_ns() == midnight
    finally:
        restore_time()


def test_a_task_that_ignores_its_cancellation_does_not_hold_the_test_up():
    async def stubborn():
        try:
            await asyncio.Event().wait()
        except asyncio.CancelledError:
            await asyncio.Event().wait()

    async def main():
        task = asyncio.create_task(stubborn())
        await asyncio.sleep(0)
        return task

    assert not run_by_the_clock(main()).done()


def test_overlapping_tasks_find_a_race_across_a_short_sleep(project):
    spec, body = SUBJECTS["a timer"]
    racy = changed(body, "self.is_held = True", "await asyncio.sleep(0.001); self.is_held = True")
    project.write("subject.py", module(racy))
    outcome = project.test(spec, "subject.Subject", tasks=2)
    assert list(outcome.failed) == ["test_overlapping_calls"]
    assert "not seen to fail" not in outcome.first_failure


def test_polling_in_short_sleeps_reaches_its_deadline():
    async def main():
        clock = Clock()
        start = clock()
        while clock() < start + 1:
            await asyncio.sleep(1 / 128)
        return clock() - start

    assert run_by_the_clock(main()) == 1


def test_a_reference_that_goes_by_the_loop_s_time_has_time_pass(project):
    project.write("old.py", module(SUBJECTS["a timer"][1]))
    body = SUBJECTS["a task in the background"][1]
    project.write("new.py", module(body))
    path = str(project.compile(None, "new.Subject", like="old.Subject", bind="hidden is_held").path)
    project.run(path, "-k", "walks").assert_passed()
    project.write("new.py", module(changed(body, "3", "30")))
    assert "await clock.wait(" in project.run(path, "-k", "walks").first_failure


def test_plain_methods_get_a_running_loop_unless_they_bring_their_own(project):
    body = SUBJECTS["a timer"][1].replace("async def", "def")
    project.write("subject.py", module(body))
    path = str(project.compile(LEASE, "subject.Subject").path)
    project.run(path, "-x", "-k", BRIEF).assert_passed()

    class Blocking:
        def get(self):
            return asyncio.get_event_loop().run_until_complete(asyncio.sleep(0))

    class Planner:
        def plan(self):
            return self.create_task()

    assert not any(map(needs_running_loop, (Blocking, Planner)))
