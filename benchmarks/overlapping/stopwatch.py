"""A pytest plugin that times a test from its start: to its first failure, and to its end.

Both are processor seconds. frontrun stops at its first failure, so its two times are the same.
gent goes on to shrink the failure and to confirm a test that replays it.
"""

import importlib
import json
import os
import time
from pathlib import Path

import pytest

VARIABLE = "STOPWATCH_FILE"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    started, found = time.process_time(), []
    if suite := getattr(item.module, "suite", None):
        engine = type(suite).__module__.rpartition(".")[0]
        checking = importlib.import_module(f"{engine}.overlap.checking")
        shrunk = checking.shrunk

        def timed(*arguments):
            found.append(time.process_time())
            return shrunk(*arguments)

        checking.shrunk = timed
    try:
        return (yield)
    finally:
        ended = time.process_time()
        seconds = [min([*found, ended]) - started, ended - started]
        Path(os.environ[VARIABLE]).write_text(json.dumps(seconds), encoding="utf-8")
