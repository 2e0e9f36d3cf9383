"""A call that loops, blocks or keeps allocating is stopped, and no other is."""

import gc
import itertools
import os
import queue
import re
import signal
import socket
import subprocess
import sys
import threading
import time

import pytest

from gent.engine.guards.limits import Overrun, limited

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="memory is capped on Linux")


def no_progress():
    return 0


def loop():
    while True:
        pass


def poll():
    while True:
        time.sleep(0.01)


def receive():
    one, other = socket.socketpair()
    with one, other:
        one.recv(1)


def swallow_for_ever():
    while True:
        try:
            queue.Queue().get()
        except BaseException:
            continue


def swallow_and_return():
    try:
        loop()
    except BaseException:
        return None


@pytest.mark.parametrize(
    "call",
    [
        loop,
        poll,
        receive,
        swallow_for_ever,
        lambda: time.sleep(1000),
        lambda: threading.Event().wait(),
        lambda: re.match("(a+)+$", "a" * 60 + "b"),
    ],
)
def test_a_call_that_does_not_return_is_stopped(call):
    tracer = sys.gettrace()
    with (
        pytest.raises(Overrun, match="did not return within") as raised,
        limited(no_progress, 0.05),
    ):
        call()
    assert raised.value.kind == "time"
    assert sys.gettrace() is tracer


def test_a_call_cannot_swallow_it_twice():
    with pytest.raises(Overrun), limited(no_progress, 0.05):
        swallow_and_return()
        swallow_and_return()


def test_it_fires_again_and_nests():
    with limited(no_progress, 0.1):
        with pytest.raises(Overrun, match=r"0\.1 s"):
            loop()
        with pytest.raises(Overrun, match=r"0\.03 s"), limited(no_progress, 0.03):
            loop()
        with pytest.raises(Overrun, match=r"0\.1 s"):
            loop()


def test_many_quick_calls_may_take_longer_than_the_limit():
    calls, end = 0, time.process_time() + 0.3
    with limited(lambda: calls, 0.1):
        while time.process_time() < end:
            calls += 1
    assert calls > 1
    assert signal.getitimer(signal.ITIMER_PROF) == (0, 0)


def test_a_loop_in_another_thread_is_stopped():
    stopped = []

    def work():
        try:
            with limited(no_progress, 0.05):
                loop()
        except Overrun as overrun:
            stopped.append(str(overrun))

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    thread.join(60)
    assert stopped == ["did not return within 0.05 s"]


def test_a_frozen_clock_changes_nothing(monkeypatch):
    for clock in ("time", "monotonic", "perf_counter", "process_time"):
        monkeypatch.setattr(time, clock, lambda: 0.0)
    with pytest.raises(Overrun), limited(no_progress, 0.05):
        threading.Event().wait()


def test_the_environment_sets_the_limit(monkeypatch):
    monkeypatch.setenv("GENT_CALL_SECONDS", "0.04")
    with pytest.raises(Overrun, match=r"within 0\.04 s"), limited(no_progress):
        loop()
    monkeypatch.setenv("GENT_CALL_SECONDS", "soon")
    with pytest.raises(ValueError, match="GENT_CALL_SECONDS is 'soon'"), limited(no_progress):
        pass


@linux_only
def test_a_call_that_keeps_allocating_is_stopped(monkeypatch):
    monkeypatch.setenv("GENT_CALL_GIGABYTES", "0.1")
    with pytest.raises(Overrun, match=r"past 0\.1 GB") as raised, limited(no_progress, 30):
        [].extend(str(each) for each in itertools.count())
    assert raised.value.kind == "memory"


@linux_only
def test_native_code_cannot_fill_the_memory(monkeypatch):
    monkeypatch.setenv("GENT_CALL_GIGABYTES", "0.05")
    with pytest.raises(MemoryError), limited(no_progress):
        bytearray(2**28 + 2**26 * os.cpu_count())


def test_an_overrun_does_not_cancel_sigterm():
    script = (
        "import signal\n"
        "from gent.engine.guards import limits, scratch\n"
        "def clean_up():\n"
        "    start = limits._processor_seconds()\n"
        "    while limits._processor_seconds() < start + 0.2: pass\n"
        "    print('clean', flush=True)\n"
        "with scratch.before_termination(clean_up), limits.limited(int, 0.05):\n"
        "    signal.raise_signal(signal.SIGTERM)\n"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (-signal.SIGTERM, "clean\n")


def test_gent_test_shows_where_a_native_loop_is(project):
    source = """
        import os, signal

        class Stack(list):
            def append(self, element):
                if "PYTEST_CURRENT_TEST" in os.environ:
                    signal.raise_signal(signal.SIGPROF)  # As the timer does in the end.
    """
    project.write("stuck.py", source)
    environment = {k: v for k, v in os.environ.items() if k != "PYTEST_CURRENT_TEST"}
    command = [sys.executable, "-m", "gent", "test", "stack", "--impl", "stuck.Stack"]
    done = subprocess.run(
        [*command, "--depth=quick"], capture_output=True, text=True, env=environment
    )
    assert "in append" in done.stderr


def test_a_native_loop_ends_the_process_with_a_traceback():
    script = (
        "import itertools\n"
        "from gent.engine.guards import limits\n"
        "limits._STUCK_FACTOR = 0.2\n"
        "def stuck(): return -1 in itertools.count()\n"
        "with limits.limited(int, 0.1): stuck()\n"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == -signal.SIGPROF
    assert "in stuck" in done.stderr


def test_a_slow_collection_is_not_charged_to_the_call():
    class SlowToFree:
        def __del__(self):
            end = time.process_time() + 0.3
            while time.process_time() < end:
                pass
            freed.append(True)

    freed = []
    gc.collect()
    cycle = [SlowToFree()]
    cycle.append(cycle)
    with limited(lambda: 0, 0.2):
        del cycle
        gc.collect(1)
    assert freed
