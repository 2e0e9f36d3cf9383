# Written by gent. Change its source and run gent again; edits here will be lost.
# ruff: noqa: PGH004
# ruff: noqa
# fmt: off
"""Tests of shop.prices. Its contracts are the checks: icontract raises."""

import pathlib
import runpy

import pytest

from shop.prices import discounted

load = runpy.run_path(str(pathlib.Path(__file__).parent / "_gent/__init__.py"))["load"]
gent, model = load("shop_prices_contracts_model", version="0.2.0")

suite = model.make_suite()


@pytest.mark.parametrize(("cents", "percent"), [
    pytest.param(0, 0, id="0,0"),
    pytest.param(4, 3, id="4,3"),
    pytest.param(0, 100, id="0,100"),
    pytest.param(3, 100, id="3,100"),
    pytest.param(0, 1, id="0,1"),
    pytest.param(1, 0, id="1,0"),
])
def test_discounted(cents, percent):
    """require cents >= 0
    require 0 <= percent <= 100
    ensure 0 <= result <= cents
    """
    discounted(cents, percent)


def test_discounted_on_drawn_inputs():
    """require cents >= 0
    require 0 <= percent <= 100
    ensure 0 <= result <= cents
    """
    suite.search_calls("discounted", seed=0)


suite.watch(globals())
