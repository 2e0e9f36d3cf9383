"""Leaving out those of a project's pytest settings that are meant for its whole test run."""

import argparse
import os
import re
import signal

import pytest

# They start workers, measure coverage or write files.
_DROPPED = """-n --numprocesses --maxprocesses --dist --cov-append --cov-branch --cov-config
    --cov-context --cov-fail-under --cov-precision --cov-report --cov-reset --no-cov
    --no-cov-on-fail --junitxml --junit-xml --log-file --basetemp --html --report-log --alluredir
    --json-report --json-report-file"""
_STOPS_EARLY = re.compile("-[lqsv]*x|--exitfirst|--maxfail")


def is_typed(config: pytest.Config, *options: str) -> bool:
    """Whether the user gave one of these after gent's `--`."""
    return any(each.startswith(options) for each in config.invocation_params.args)


def drop_options(config: pytest.Config, arguments: list[str]) -> None:
    """Takes them out of `addopts`, whether or not their plugins are there. Typed ones stay."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--cov", *_DROPPED.split(), nargs="?")
    count = len(arguments) - len(config.invocation_params.args)
    arguments[:count] = parser.parse_known_args(arguments[:count])[1]
    if not is_typed(config, "--cov"):
        config.known_args_namespace.cov_source = []  # pytest-cov has read it already.


def override_settings(config: pytest.Config) -> None:
    option = config.option
    if not any(map(_STOPS_EARLY.match, config.invocation_params.args)):
        option.maxfail = 0  # One broken function would hide the others.
    if hasattr(option, "log_file"):
        option.log_file = option.log_file or os.devnull
    # pytest-timeout's other method ends the process, and the results with it.
    if hasattr(option, "timeout_method") and hasattr(signal, "SIGALRM"):
        option.timeout_method = "signal"
