"""Compiling ends, and does no harm, whatever the code that it runs does."""

import sys

import pytest

from gent import GentError, api

STACK = """
    import pathlib

    class Stack:
        def push(self, e):
            {push}
            return 0

        def pop(self): pass
        def peek(self): return 0
        def __len__(self): return 0
"""


@pytest.fixture(autouse=True)
def short_limits(monkeypatch):
    monkeypatch.setenv("GENT_CALL_SECONDS", "0.25")
    monkeypatch.setenv("GENT_CALL_GIGABYTES", "0.1")


@pytest.mark.parametrize(
    "run",
    [lambda: api.render(api.Job("stack", "endless.Stack")), lambda: api.init("endless.Stack")],
)
def test_an_import_that_does_not_end_is_an_error(project, run):
    project.write("endless.py", "\nwhile True: pass")
    with pytest.raises(GentError, match=r"endless\.py:2 did not return within 0\.5 s"):
        run()


@pytest.mark.skipif(sys.platform != "linux", reason="memory is measured on Linux")
def test_values_that_fill_the_memory_are_an_error(project):
    line = "Element in [bytes(each) + b'x' for each in range(10**9)]"
    with pytest.raises(GentError, match=r"kept allocating|MemoryError"):
        project.compile("stack", "list", bind=line)


@pytest.mark.parametrize(
    "push", ["while e: pass", "pathlib.Path(__file__).unlink()", "open(str(e), 'w').close()"]
)
def test_a_trial_call_neither_hangs_nor_harms(project, push):
    module = project.write("trial.py", STACK.format(push=push))
    assert api.render(api.Job("stack", "trial.Stack", depth="quick")).tests
    assert list(project.path.iterdir()) == [module]
