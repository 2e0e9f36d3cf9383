# Written by gent. Change its source and run gent again; edits here will be lost.
# ruff: noqa: PGH004
# ruff: noqa
# fmt: off
"""Tests of shop.orders.OrderQueue against the spec Queue (queue.congu).

8 goals not run: `==` is not used
"""

import pathlib
import runpy

import pytest

from shop.orders import OrderQueue

load = runpy.run_path(str(pathlib.Path(__file__).parent / "_gent/__init__.py"))["load"]
gent, model = load("orders_model", version="0.2.0")


class Element(gent.Mock):
    label = "E"


E = gent.Elements("E", Element, given=[None])
suite = model.make_suite(E)


def empty_queue():
    return OrderQueue()


def holding_e0():
    q = OrderQueue()
    q.enqueue(E[0])
    return q


def holding_e0_e1():
    q = OrderQueue()
    q.enqueue(E[0])
    q.enqueue(E[1])
    return q


def holding_e1_e2():
    q = OrderQueue()
    q.enqueue(E[1])
    q.enqueue(E[2])
    return q


def test_life_cycle():
    """One object, and each operation once."""
    q = OrderQueue()
    q.enqueue(E[1])
    q.enqueue(E[2])
    assert q.front() == E[1]
    assert len(q) == 2
    assert q
    assert q.dequeue() == E[1]
    suite.assert_state(q)


@pytest.mark.parametrize(("queue", "e"), [
    pytest.param(empty_queue, E[0], id="empty_queue-e0"),
    pytest.param(holding_e0, E[0], id="holding_e0-e0"),
    pytest.param(holding_e0_e1, E[2], id="holding_e0_e1-e2"),
])
def test_front_after_enqueue(queue, e):
    """front(enqueue(Q, E)) = E when isEmpty(Q) else front(Q)"""
    q = queue()
    q.enqueue(e)
    assert q.front() == E[0]


@pytest.mark.parametrize(("queue", "e", "expected"), [
    pytest.param(empty_queue, E[0], empty_queue, id="empty_queue-e0"),
    pytest.param(holding_e0, E[0], holding_e0, id="holding_e0-e0"),
    pytest.param(holding_e0_e1, E[2], holding_e1_e2, id="holding_e0_e1-e2"),
])
def test_dequeue_after_enqueue(queue, e, expected):
    """dequeue(enqueue(Q, E)) = Q when isEmpty(Q) else enqueue(dequeue(Q), E)"""
    q = queue()
    q.enqueue(e)
    assert q.dequeue() == E[0]
    suite.assert_same(q, expected)


@pytest.mark.parametrize(("queue", "e", "expected"), [
    pytest.param(empty_queue, E[0], 1, id="empty_queue-e0"),
    pytest.param(holding_e0_e1, E[2], 3, id="holding_e0_e1-e2"),
])
def test_size_after_enqueue(queue, e, expected):
    """size(enqueue(Q, E)) = size(Q) + 1"""
    q = queue()
    q.enqueue(e)
    assert len(q) == expected


@pytest.mark.parametrize(("queue", "expected"), [
    pytest.param(empty_queue, True, id="empty_queue"),
    pytest.param(holding_e0, False, id="holding_e0"),
    pytest.param(holding_e0_e1, False, id="holding_e0_e1"),
])
def test_is_empty_and_size(queue, expected):
    """isEmpty(Q) iff size(Q) = 0"""
    q = queue()
    assert bool(not q) == expected


def test_size_after_make():
    """size(make()) = 0"""
    q = OrderQueue()
    assert len(q) == 0


def test_front_domain():
    """front(Q) if not isEmpty(Q)"""
    q = holding_e0()
    assert q.front() == E[0]


def test_front_is_refused():
    """front(Q) if not isEmpty(Q)"""
    q = suite.build(empty_queue)
    suite.assert_refused("front", q)
    suite.assert_same(q, empty_queue)


def test_dequeue_domain():
    """dequeue(Q) if not isEmpty(Q)"""
    q = holding_e0()
    assert q.dequeue() == E[0]
    suite.assert_state(q)


def test_dequeue_is_refused():
    """dequeue(Q) if not isEmpty(Q)"""
    q = suite.build(empty_queue)
    suite.assert_refused("dequeue", q)
    suite.assert_same(q, empty_queue)


def test_transitions():
    """Each state of the chart, and each call that is accepted there."""
    suite.follow_paths("transition")


def test_sneak_paths():
    """Each call that is refused in each state, in each spelling. It changes nothing."""
    suite.follow_paths("sneak")


def test_pairs_of_modifiers():
    """Each modifier after each that it can follow."""
    suite.try_pairs_of_modifiers()


def test_every_operation():
    """Each operation is accepted at least once, and gets each value that is listed for it."""
    suite.try_every_operation(seed=0)


def test_short_histories():
    """Every short history on a few values, breadth first."""
    suite.try_short_histories()


def test_random_walks():
    """Many short walks, each with its own operations and values."""
    suite.take_random_walks(seed=0)


def test_steered_search():
    """Histories that lead towards what the class has seldom been seen to do."""
    suite.search_steered(seed=0)


def test_long_tours():
    """Thousands of calls on one object, among a few states."""
    suite.take_long_tours(seed=0)


def test_large_objects():
    """Long runs of one call, and growth past the sizes that the class's code names."""
    suite.grow_large_objects(seed=0)


suite.watch(globals())
