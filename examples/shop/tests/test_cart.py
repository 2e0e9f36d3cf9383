# Written by gent. Change its source and run gent again; edits here will be lost.
# ruff: noqa: PGH004
# ruff: noqa
# fmt: off
"""Tests of shop.cart.Cart against the spec Cart (cart.congu).

8 goals not run: `==` is not used
"""

import pathlib
import runpy

import pytest

from shop.cart import Cart

load = runpy.run_path(str(pathlib.Path(__file__).parent / "_gent/__init__.py"))["load"]
gent, model = load("cart_model", version="0.2.0")


class Product(gent.Mock):
    label = "P"


P = gent.Elements("P", Product)
suite = model.make_suite(P)


def new_cart():
    return Cart()


def after_add_p0_1():
    c = Cart()
    c.add(P[0], 1)
    return c


def after_add_p1_1():
    c = Cart()
    c.add(P[1], 1)
    return c


def after_add_p0_1_add_p1_2():
    c = Cart()
    c.add(P[0], 1)
    c.add(P[1], 2)
    return c


def after_add_p0_1_pay():
    c = Cart()
    c.add(P[0], 1)
    c.pay()
    return c


def test_life_cycle():
    """One object, and each operation once."""
    c = Cart()
    c.add(P[0], 1)
    c.add(P[0], 2)
    assert c.quantity(P[0]) == 3
    assert len(c) == 3
    assert not c.is_paid
    c.remove(P[0])
    c.add(P[0], 1)
    c.pay()
    suite.assert_state(c)


def test_quantity_after_make():
    """quantity(make(), P) = 0"""
    c = Cart()
    assert c.quantity(P[0]) == 0


@pytest.mark.parametrize(("q", "expected"), [
    pytest.param(P[0], 1, id="p0"),
    pytest.param(P[1], 0, id="p1"),
])
def test_quantity_after_add(q, expected):
    """quantity(add(C, P, N), Q) = quantity(C, Q) + N when P = Q else quantity(C, Q)"""
    c = new_cart()
    c.add(P[0], 1)
    assert c.quantity(q) == expected


@pytest.mark.parametrize(("cart", "p", "expected"), [
    pytest.param(after_add_p0_1, P[0], 1, id="after_add_p0_1-p0"),
    pytest.param(after_add_p0_1_add_p1_2, P[2], 0, id="after_add_p0_1_add_p1_2-p2"),
])
def test_quantity_after_pay(cart, p, expected):
    """quantity(pay(C), P) = quantity(C, P)"""
    c = cart()
    c.pay()
    assert c.quantity(p) == expected


def test_size_after_make():
    """size(make()) = 0"""
    c = Cart()
    assert len(c) == 0


def test_size_after_add():
    """size(add(C, P, N)) = size(C) + N"""
    c = new_cart()
    c.add(P[0], 1)
    assert len(c) == 1


@pytest.mark.parametrize(("cart", "expected"), [
    pytest.param(after_add_p0_1, 1, id="after_add_p0_1"),
    pytest.param(after_add_p0_1_add_p1_2, 3, id="after_add_p0_1_add_p1_2"),
])
def test_size_after_pay(cart, expected):
    """size(pay(C)) = size(C)"""
    c = cart()
    c.pay()
    assert len(c) == expected


def test_is_paid_after_make():
    """not isPaid(make())"""
    c = Cart()
    assert not c.is_paid


def test_is_paid_after_add():
    """not isPaid(add(C, P, N))"""
    c = new_cart()
    c.add(P[0], 1)
    assert not c.is_paid


@pytest.mark.parametrize("cart", [
    pytest.param(after_add_p0_1, id="after_add_p0_1"),
    pytest.param(after_add_p0_1_add_p1_2, id="after_add_p0_1_add_p1_2"),
])
def test_is_paid_after_pay(cart):
    """isPaid(pay(C))"""
    c = cart()
    c.pay()
    assert c.is_paid


@pytest.mark.parametrize(("p", "cart", "expected"), [
    pytest.param(P[1], after_add_p0_1, after_add_p1_1, id="p1-after_add_p0_1"),
    pytest.param(P[0], after_add_p0_1, new_cart, id="p0-after_add_p0_1"),
    pytest.param(P[0], new_cart, new_cart, id="p0-new_cart"),
])
def test_remove_after_add(p, cart, expected):
    """remove(add(C, P, N), Q) = add(remove(C, Q), P, N) when P != Q else remove(C, Q) when quantity(C, Q) > 0 else C"""
    c = cart()
    c.add(p, 1)
    c.remove(P[0])
    suite.assert_same(c, expected)


@pytest.mark.parametrize(("cart", "expected"), [
    pytest.param(new_cart, 0, id="new_cart"),
    pytest.param(after_add_p0_1, 1, id="after_add_p0_1"),
    pytest.param(after_add_p0_1_pay, 1, id="after_add_p0_1_pay"),
])
def test_is_empty_and_size(cart, expected):
    """isEmpty(C) iff size(C) = 0"""
    c = cart()
    assert len(c) == expected


def test_add_domain():
    """add(C, P, N) if not isPaid(C) and N > 0"""
    c = new_cart()
    c.add(P[0], 1)
    suite.assert_state(c)


@pytest.mark.parametrize(("cart", "n", "error"), [
    pytest.param(after_add_p0_1_pay, 1, RuntimeError, id="after_add_p0_1_pay-1"),
    pytest.param(after_add_p0_1_pay, 0, (RuntimeError, ValueError), id="after_add_p0_1_pay-0"),
    pytest.param(new_cart, 0, ValueError, id="new_cart-0"),
])
def test_add_is_refused(cart, n, error):
    """add(C, P, N) if not isPaid(C) and N > 0"""
    c = cart()
    with pytest.raises(error):
        c.add(P[0], n)
    suite.assert_same(c, cart)


def test_remove_domain():
    """remove(C, P) if not isPaid(C) and quantity(C, P) > 0"""
    c = after_add_p0_1()
    c.remove(P[0])
    suite.assert_state(c)


@pytest.mark.parametrize(("cart", "p"), [
    pytest.param(after_add_p0_1_pay, P[0], id="after_add_p0_1_pay-p0"),
    pytest.param(after_add_p0_1_pay, P[1], id="after_add_p0_1_pay-p1"),
    pytest.param(new_cart, P[0], id="new_cart-p0"),
])
def test_remove_is_refused(cart, p):
    """remove(C, P) if not isPaid(C) and quantity(C, P) > 0"""
    c = suite.build(cart)
    suite.assert_refused("remove", c, p)
    suite.assert_same(c, cart)


def test_pay_domain():
    """pay(C) if not isPaid(C) and not isEmpty(C)"""
    c = after_add_p0_1()
    c.pay()
    suite.assert_state(c)


@pytest.mark.parametrize("cart", [
    pytest.param(after_add_p0_1_pay, id="after_add_p0_1_pay"),
    pytest.param(new_cart, id="new_cart"),
])
def test_pay_is_refused(cart):
    """pay(C) if not isPaid(C) and not isEmpty(C)"""
    c = suite.build(cart)
    suite.assert_refused("pay", c)
    suite.assert_same(c, cart)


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
