# Written by gent. Change its source and run gent again; edits here will be lost.
# ruff: noqa: B017, BLE001, PYI032, S102
"""Tests of shop.cart.Cart against the spec Cart (cart.congu).

Goals not run because `==` is not used: 2.
"""

import ast
import inspect
import re
import textwrap
import traceback
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache, partial, wraps
from itertools import islice, product
from types import CoroutineType, FrameType, SimpleNamespace
from typing import Any, NamedTuple

import pytest

from shop.cart import Cart

# Elements. Each is known by its number.


class Mock:
    """An element that is sometimes falsy, and whose hash sometimes collides."""

    label = "E"

    def __init__(self, rank: int) -> None:
        self.rank = rank

    def __eq__(self, other: Any) -> Any:
        return (
            self.rank == other.rank
            if other.__class__ is self.__class__
            else NotImplemented
        )

    def __hash__(self) -> int:
        rank = self.rank
        if (
            rank % (4 if rank < 32 else 16) < 2
        ):  # In pairs, and all in the last slot of a table.
            return rank // 4 * 64 + 63
        return rank // 2 if rank % 2 == 0 else (rank * 2654435761 >> 7) % 2**32 - 2**31

    def __bool__(self) -> bool:
        return self.rank % 3 != 1

    def __repr__(self) -> str:
        return f"{self.label}[{self.rank}]"


class Elements:
    """The values of one sort, by number. A mock is new each time: equal, but not identical."""

    def __init__(self, label: str, mock: Any = None, given: Iterable[Any] = ()) -> None:
        self.label, self.mock = label, mock
        self.given = dict(enumerate(given, start=2 if mock else 0))

    def __getitem__(self, rank: int) -> Any:
        return self.given[rank] if rank in self.given else self.mock(rank)

    def rank(self, value: Any) -> int | None:
        if type(value) is self.mock:
            return int(value.rank)
        return next((rank for rank, each in self.given.items() if each == value), None)


class Product(Mock):
    label = "P"


P = Elements("P", Product)

# States that tests start from.


def new_cart():
    return build(make())


def after_add_p0_1():
    return build(make(), add(P[0], 1))


def after_add_p0_3():
    return build(make(), add(P[0], 3))


def after_add_p1_1():
    return build(make(), add(P[1], 1))


def after_add_p1_4():
    return build(make(), add(P[1], 4))


def after_add_p0_1_pay():
    return build(make(), add(P[0], 1), pay())


def after_add_p1_2_remove_p1():
    return build(make(), add(P[1], 2), remove(P[1]))


def after_3_calls_358a():
    return build(make(), add(P[6], 5), add(P[5], 4), add(P[6], 4))


def after_3_calls_4e4c():
    return build(make(), add(P[0], 2), add(P[0], 5), add(P[1], 4))


def after_3_calls_5758():
    return build(make(), add(P[0], 3), add(P[7], 2), add(P[7], 1))


def after_3_calls_5cf4():
    return build(make(), add(P[7], 2), add(P[7], 1), add(P[1], 1))


def after_add_p1_2_add_p7_4_pay():
    return build(make(), add(P[1], 2), add(P[7], 4), pay())


def after_4_calls_2347():
    return build(make(), add(P[0], 3), add(P[7], 2), add(P[7], 1), add(P[1], 1))


def after_4_calls_a523():
    return build(make(), add(P[2], 1), add(P[6], 5), add(P[5], 4), add(P[6], 4))


def after_4_calls_a8ad():
    return build(make(), add(P[0], 3), add(P[7], 2), add(P[7], 1), add(P[2], 5))


def after_4_calls_b477():
    return build(make(), add(P[0], 2), add(P[0], 5), add(P[1], 4), pay())


# The tests, shortest first.


def test_life_cycle():
    """From creation to clean-up, with every operation called once."""
    play(make(), add(P[3], 2), make())
    play(make(), add(P[1], 2), pay())


@pytest.mark.parametrize("p", [
    pytest.param(P[0], id="p0"),
])  # fmt: skip
def test_quantity_after_make(p):
    """quantity(make(), P) = 0  (cart.congu:22)"""
    new = Cart()
    assert new.quantity(p) == 0


@pytest.mark.parametrize(("p", "q", "cart", "n", "defined"), [
    pytest.param(P[0], P[0], new_cart, 1, True, id="TT-p0-p0-new_cart-1"),
    pytest.param(P[0], P[1], new_cart, 1, False, id="FT-p0-p1-new_cart-1"),
    pytest.param(P[1], P[0], after_add_p1_2_remove_p1, 3, False, id="FT-p1-p0-after_add_p1_2_remove_p1-3"),
    pytest.param(P[2], P[2], after_add_p1_2_remove_p1, 1, True, id="TT-p2-p2-after_add_p1_2_remove_p1-1"),
    pytest.param(P[2], P[0], after_3_calls_5758, 5, False, id="FT-p2-p0-after_3_calls_5758-5"),
    pytest.param(P[0], P[0], after_4_calls_a523, 13, True, id="TT-p0-p0-after_4_calls_a523-13"),
])  # fmt: skip
def test_quantity_after_add(p, q, cart, n, defined):
    """quantity(add(C, P, N), Q) = quantity(C, Q) + N when P = Q else quantity(C, Q)  (cart.congu:23)"""
    c = cart()
    if defined:
        c_again = cart()
        c_again.add(p, n)
        assert c_again.quantity(q) == c.quantity(q) + n
    else:
        c_again = cart()
        c_again.add(p, n)
        assert c_again.quantity(q) == c.quantity(q)


@pytest.mark.parametrize(("cart", "p"), [
    pytest.param(after_add_p0_1, P[0], id="after_add_p0_1-p0"),
    pytest.param(after_3_calls_5758, P[0], id="after_3_calls_5758-p0"),
])  # fmt: skip
def test_quantity_after_pay(cart, p):
    """quantity(pay(C), P) = quantity(C, P)  (cart.congu:24)"""
    c = cart()
    c_again = cart()
    c_again.pay()
    assert c_again.quantity(p) == c.quantity(p)


def test_size_after_make():
    """size(make()) = 0  (cart.congu:25)"""
    new = Cart()
    assert len(new) == 0


@pytest.mark.parametrize(("cart", "p", "n"), [
    pytest.param(new_cart, P[0], 1, id="new_cart-p0-1"),
    pytest.param(after_add_p1_2_remove_p1, P[1], 1, id="after_add_p1_2_remove_p1-p1-1"),
    pytest.param(after_3_calls_5758, P[3], 6, id="after_3_calls_5758-p3-6"),
])  # fmt: skip
def test_size_after_add(cart, p, n):
    """size(add(C, P, N)) = size(C) + N  (cart.congu:26)"""
    c = cart()
    c_again = cart()
    c_again.add(p, n)
    assert len(c_again) == len(c) + n


@pytest.mark.parametrize("cart", [
    pytest.param(after_add_p0_1, id="after_add_p0_1"),
    pytest.param(after_3_calls_5758, id="after_3_calls_5758"),
])  # fmt: skip
def test_size_after_pay(cart):
    """size(pay(C)) = size(C)  (cart.congu:27)"""
    c = cart()
    c_again = cart()
    c_again.pay()
    assert len(c_again) == len(c)


def test_is_paid_after_make():
    """not isPaid(make())  (cart.congu:28)"""
    new = Cart()
    assert not new.is_paid


@pytest.mark.parametrize(("cart", "p", "n"), [
    pytest.param(new_cart, P[0], 1, id="new_cart-p0-1"),
    pytest.param(after_add_p1_2_remove_p1, P[1], 2, id="after_add_p1_2_remove_p1-p1-2"),
    pytest.param(after_3_calls_5758, P[7], 5, id="after_3_calls_5758-p7-5"),
])  # fmt: skip
def test_is_paid_after_add(cart, p, n):
    """not isPaid(add(C, P, N))  (cart.congu:29)"""
    c = cart()
    c.add(p, n)
    assert not c.is_paid


@pytest.mark.parametrize("cart", [
    pytest.param(after_add_p0_1, id="after_add_p0_1"),
    pytest.param(after_3_calls_4e4c, id="after_3_calls_4e4c"),
])  # fmt: skip
def test_is_paid_after_pay(cart):
    """isPaid(pay(C))  (cart.congu:30)"""
    c = cart()
    c.pay()
    assert c.is_paid


@pytest.mark.parametrize(("p", "q", "cart", "n", "expected", "equal", "quantity_matches", "also_expected"), [
    pytest.param(P[1], P[0], after_add_p0_1, 1, after_add_p1_1, False, None, None, id="TT-p1-p0-after_add_p0_1-1"),
    pytest.param(P[0], P[0], after_add_p0_1, 1, None, False, True, new_cart, id="FTT-p0-p0-after_add_p0_1-1"),
    pytest.param(P[0], P[0], new_cart, 1, None, True, False, None, id="FFT-p0-p0-new_cart-1"),
    pytest.param(P[0], P[0], after_add_p1_2_remove_p1, 1, None, True, False, None, id="FFT-p0-p0-after_add_p1_2_remove_p1-1"),
    pytest.param(P[1], P[0], after_3_calls_5758, 1, after_3_calls_5cf4, False, None, None, id="TT-p1-p0-after_3_calls_5758-1"),
    pytest.param(P[0], P[0], after_3_calls_4e4c, 4, None, False, True, after_add_p1_4, id="FTT-p0-p0-after_3_calls_4e4c-4"),
])  # fmt: skip
def test_remove_after_add(
    p, q, cart, n, expected, equal, quantity_matches, also_expected
):
    """remove(add(C, P, N), Q) = add(remove(C, Q), P, N) when P != Q else remove(C, Q) when quantity(C, Q) > 0 else C  (cart.congu:31)"""
    c = cart()
    if expected is not None:
        c_again = cart()
        other_c = cart()
        c_again.add(p, n)
        c_again.remove(q)
        other_c.remove(q)
        other_c.add(p, n)
        assert_same(c_again, other_c, expected())
    else:
        assert (c.quantity(q) > 0) == quantity_matches
    if also_expected is not None:
        c_again = cart()
        other_c = cart()
        c_again.add(p, n)
        c_again.remove(q)
        other_c.remove(q)
        assert_same(c_again, other_c, also_expected())
    if equal:
        c_again = cart()
        c_again.add(p, n)
        c_again.remove(q)
        assert_same(c_again, cart())


@pytest.mark.parametrize(("cart", "size_matches"), [
    pytest.param(new_cart, True, id="TT-new_cart"),
    pytest.param(after_add_p0_1, False, id="FF-after_add_p0_1"),
    pytest.param(after_add_p1_2_remove_p1, True, id="TT-after_add_p1_2_remove_p1"),
    pytest.param(after_add_p1_2_add_p7_4_pay, False, id="FF-after_add_p1_2_add_p7_4_pay"),
])  # fmt: skip
def test_is_empty_and_size(cart, size_matches):
    """isEmpty(C) iff size(C) = 0  (cart.congu:34)"""
    c = cart()
    assert (len(c) == 0) == size_matches


@pytest.mark.parametrize(("cart", "p", "n", "expected", "error"), [
    pytest.param(new_cart, P[0], 1, after_add_p0_1, None, id="FT-new_cart-p0-1"),
    pytest.param(after_add_p0_1_pay, P[0], 1, None, RuntimeError, id="TT-after_add_p0_1_pay-p0-1"),
    pytest.param(after_add_p0_1_pay, P[0], 0, None, (RuntimeError, ValueError), id="TF-after_add_p0_1_pay-p0-0"),
    pytest.param(new_cart, P[0], 0, None, ValueError, id="FF-new_cart-p0-0"),
    pytest.param(after_add_p1_2_remove_p1, P[1], 1, after_add_p1_1, None, id="FT-after_add_p1_2_remove_p1-p1-1"),
    pytest.param(after_add_p1_2_remove_p1, P[1], 0, None, ValueError, id="FF-after_add_p1_2_remove_p1-p1-0"),
    pytest.param(after_add_p1_2_add_p7_4_pay, P[0], 3, None, RuntimeError, id="TT-after_add_p1_2_add_p7_4_pay-p0-3"),
    pytest.param(after_3_calls_5758, P[2], 5, after_4_calls_a8ad, None, id="FT-after_3_calls_5758-p2-5"),
    pytest.param(after_3_calls_5758, P[1], -3, None, ValueError, id="FF-after_3_calls_5758-p1-minus3"),
    pytest.param(after_add_p1_2_add_p7_4_pay, P[7], -3, None, (RuntimeError, ValueError), id="TF-after_add_p1_2_add_p7_4_pay-p7-minus3"),
    pytest.param(after_3_calls_5758, P[1], 1, after_4_calls_2347, None, id="above1-after_3_calls_5758-p1-1"),
    pytest.param(after_4_calls_a523, P[2], 0, None, ValueError, id="on1-after_4_calls_a523-p2-0"),
])  # fmt: skip
def test_add_domain(cart, p, n, expected, error):
    """add(C, P, N) if not isPaid(C) and N > 0  (cart.congu:17)"""
    if expected is not None:
        c = cart()
        c.add(p, n)
        assert_same(c, expected())
    else:
        c = cart()
        with pytest.raises(error):
            c.add(p, n)
        assert_same(c, cart())


@pytest.mark.parametrize(("cart", "p", "expected"), [
    pytest.param(after_add_p0_1, P[0], new_cart, id="FT-after_add_p0_1-p0"),
    pytest.param(after_add_p0_1_pay, P[0], None, id="TT-after_add_p0_1_pay-p0"),
    pytest.param(after_add_p0_1_pay, P[1], None, id="TF-after_add_p0_1_pay-p1"),
    pytest.param(new_cart, P[0], None, id="FF-new_cart-p0"),
    pytest.param(after_add_p1_2_remove_p1, P[2], None, id="FF-after_add_p1_2_remove_p1-p2"),
    pytest.param(after_add_p1_2_add_p7_4_pay, P[2], None, id="TF-after_add_p1_2_add_p7_4_pay-p2"),
    pytest.param(after_add_p1_2_add_p7_4_pay, P[7], None, id="TT-after_add_p1_2_add_p7_4_pay-p7"),
    pytest.param(after_3_calls_5758, P[2], None, id="FF-after_3_calls_5758-p2"),
    pytest.param(after_3_calls_5758, P[7], after_add_p0_3, id="FT-after_3_calls_5758-p7"),
    pytest.param(after_4_calls_a523, P[2], after_3_calls_358a, id="above1-after_4_calls_a523-p2"),
])  # fmt: skip
def test_remove_domain(cart, p, expected):
    """remove(C, P) if not isPaid(C) and quantity(C, P) > 0  (cart.congu:18)"""
    if expected is not None:
        c = cart()
        c.remove(p)
        assert_same(c, expected())
    else:
        c = cart()
        with pytest.raises(Exception):
            c.remove(p)
        assert_same(c, cart())


@pytest.mark.parametrize(("cart", "expected"), [
    pytest.param(after_add_p0_1, after_add_p0_1_pay, id="FF-after_add_p0_1"),
    pytest.param(after_add_p0_1_pay, None, id="TF-after_add_p0_1_pay"),
    pytest.param(new_cart, None, id="FT-new_cart"),
    pytest.param(after_add_p1_2_remove_p1, None, id="FT-after_add_p1_2_remove_p1"),
    pytest.param(after_add_p1_2_add_p7_4_pay, None, id="TF-after_add_p1_2_add_p7_4_pay"),
    pytest.param(after_3_calls_4e4c, after_4_calls_b477, id="FF-after_3_calls_4e4c"),
])  # fmt: skip
def test_pay_domain(cart, expected):
    """pay(C) if not isPaid(C) and not isEmpty(C)  (cart.congu:19)"""
    if expected is not None:
        c = cart()
        c.pay()
        assert_same(c, expected())
    else:
        c = cart()
        with pytest.raises(Exception):
            c.pay()
        assert_same(c, cart())


@pytest.mark.parametrize("cart", [
    pytest.param(new_cart, id="new_cart"),
])  # fmt: skip
def test_cart_equality_is_reflexive(cart):
    """X = X  (cart.congu:5)"""
    x = cart()
    assert_same(x, cart())


@pytest.mark.parametrize(("cart", "other_cart"), [
    pytest.param(new_cart, new_cart, id="TT-new_cart-new_cart"),
])  # fmt: skip
def test_cart_equality_is_symmetric(cart, other_cart):
    """Y = X if X = Y  (cart.congu:5)"""
    x = other_cart()
    assert_same(x, cart())
    y = cart()
    assert_same(y, other_cart())


@pytest.mark.parametrize(("cart", "other_cart", "third_cart", "equal", "also_equal", "also_equal_"), [
    pytest.param(new_cart, new_cart, new_cart, True, True, True, id="TTT-new_cart-new_cart-new_cart"),
    pytest.param(new_cart, new_cart, after_add_p0_1, False, False, True, id="TFF-new_cart-new_cart-after_add_p0_1"),
    pytest.param(new_cart, after_add_p0_1, new_cart, True, False, False, id="FTF-new_cart-after_add_p0_1-new_cart"),
    pytest.param(after_add_p0_1, new_cart, new_cart, False, True, False, id="FFT-after_add_p0_1-new_cart-new_cart"),
])  # fmt: skip
def test_cart_equality_is_transitive(
    cart, other_cart, third_cart, equal, also_equal, also_equal_
):
    """X = Z if X = Y and Y = Z  (cart.congu:5)"""
    if equal:
        x = cart()
        assert_same(x, third_cart())
    if also_equal:
        y = third_cart()
        assert_same(y, other_cart())
    if also_equal_:
        x = cart()
        assert_same(x, other_cart())


def test_transitions_from_empty():
    """Along the transition tree, then each way out of Empty: not isPaid(C) and isEmpty(C)"""
    play(make(), add(P[0], 1))


def test_sneak_paths_in_empty():
    """Each call that is refused, and then as if it had not been made, in Empty: not isPaid(C) and isEmpty(C)"""
    play(
        make(), add(P[0], 0), pay(), remove(P[0]), add(P[39], 2), remove(P[39]),
        add(P[147], 2),
    )  # fmt: skip


def test_transitions_from_loaded():
    """Along the transition tree, then each way out of Loaded: not isPaid(C) and not isEmpty(C)"""
    play(make(), add(P[0], 1), add(P[1], 1), remove(P[1]), pay())
    play(make(), add(P[0], 1), remove(P[0]))


def test_sneak_paths_in_loaded():
    """Each call that is refused, and then as if it had not been made, in Loaded: not isPaid(C) and not isEmpty(C)"""
    play(
        make(), add(P[0], 1), add(P[1], 0), remove(P[1]), remove(P[0]),
        add(P[39], 2), remove(P[39]),
    )  # fmt: skip


def test_sneak_paths_in_paid():
    """Each call that is refused, and then as if it had not been made, in Paid: isPaid(C) and not isEmpty(C)"""
    play(make(), add(P[0], 1), pay(), add(P[1], 1), pay(), remove(P[1]))


def test_pairs_of_modifiers():
    """Each modifier after each modifier, with the same arguments and with others."""
    play(make(), add(P[0], 5), pay())
    play(
        make(), add(P[2], 1), remove(P[2]), add(P[2], 0), add(P[2], 0),
        add(P[4], 1), pay(),
    )  # fmt: skip
    play(make(), add(P[0], 1), remove(P[0]), remove(P[0]), add(P[2], 1))
    play(make(), add(P[3], 2), remove(P[3]), add(P[3], 1), pay())


def test_mixed_calls():
    """Few elements, so that they meet again; refusals too."""
    play(
        make(), add(P[2], 1), pay(), add(P[3], 2), remove(P[2]), pay(), pay(),
        pay(), pay(), remove(P[2]), remove(P[2]), remove(P[0]), add(P[1], 4),
        add(P[2], 0), add(P[0], 2), add(P[2], 1), pay(), remove(P[2]), pay(),
        pay(), remove(P[2]), remove(P[3]), remove(P[0]), pay(), remove(P[2]),
    )  # fmt: skip
    play(
        make(), remove(P[0]), remove(P[5]), add(P[4], 10007), pay(), remove(P[1]),
        remove(P[5]), remove(P[5]), pay(), remove(P[4]), pay(), remove(P[4]),
        pay(), remove(P[0]), remove(P[4]), remove(P[4]), pay(), remove(P[2]),
        pay(), remove(P[0]), pay(), pay(), pay(), remove(P[3]), remove(P[4]),
    )  # fmt: skip
    play(
        make(), add(P[0], 1), pay(), pay(), pay(), add(P[2], 2), remove(P[1]),
        pay(), remove(P[0]), pay(), pay(), remove(P[0]), add(P[0], 2), pay(),
        pay(), remove(P[2]), add(P[0], 1), pay(), remove(P[0]), pay(),
        remove(P[0]), add(P[2], 1), pay(), remove(P[0]), add(P[0], -3),
    )  # fmt: skip
    play(
        make(), add(P[7], 1), pay(), remove(P[6]), pay(), add(P[7], 4),
        remove(P[2]), remove(P[8]), add(P[7], 2), add(P[7], 2), pay(), pay(),
        remove(P[7]), remove(P[7]), add(P[7], 5), pay(), pay(), add(P[0], 4),
        add(P[8], 5), pay(), remove(P[7]), remove(P[0]), pay(), remove(P[6]),
        pay(),
    )  # fmt: skip
    play(
        make(), add(P[3], 1), pay(), remove(P[3]), add(P[3], 0), remove(P[2]),
        add(P[3], 1), add(P[0], 1), pay(), add(P[3], 2), add(P[1], 3), pay(),
        remove(P[2]), remove(P[3]), remove(P[2]), pay(), remove(P[3]), pay(),
        pay(), remove(P[1]), pay(), add(P[1], 1), add(P[3], -3), remove(P[3]),
        remove(P[3]),
    )  # fmt: skip
    play(
        make(), add(P[3], 1), add(P[1], -2), add(P[3], 1), pay(), remove(P[3]),
        pay(), pay(), remove(P[2]), add(P[3], -4), add(P[4], -4), remove(P[3]),
        add(P[3], -3), remove(P[4]), pay(), add(P[3], 4), pay(), pay(), pay(),
        pay(), remove(P[3]), add(P[1], -3), add(P[5], -3), add(P[4], 0),
        remove(P[1]),
    )  # fmt: skip


def test_unobserved_calls():
    """Runs of calls with no observer read between them."""
    play(
        make(),
        *quietly(
            pay(), add(P[1], 1), pay(), add(P[9], 1), remove(P[1]), remove(P[1]),
            remove(P[1]),
        ),
        pay(),
        *quietly(
            pay(), remove(P[0]), remove(P[11]), pay(), add(P[1], 2), add(P[1], 2),
            add(P[7], -3),
        ),
        remove(P[2]),
        *quietly(
            add(P[1], 5), pay(), remove(P[10]), pay(), remove(P[6]), pay(), pay(),
        ),
        remove(P[2]),
    )  # fmt: skip
    play(
        make(),
        *quietly(
            add(P[9], 10007), add(P[3], 3), remove(P[3]), remove(P[9]),
            add(P[6], 100003), add(P[6], 100003), pay(),
        ),
        pay(),
        *quietly(
            remove(P[9]), add(P[8], 10007), remove(P[6]), pay(), add(P[6], 257),
            remove(P[6]), pay(),
        ),
        pay(),
        *quietly(
            add(P[6], -1), remove(P[6]), remove(P[6]), pay(), pay(), remove(P[6]),
            remove(P[11]),
        ),
        add(P[10], -2),
    )  # fmt: skip
    play(
        make(),
        *quietly(
            pay(), add(P[0], 1), pay(), remove(P[0]), add(P[0], 1), add(P[3], -1),
            remove(P[10]),
        ),
        add(P[0], -2),
        *quietly(
            pay(), add(P[2], 5), pay(), pay(), remove(P[10]), add(P[0], 2), pay(),
        ),
        remove(P[0]),
        *quietly(
            remove(P[7]), add(P[0], 1), remove(P[8]), add(P[10], 3), pay(),
            remove(P[0]), add(P[11], 2),
        ),
        add(P[2], 3),
    )  # fmt: skip


def test_holes():
    """Of elements whose hashes collide, one is taken out and the rest used."""
    play(make(), add(P[4], 5), pay())
    play(make(), add(P[0], 1), add(P[1], 1), pay())


def test_integers_at_the_edges():
    """Integer arguments at both ends of the object."""
    play(
        make(), *quietly(add(P[382], 1), add(P[72], 1)), add(P[382], 0),
        add(P[382], 1), add(P[223], -1), add(P[158], 3), add(P[240], -5),
        add(P[289], 3), add(P[251], 6), add(P[382], -6),
    )  # fmt: skip


def test_one_element_again():
    """One element is added again and again."""
    play(
        make(),
        *quietly(
            add(P[1], 1), add(P[1], 3), add(P[1], 3), add(P[1], 3), add(P[1], 3),
            add(P[1], 13), add(P[1], 3), add(P[1], 1), add(P[1], 8), add(P[1], 2),
            add(P[1], 1), add(P[1], 5), add(P[1], 6), add(P[1], 8), add(P[1], 5),
            add(P[1], 4), add(P[1], 4), add(P[1], 8), add(P[1], 1), add(P[1], 20),
        ),
        add(P[1], 20),
    )  # fmt: skip
    play(
        make(),
        *quietly(
            add(P[1], 1), add(P[1], 1), add(P[1], 3), add(P[1], 1),
        ),
        remove(P[1]),
    )  # fmt: skip


def test_churn():
    """Elements come and go while the size stays."""
    play(
        make(), add(P[213], 4), add(P[287], 3), add(P[395], 6), remove(P[395]),
        add(P[160], 3), remove(P[160]), add(P[223], 6), remove(P[287]),
        add(P[91], 1), remove(P[223]), add(P[154], 1), remove(P[213]),
        add(P[138], 5), remove(P[138]), add(P[390], 1), remove(P[91]), pay(),
    )  # fmt: skip
    play(make(), add(P[16], 2), pay())
    play(
        make(),
        *quietly(
            add(P[199], 2), remove(P[199]), add(P[154], 1), remove(P[154]),
            add(P[127], 2), remove(P[127]), add(P[287], 2), remove(P[287]),
            add(P[89], 5), remove(P[89]), add(P[338], 4), remove(P[338]),
            add(P[377], 2), remove(P[377]), add(P[243], 2), remove(P[243]),
            add(P[191], 1), remove(P[191]), add(P[215], 3), remove(P[215]),
            add(P[395], 1), remove(P[395]), add(P[169], 1), remove(P[169]),
            add(P[136], 4), remove(P[136]),
        ),
        add(P[164], 2), remove(P[164]),
        *quietly(
            add(P[13], 5), remove(P[13]), add(P[128], 1), remove(P[128]),
            add(P[184], 2), remove(P[184]), add(P[61], 2), remove(P[61]),
            add(P[292], 2), remove(P[292]), add(P[104], 3), remove(P[104]),
            add(P[325], 1), remove(P[325]), add(P[64], 1), remove(P[64]),
            add(P[169], 1), remove(P[169]), add(P[360], 2), remove(P[360]),
            add(P[194], 1), remove(P[194]), add(P[111], 1), remove(P[111]),
            add(P[205], 1), remove(P[205]), add(P[193], 2), remove(P[193]),
        ),
        add(P[71], 1), remove(P[71]),
        *quietly(
            add(P[152], 2), remove(P[152]), add(P[278], 2), remove(P[278]),
            add(P[210], 1), remove(P[210]), add(P[10], 1), remove(P[10]),
            add(P[130], 1), remove(P[130]), add(P[76], 1), remove(P[76]),
            add(P[312], 2), remove(P[312]), add(P[270], 1), remove(P[270]),
            add(P[370], 2), remove(P[370]), add(P[251], 1), remove(P[251]),
            add(P[257], 1), remove(P[257]), add(P[195], 2), remove(P[195]),
            add(P[170], 2), remove(P[170]), add(P[241], 1), remove(P[241]),
        ),
        add(P[35], 5), remove(P[35]),
        *quietly(
            add(P[387], 2), add(P[347], 3), remove(P[387]), add(P[75], 3),
            remove(P[75]), add(P[227], 2), remove(P[347]), add(P[216], 3),
            remove(P[227]), add(P[105], 3), remove(P[216]), add(P[296], 2),
            remove(P[105]), add(P[136], 3), remove(P[136]), add(P[54], 2),
            remove(P[296]), add(P[179], 2), remove(P[54]), add(P[179], 5),
            remove(P[179]), add(P[345], 1), add(P[227], 3), remove(P[345]),
            add(P[268], 2), remove(P[268]),
        ),
        add(P[106], 2), remove(P[227]),
        *quietly(
            add(P[269], 2), remove(P[106]), add(P[2], 3), remove(P[2]),
            add(P[51], 2), remove(P[269]), pay(),
        ),
    )  # fmt: skip


def test_elements_in_order():
    """Ascending elements, then descending ones."""
    play(make(), add(P[2], 5), pay(), pay())
    play(
        make(), add(P[399], 1), add(P[397], 1), add(P[396], 2), add(P[395], 3),
        add(P[394], 3), add(P[392], 4), add(P[391], 3), add(P[390], 1),
        add(P[389], 19), SWEEP, add(P[388], 2), add(P[387], 10), add(P[386], 3),
        add(P[384], 19), add(P[383], 13), add(P[382], 18), add(P[380], 12),
        add(P[379], 5), SWEEP, add(P[376], 11), remove(P[376]), SWEEP,
        remove(P[397]), remove(P[379]), remove(P[399]), remove(P[396]),
        remove(P[395]), remove(P[394]), remove(P[392]), remove(P[391]),
        remove(P[390]), SWEEP, remove(P[389]), remove(P[388]), remove(P[380]),
        remove(P[382]), remove(P[383]), SWEEP, remove(P[384]), remove(P[387]),
        remove(P[386]), add(P[362], 1), pay(),
    )  # fmt: skip


# What runs the calls beside the model, and explains a failure. It is the same in every suite.

ABSENT = -1  # Stands for any element that a state does not hold.


class Open(Exception):
    """The axioms do not determine this value."""


class Undefined(Open):
    """A call outside its domain, or a division by zero."""


class TooDeep(Exception):
    """Asks for an inner call to be worked out first, so that the Python stack stays shallow."""


class Term(tuple[Any, ...]):
    """A state of the model: an operation's name, then its arguments. Each is made only once."""

    __slots__ = ()
    __hash__ = object.__hash__
    __eq__ = object.__eq__
    __ne__ = object.__ne__


class Signature:
    def __init__(
        self,
        name: str,
        arguments: list[str],
        result: str,
        value: Callable[..., Any],
        domain: Callable[..., bool] | None,
        constructor: bool,
        rules: Callable[..., Any] | None,
    ) -> None:
        self.name, self.arguments, self.result = name, arguments, result
        self.value, self.domain, self.constructor, self.rules = (
            value,
            domain,
            constructor,
            rules,
        )
        # Where its terms have their arguments, with the sorts, and where those of its own sort.
        self.places = list(enumerate(arguments, start=1))
        self.inner = [at for at, sort in self.places if sort == result]


class Model:
    """The spec as a program: it gives the value of any call that the axioms determine.

    An element is its index here. `facts` holds what the class chose where the axioms leave a
    choice, and `ask` reads such a choice from the class.
    """

    def __init__(self, states: list[str]) -> None:
        self.states = states
        self.signatures: dict[str, Signature] = {}
        self.terms: dict[tuple[Any, ...], Term] = {}
        self.sizes: dict[Term, int] = {}
        self.held: dict[str, dict[Term, int]] = defaultdict(dict)
        self.memos: list[dict[Any, Any]] = []
        self.budgets: dict[Callable[..., Any], int] = {}
        self.depth = self.steps = self.deadline = self.doubts = self.forgot_at = 0
        self.believe({})

    def believe(
        self, facts: dict[Any, Any], ask: Callable[..., Any] | None = None
    ) -> None:
        self.facts, self.ask = facts, ask
        self.tentative: dict[
            Any, Any
        ] = {}  # Results that hold only while these facts do.

    def forget(self) -> None:
        for table in (*self.memos, self.held, self.sizes):
            table.clear()

    def term(self, *parts: Any) -> Term:
        return self.terms.get(parts) or self.terms.setdefault(parts, Term(parts))

    def constructor(self, signature: str, domain: Any = None) -> Any:
        value = self.operation(signature, domain, constructor=True)(None)
        if domain is None:  # There is nothing to work out.
            name = signature.partition(":")[0]
            value = self.signatures[name].value = partial(self.term, name)
        return value

    def operation(
        self, signature: str, domain: Any = None, constructor: bool = False
    ) -> Any:
        """Decorates an operation's rules, which return None where none of them applies."""
        name, *arguments, _, result = signature.replace(":", "").split()
        known: dict[Any, Any] = {}
        self.memos.append(known)
        gives_term = constructor or result in self.states

        def decorate(rules: Any) -> Any:
            def value(*args: Any) -> Any:
                found = known.get(args)
                if found is not None:
                    return found
                depth = self.depth
                if not depth:
                    return self.unwind(value, args)
                if self.facts or self.tentative or args in known:
                    key = (name, args)
                    if key in self.facts or key in self.tentative or args in known:
                        return self.recall(
                            key, is_own_term=constructor and args in known
                        )
                self.steps += 1
                if depth > 140 or self.steps > self.deadline:
                    raise TooDeep(value, args)
                doubts = self.doubts
                known[args] = None  # Marks a circle of rules.
                self.depth = depth + 1
                try:
                    inside = domain is None or domain(*args)
                    try:
                        found = rules(*args) if inside and rules else None
                    except Open:
                        self.doubts += 1
                except Undefined:
                    raise Open(name, args) from None
                finally:
                    self.depth = depth
                    if found is None or self.doubts != doubts:
                        del known[args]
                if found is None:
                    if not inside:
                        raise Undefined(name, args)
                    if gives_term:
                        found = self.term(name, *args)
                    else:
                        self.doubts += 1
                        found = self.ask(name, args) if self.ask else None
                if self.doubts == doubts:
                    known[args] = found
                    return found
                self.tentative[name, args] = found
                if found is None:
                    raise Open(name, args)
                return found

            self.signatures[name] = Signature(
                name, arguments, result, value, domain, constructor, rules
            )
            return value

        return decorate

    def recall(self, call: tuple[str, tuple[Any, ...]], is_own_term: bool) -> Any:
        """The value of a call that rests on a choice, or that its own rules have led back to."""
        self.doubts += 1
        found = self.facts.get(call, self.tentative.get(call))
        if found is not None:
            return found
        if is_own_term:
            return self.term(call[0], *call[1])
        raise Open(*call)

    def unwind(self, value: Callable[..., Any], args: tuple[Any, ...]) -> Any:
        """Work out a call of any depth, within a budget that shrinks each time it runs out."""
        if self.steps > self.forgot_at + 200_000:
            self.forgot_at = self.steps
            for memo in self.memos:
                memo.clear()
        budget = self.budgets.get(value, 40_000)
        self.deadline, extended = self.steps + budget, False
        pending = [(value, args)]
        self.depth = 1
        try:
            while self.steps <= self.deadline:
                inner, inner_args = pending.pop()
                try:
                    found = inner(*inner_args)
                    if not pending:
                        return found
                except TooDeep as deeper:
                    pending += [(inner, inner_args), deeper.args]
                    if (
                        self.steps > self.deadline and not extended
                    ):  # Large states need more.
                        size = sum(
                            self.size_of(each)
                            for each in args
                            if isinstance(each, Term)
                        )
                        self.deadline, extended = self.deadline + 200 * size, True
                except Open:
                    if not pending:
                        raise
        finally:
            self.depth = 0
        self.budgets[value] = max(budget // 4, 300)
        raise Open

    def size_of(self, state: Term | None) -> int:
        """How many calls build the state, besides its creators."""
        sizes = self.sizes
        if state is None or state in sizes:
            return 0 if state is None else sizes[state]
        pending = [state]
        while pending:
            top, size = pending[-1], 1
            inner = self.signatures[top[0]].inner
            for at in inner:
                if top[at] in sizes:
                    size += sizes[top[at]]
                else:
                    pending.append(top[at])
            if top is pending[-1]:
                sizes[pending.pop()] = size if inner else 0
        return sizes[state]

    def lacks(self, state: Term, sort: str, element: int) -> bool:
        """Whether the element is nowhere in the state. All such elements then behave alike."""
        if element == ABSENT:
            return False
        held = self.held[sort]  # One bit for each element.
        if state not in held:
            pending = [state]
            while pending:
                top, bits = pending[-1], 0
                for at, name in self.signatures[top[0]].places:
                    part = top[at]
                    if name == sort:
                        bits |= 1 << part % 65_536
                    elif type(part) is Term:
                        if part in held:
                            bits |= held[part]
                        else:
                            pending.append(part)
                if top is pending[-1]:
                    held[pending.pop()] = bits
        return not held[state] >> element % 65_536 & 1

    def parts(self, *states: Term) -> Iterator[tuple[str, Any]]:
        """Every argument inside the states with its sort, outermost first."""
        pending, seen, signatures = list(states), set(states), self.signatures
        for state in pending:
            for at, sort in signatures[state[0]].places:
                part = state[at]
                yield sort, part
                if type(part) is Term and part not in seen:
                    seen.add(part)
                    pending.append(part)

    def is_closed(self, state: Term) -> bool:
        """Whether the state is made of constructors alone."""
        inner = [part for _, part in self.parts(state) if isinstance(part, Term)]
        return all(self.signatures[each[0]].constructor for each in (state, *inner))


def attempt(function: Callable[..., Any], *args: Any) -> Any:
    """The function's value, or None if that is open or undefined."""
    try:
        return function(*args)
    except Open:
        return None


class Likeness:
    """Decides whether two states of the model are provably equal, provably different, or open."""

    def __init__(
        self,
        model: Model,
        rearrangements: Callable[[Term], Iterable[Term]] | None = None,
    ) -> None:
        self.model = model
        self.rearrangements = rearrangements
        self.normal_forms: dict[Term, Term] = {}
        self.differences: dict[tuple[Term, Term], bool] = {}
        self.nesting = self.fruitless = 0

    def forget(self) -> None:
        self.normal_forms.clear()
        self.differences.clear()

    def same(self, left: Term, right: Term) -> bool:
        if left is right or self.normal(left) is self.normal(right):
            return True
        differ = self.differences.get((left, right))
        if (
            differ is None and self.nesting < 2
        ):  # An observer may itself compare states.
            doubts = self.model.doubts
            looks = [
                n
                for n, s in self.model.signatures.items()
                if s.result not in self.model.states
            ]
            self.nesting += 1
            try:
                differ = bool(
                    self.difference(left, right, looks if self.nesting > 1 else None)
                )
            finally:
                self.nesting -= 1
            self.fruitless += not differ
            rests_on_choices = (
                self.model.ask is not None and doubts != self.model.doubts
            )
            if not self.nesting and not rests_on_choices:
                self.differences[left, right] = differ
        if differ:
            return False
        raise Open

    def normal(self, state: Term) -> Term:
        """The least arrangement that the equations between constructors lead to."""
        if self.rearrangements is None:
            return state
        done, pending = self.normal_forms, [state]
        while pending:
            top = pending[-1]
            if waiting := [
                part for part in top if isinstance(part, Term) and part not in done
            ]:
                pending += waiting
                continue
            parts = [done[part] if isinstance(part, Term) else part for part in top[1:]]
            step = top
            if parts != list(top[1:]):
                step = attempt(self.model.signatures[top[0]].value, *parts) or top
            if step is top:
                options = self.rearrangements(top)
                step = next(
                    (each for each in options if each and precedes(each, top)), top
                )
            if step in done or step in pending:
                done[pending.pop()] = done.get(step, step)
            else:
                pending.append(step)
        return done[state]

    def difference(
        self, left: Term, right: Term, using: Collection[str] | None = None
    ) -> list[tuple[Signature, tuple[Any, ...]]]:
        """Calls that tell the states apart, innermost first, with None where the state goes."""
        model = self.model
        values: dict[str, dict[Any, None]] = {"bool": dict.fromkeys([False, True])}
        parts = [list(model.parts(each)) for each in (left, right)]
        for sort, part in [*parts[0], *parts[1]]:
            if sort not in model.states:
                values.setdefault(sort, {})[part] = None
        size = max(map(len, parts))
        signatures = [
            each
            for each in model.signatures.values()
            if using is None or each.name in using
        ]
        for each in model.signatures.values():
            if each.constructor and not each.arguments:
                values.setdefault(each.result, {})[model.term(each.name)] = None
            for sort in each.arguments:
                if sort == "int":
                    values.setdefault(sort, {}).update(dict.fromkeys(range(size + 1)))
                elif sort not in model.states and sort not in values:
                    values[sort] = {0: None}
        if all(
            each.result in model.states or not each.arguments for each in signatures
        ):
            return []
        signatures.sort(
            key=lambda each: (each.result in model.states, len(each.arguments))
        )

        # Removals come first, since they bring what is buried into view.
        near: list[Any] = [(left, right, [])]
        far: list[Any] = []
        seen = {(left, right)}
        budget = 200 + 30 * size
        while (near or far) and budget > 0:
            one, other, path = (near or far).pop(0)
            sort = model.signatures[one[0]].result
            for each in signatures:
                if sort not in each.arguments:
                    continue
                at = each.arguments.index(sort)
                choices = [values.get(name, ()) for name in each.arguments]
                choices[at] = {None: None}
                is_state = each.result in model.states
                for args in islice(product(*choices), 4 if is_state else 4 * size + 8):
                    budget -= 1
                    first = attempt(each.value, *args[:at], one, *args[at + 1 :])
                    second = attempt(each.value, *args[:at], other, *args[at + 1 :])
                    if first is None or second is None or first == second:
                        continue
                    if not is_state:
                        return [*path, (each, args)]
                    stuck = first[0] == each.name and not each.constructor
                    if (first, second) not in seen and not (stuck and len(path) > 1):
                        seen.add((first, second))
                        queue = near if len(args) == 1 and not each.constructor else far
                        queue.append((first, second, [*path, (each, args)]))
        return []


def precedes(left: Term, right: Term) -> bool:
    """A total order on states, by their outermost arguments first, the greater the earlier."""
    pending = [(left, right)]
    for one, other in pending:
        if one[0] != other[0]:
            return bool(one[0] < other[0])
        for first, second in zip(one[1:], other[1:], strict=True):
            if isinstance(first, Term) and first is not second:
                pending.append((first, second))
            elif first != second:
                return bool(first > second)
    return False


ITSELF = "the object itself, as another argument"
BACK = "go back to the object that this one was made from"
SWEEP = "read every observer with every argument"


class Step(NamedTuple):
    """A call on the current object. A list of steps, as an argument, builds another object."""

    method: "Method"
    args: tuple[Any, ...]
    observed: bool = True


@dataclass(eq=False)
class Method:
    """One way to call an operation of the spec in Python."""

    function: Callable[..., Any]
    signature: Signature
    objects: list[int]  # The arguments that are objects under test.
    pools: list[
        tuple[int, Any]
    ]  # Those that stand for a Python value, and where to look it up.
    at: int | None  # The one that it is called on.
    style: str = (
        "is"  # is, does, gives, or either: whichever of is and does the result shows
    )
    gives: Callable[..., Any] | None = None
    returns: Sequence[tuple[str, Callable[..., Any]]] = ()  # Sorts and terms.
    raises: Any = None
    causes: Sequence[tuple[Any, Callable[..., bool]]] = ()
    refuses: Sequence[Any] = ()
    unchecked: bool = False
    may_refuse: bool = False
    drains: bool = False

    def __call__(self, *args: Any) -> Step:
        return Step(self, args)

    def exceptions(self, values: Sequence[Any]) -> tuple[type[Exception], ...]:
        """What may refuse this call."""
        kinds = [
            kind for kind, cause in self.causes if attempt(cause, *values) is not False
        ]
        kinds = kinds or [self.raises or (() if self.refuses else Exception)]
        return tuple(
            k for kind in kinds for k in (kind if isinstance(kind, tuple) else [kind])
        )

    def is_refusal(self, result: Any) -> bool:
        return any(
            type(result) is type(each) and result == each for each in self.refuses
        )

    def values(self, args: Sequence[Any]) -> tuple[Any, ...]:
        """The arguments as the model takes them."""
        values = [*args]
        for at in self.objects:
            values[at] = values[at].state
        return tuple(values)

    def reals(self, args: Sequence[Any]) -> list[Any]:
        """The arguments as the class takes them."""
        reals = [*args]
        for at in self.objects:
            reals[at] = reals[at].real
        for at, pool in self.pools:
            reals[at] = pool[reals[at]]
        return reals


class Law(NamedTuple):
    """An axiom that judges the class's choices. With `after`, it is about that call."""

    holds: Callable[..., bool]
    sorts: list[str]
    after: Callable[..., Any] | None
    always: bool


@dataclass
class Suite:
    """How the spec maps to Python."""

    model: Model
    objects: Sequence[str] = ()  # The sorts whose values are objects under test.
    comparable: Sequence[str] = ()  # Those of them whose `==` is used.
    elements: dict[str, Elements] = field(default_factory=dict)
    members: dict[str, dict[str, Any]] = field(default_factory=dict)
    sizes: dict[str, int] = field(default_factory=dict)
    integers: Sequence[int] = ()
    watches: bool = (
        False  # Whether an observer may show a choice that the laws must judge.
    )
    collaborators: dict[str, dict[str, Callable[..., Any]]] = field(
        default_factory=dict
    )
    cleanups: dict[str, Callable[..., Any]] = field(default_factory=dict)
    methods: dict[str, list[Method]] = field(default_factory=dict)
    readers: dict[str, list[list[Method]]] = field(default_factory=dict)  # By sort.
    laws: list[Law] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.pools: dict[str, Any] = dict(self.elements)
        for sort, members in self.members.items():
            self.pools[sort] = {
                self.model.term(name): each for name, each in members.items()
            }

    def binds(self, value: Callable[..., Any], **how: Any) -> Callable[[Any], Method]:
        signature = next(
            each for each in self.model.signatures.values() if each.value is value
        )
        sorts = list(enumerate(signature.arguments))
        objects = [at for at, sort in sorts if sort in self.objects]
        pools = [(at, self.pools[sort]) for at, sort in sorts if sort in self.pools]
        how.setdefault("at", objects[0] if objects else None)

        def decorate(function: Any) -> Method:
            method = Method(function, signature, objects, pools, **how)
            spellings = self.methods.setdefault(signature.name, [])
            changes = (
                signature.result in self.objects
                and signature.result in signature.arguments
            )
            if not spellings and not changes and method.at is not None:
                self.readers.setdefault(signature.arguments[method.at], []).append(
                    spellings
                )
            spellings.append(method)
            return method

        return decorate

    def law(
        self, sorts: str, after: Any = None, always: bool = True
    ) -> Callable[[Any], Law]:
        def decorate(holds: Any) -> Law:
            self.laws.append(Law(holds, sorts.split(), after, always))
            return self.laws[-1]

        return decorate

    def real(self, sort: str, value: Any) -> Any:
        """The Python value for a value of the model."""
        return self.pools[sort][value] if sort in self.pools else value

    def abstract(self, sort: str, real: Any) -> Any:
        """The model's value for a Python value, or None if it is not of the sort."""
        if sort in self.elements:
            return self.elements[sort].rank(real)
        if sort in self.members:
            return next(
                (term for term, each in self.pools[sort].items() if each == real), None
            )
        if sort == "bool":
            return bool(real)
        whole = hasattr(real, "__index__") or (
            isinstance(real, float) and real.is_integer()
        )
        return int(real) if whole else None


def state_after(receiver: Any, result: Any) -> Any:
    """A result of the receiver's type is the new state. Otherwise the receiver has changed."""
    standard = ("builtins", "abc", "collections.abc", "typing")
    own = [base for base in type(receiver).__mro__ if base.__module__ not in standard]
    return result if isinstance(result, (type(receiver), *own)) else receiver


@dataclass(eq=False)
class Subject:
    """An object under test, and the state that the model says it is in."""

    real: Any
    sort: str
    state: Any
    collaborators: dict[str, Any] = field(default_factory=dict)
    facts: dict[Any, Any] = field(default_factory=dict)
    origin: "Subject | None" = None
    last: Any = (
        None  # The latest change: its signature, its values and the facts before it.
    )


@dataclass(eq=False, slots=True)
class Action:
    """A call of a method, or a check made of several calls, kept so that it can be replayed."""

    doer: Any
    args: Sequence[Any]
    nested: bool
    result: Subject | None = None
    refused: bool = False
    chosen: str = (
        ""  # Python for what the class chose, where the spec leaves it a choice.
    )


class Mismatch(AssertionError):
    """The class broke the spec. `check` is Python that fails, with `{call}` for the last call."""

    def __init__(
        self, message: str, check: str = "{call}", axioms: str | None = ""
    ) -> None:
        super().__init__(message)
        self.check, self.axioms = check, axioms or ""


class Refused(Exception):
    """The class refused a call that it is free to refuse."""


class Caller:
    """Makes calls on the class, and keeps a log of them."""

    def __init__(self, suite: Suite) -> None:
        self.suite = suite
        self.log: list[Action] = []
        self.made: list[tuple[Subject, Any]] = []
        self.functions = Subject(
            None, "", None
        )  # Holds the choices of calls on no object.
        self.loop: Any = None
        self.nested = 0  # Inside how many logged checks the calls now are.
        self.checks = 0

    def call(
        self,
        method: Method,
        args: Sequence[Any],
        values: Any,
        collaborators: dict[str, Any],
    ) -> Any:
        self.log.append(Action(method, args, self.nested > 0))
        try:
            result = self.invoke(method.function, method.reals(args), collaborators)
        except Exception as raised:
            if not (
                method.may_refuse and isinstance(raised, method.exceptions(values))
            ):
                raise Mismatch(
                    f"raised {raised!r}", axioms=method.function.__doc__
                ) from raised
            reason = repr(raised)
        else:
            if not (method.may_refuse and method.is_refusal(result)):
                return result
            reason = repr(result)
        self.log[-1].refused = True
        raise Refused(
            f"{method.signature.name} has no domain, and the class refused it: {reason}"
        )

    def refuse(self, method: Method, args: Sequence[Any], values: Any) -> None:
        subject = self.functions if method.at is None else args[method.at]
        collaborators = self.collaborators_for(method.signature.result, subject)
        allowed = method.exceptions(values)
        self.log.append(Action(method, args, self.nested > 0, refused=True))
        self.checks += 1
        cause = None
        try:
            result = self.invoke(method.function, method.reals(args), collaborators)
        except allowed:
            return
        except Exception as raised:
            cause, happened = raised, f"raised {raised!r}"
        else:
            if method.is_refusal(result):
                return
            happened = "was accepted" if result is None else f"gave {result!r}"
        names = ", ".join(kind.__name__ for kind in allowed)
        check = f"with pytest.raises({names if len(allowed) == 1 else f'({names})'}):\n    {{call}}"
        if method.refuses:
            names = repr(method.refuses[0])
            check = f"assert {{call}} == {names}"
        message = f"{happened} outside its domain, expected {names}"
        if (
            not cause
            and method.raises is None
            and not method.refuses
            and method.style == "is"
        ):
            message += ". If that is how it refuses, say so with `refuses` in its line."
        raise Mismatch(message, check, method.function.__doc__) from cause

    def collaborators_for(self, sort: str, origin: Subject) -> dict[str, Any]:
        """An object shares the collaborators of the one it is made from, if that is of its sort."""
        if origin.sort == sort:
            return origin.collaborators
        collaborators = dict(origin.collaborators)
        for name, make in self.suite.collaborators.get(sort, {}).items():
            collaborators[name] = self.invoke(make, (), collaborators)
        return collaborators

    def invoke(
        self,
        function: Callable[..., Any],
        reals: Sequence[Any],
        collaborators: dict[str, Any],
    ) -> Any:
        if collaborators:
            code = function.__code__
            reals = [
                *reals,
                *map(
                    collaborators.get, code.co_varnames[len(reals) : code.co_argcount]
                ),
            ]
        result = function(*reals)
        if type(result) is CoroutineType and function.__code__ is result.cr_code:
            if self.loop is None:
                import asyncio

                self.loop = asyncio.Runner()
            return self.loop.run(result)
        return result

    def close(self) -> None:
        """Clean up every object, the newest first."""
        failures = []
        for subject, real in reversed(self.made if self.suite.cleanups else []):
            if cleanup := self.suite.cleanups.get(subject.sort):
                try:
                    self.invoke(cleanup, [real], subject.collaborators)
                except Exception as failure:
                    failures += [failure] * (
                        real is subject.real
                    )  # A spent object may object.
        if self.loop:
            self.loop.close()
        self.made, self.loop = [], None
        if failures:
            raise failures[0]


class Run(Caller):
    """Makes calls on the class and on the model side by side, and compares them."""

    def __init__(self, suite: Suite, judge: Callable[["Run", Subject], None]) -> None:
        super().__init__(suite)
        self.model, self.judge = suite.model, judge
        self.readable: list[
            Subject
        ] = []  # The objects that may be asked for an open value.
        self.reading: Method | None = None
        self.recent: list[
            tuple[str, Any]
        ] = []  # The latest arguments, with their sorts.
        self.too_costly: dict[
            str, int
        ] = {}  # From which size on an observer is left unread.
        self.turn = 0  # Counts observations, to vary their arguments.
        self.mark = 0  # Where in the log the check in progress began.

    def perform(
        self, method: Method, args: Sequence[Any], trusted: bool = False
    ) -> Any:
        """Make one call. The result is a Subject, a Python value, or None if there is none."""
        signature, model, values = method.signature, self.model, method.values(args)
        subject = self.functions if method.at is None else args[method.at]
        if (
            len(method.objects) > 1
            and len(objects := {args[at]: 0 for at in method.objects}) > 1
        ):
            self.focus_on_several(subject, list(objects))
        elif model.facts is not subject.facts:
            self.focus([subject], subject.facts)
        self.reading = method
        try:
            if trusted and signature.constructor and not signature.rules:
                expected = model.term(signature.name, *values)
            else:
                expected = signature.value(*values)
        except Undefined:
            return None if method.unchecked else self.refuse(method, args, values)
        except Open:
            return None
        if signature.result in self.suite.objects:
            return self.change(method, args, values, subject, expected)
        if facts := model.facts:
            if (signature.name, values) in facts:  # A choice is read only once.
                return self.suite.real(signature.result, expected)
            if (signature.name, values) in model.tentative:
                facts[signature.name, values] = expected
        actual = self.call(method, args, values, subject.collaborators)
        self.compare(actual, signature.result, expected, signature.rules)
        return actual

    def focus(self, readable: list[Subject], facts: dict[Any, Any]) -> None:
        self.readable = readable
        self.model.believe(facts, self.ask)

    def focus_on_several(self, subject: Subject, objects: list[Subject]) -> None:
        """Facts are kept by state, and objects with a common past may have chosen differently."""
        own = {
            key: value
            for key, value in subject.facts.items()
            if subject.state in key[1]
        }
        apart = self.are_apart(objects)
        self.focus(objects if apart else [], own if apart else {})

    def are_apart(self, objects: list[Subject]) -> bool:
        """Whether none is in a state that another is in, or has been in."""
        states = [each.state for each in objects]
        earlier = {part for _, part in self.model.parts(*states)}
        return len(set(states)) == len(states) and earlier.isdisjoint(states)

    def ask(self, name: str, values: tuple[Any, ...]) -> Any:
        """Read from the class a value that the axioms leave open."""
        methods = self.suite.methods.get(name)
        if not methods or methods[0].signature.result in self.suite.objects:
            return None
        method = self.reading if self.reading in methods else methods[0]
        assert method is not None
        by_state = {each.state: each for each in self.readable}
        pairs = list(zip(method.signature.arguments, values, strict=True))
        args: list[Any] = [
            by_state.get(each) if sort in self.suite.objects else each
            for sort, each in pairs
        ]
        if None in args or any(
            s in self.suite.elements and v == ABSENT for s, v in pairs
        ):
            return None
        collaborators = {} if method.at is None else args[method.at].collaborators
        try:
            actual = self.call(method, args, values, collaborators)
        except Refused:
            return None
        self.recent += [pair for pair in pairs if pair[0] not in self.suite.objects]
        return self.accept(name, values, actual, "")

    def accept(self, name: str, values: tuple[Any, ...], actual: Any, part: str) -> Any:
        sort = self.model.signatures[name].result
        value = self.suite.abstract(sort, actual)
        if value is None:
            message = f"gave {actual!r}, which is no {sort} that it could have"
            raise Mismatch(message, f"assert {{call}}{part} != {actual!r}")
        self.checks += 1
        self.log[-1].chosen = f"{part} != {self.show(sort, value)}"
        self.model.facts[name, values] = value
        self.model.tentative.clear()
        self.recent.append((sort, value))
        return value

    def compare(
        self, actual: Any, sort: str, expected: Any, rules: Any, part: str = ""
    ) -> None:
        self.checks += 1
        if sort == "bool":
            if bool(actual) is expected:
                return
        elif actual == (expected if sort == "int" else self.suite.real(sort, expected)):
            return
        wanted = self.show(sort, expected)
        check = f"assert {{call}}{part} == {wanted}"
        if sort == "bool":
            check = f"assert {'' if expected else 'not '}{{call}}{part}"
        raise Mismatch(
            f"gave {actual!r}{f' at {part}' * bool(part)}, expected {wanted}",
            check,
            rules and rules.__doc__,
        )

    def show(self, sort: str, value: Any) -> str:
        real = self.suite.real(sort, value)
        if sort in self.suite.elements and type(real) not in (
            str,
            bytes,
            int,
            type(None),
        ):
            return f"{self.suite.elements[sort].label}[{value}]"
        return (
            f"{type(real).__qualname__}.{real.name}"
            if hasattr(real, "name")
            else repr(real)
        )

    def change(
        self,
        method: Method,
        args: Sequence[Any],
        values: Any,
        subject: Subject,
        state: Term,
    ) -> Subject:
        sort = method.signature.result
        collaborators = self.collaborators_for(sort, subject)
        for _, term in method.returns:
            attempt(
                term, *values
            )  # Choices that it depends on must be read before the change.
        result = self.call(method, args, values, collaborators)
        action = self.log[-1]
        if method.returns:
            self.check_returned(method, values, subject, result)
            state = attempt(method.signature.value, *values) or state
        elif method.refuses and method.style != "is" and method.is_refusal(result):
            raise Mismatch(
                f"was refused with {result!r}", f"assert {{call}} != {result!r}"
            )
        if method.gives:
            result = self.invoke(method.gives, method.reals(args), collaborators)
        if method.style == "either":
            result = state_after(subject.real, result)
        facts = subject.facts
        if facts and any(args[at] is not subject for at in method.objects):
            facts = {}
        if method.style == "is" or (
            method.style == "either" and result is not subject.real
        ):
            origin = subject if subject.sort == sort else None
            subject = Subject(result, sort, subject.state, collaborators, origin=origin)
            self.made.append((subject, result))
        elif method.style == "gives":
            subject.real = result
            self.made.append((subject, result))
        if facts:
            # An object that comes back to a state may choose differently there.
            facts = {key: value for key, value in facts.items() if state not in key[1]}
        has_grown = facts and any(part is subject.state for part in state)
        subject.last = (method.signature, values, facts)
        subject.state, subject.facts = state, dict(facts) if has_grown else {}
        action.result = subject
        return subject

    def check_returned(
        self, method: Method, values: Any, subject: Subject, result: Any
    ) -> None:
        action, several = self.log[-1], len(method.returns) > 1
        if several and not (
            isinstance(result, tuple) and len(result) == len(method.returns)
        ):
            message = f"gave {result!r}, expected a tuple of {len(method.returns)}"
            raise Mismatch(message, f"assert {{call}} != {result!r}")
        self.focus(
            [], self.model.facts
        )  # The object has moved on, so it cannot be asked any more.
        for index, (sort, term) in enumerate(method.returns):
            actual, part = (result[index], f"[{index}]") if several else (result, "")
            try:
                self.compare(actual, sort, term(*values), method.function, part)
            except Open as doubt:
                choice = doubt.args and not isinstance(doubt, Undefined)
                if choice and self.model.signatures[doubt.args[0]].result == sort:
                    self.accept(doubt.args[0], doubt.args[1], actual, part)
                    if attempt(term, *values) != self.model.facts[doubt.args]:
                        # The open call was only a part of the term.
                        del self.model.facts[doubt.args]
                        self.model.tentative.clear()
        if action.chosen:
            self.judge(self, subject)


def one_action(check: Callable[..., None]) -> Callable[..., None]:
    """Logs a check that makes calls of its own as one action, to be replayed as a whole."""

    @wraps(check)
    def logged(run: Run, *subjects: Subject) -> None:
        run.log.append(Action(logged, subjects, run.nested > 0))
        run.nested += 1
        try:
            check(run, *subjects)
        finally:
            run.nested -= 1

    return logged


class Probes(dict[str, list[Any]]):
    """For each sort, the arguments worth trying on an object, the likeliest first."""

    def __init__(self, run: Run, subject: Subject, sweep: bool = False) -> None:
        self.run, self.state, self.sweep = run, subject.state, sweep
        self.size = run.model.size_of(subject.state)
        self[subject.sort] = [subject]
        self._parts: list[tuple[str, Any]] = []
        del run.recent[:-6]

    @property
    def parts(self) -> list[tuple[str, Any]]:
        """The state's arguments: the latest ones, and now and then the earlier ones too."""
        if self.state and not self._parts:
            most = 450 if self.sweep or self.run.turn % 8 == 0 else 45
            self._parts = list(islice(self.run.model.parts(self.state), most))
        return self._parts

    def __missing__(self, sort: str) -> list[Any]:
        run, suite, size = self.run, self.run.suite, self.size
        held = [each for name, each in run.recent[::-1] + self.parts if name == sort]
        if sort == "bool":
            held = [False, True]
        elif sort == "int":
            for edge in (size, 0, -size, *held[:4], *suite.integers):
                held += edge, edge - 1, edge + 1
            held += range(-size, size)
        elif sort in suite.members:
            held += suite.pools[sort]
        elif sort in suite.objects or sort in run.model.states:
            held = []
        else:
            absent = (0, 1, 2, max(held) + 1 if held else 1)
            count = suite.sizes.get(sort)
            held += (
                absent if count is None else [rank for rank in absent if rank < count]
            )
        self[sort] = [*dict.fromkeys(held)]
        return self[sort]

    def some(self, sorts: Sequence[str], most: int) -> Iterable[Sequence[Any]]:
        """All combinations, or else the likeliest and others that change from turn to turn."""
        pools, count, turn = [], 1, self.run.turn
        for sort in sorts:
            pools.append(self[sort])
            count *= len(pools[-1])
        if count <= most:
            return product(*pools)
        chosen = []
        for index in range(most):
            is_likeliest = index == 0 and (most > 1 or turn % 2)
            number = 0 if is_likeliest else (turn * most + index) * 7919
            args = []
            for at, pool in enumerate(pools):
                args.append(pool[number // (at or 1) % len(pool)])
            chosen.append(args)
        return chosen


@one_action
def check_laws(run: Run, subject: Subject) -> None:
    run.focus([subject], subject.facts)
    judge_choices(run, subject)
    if subject.last:
        signature, values, before = subject.last
        run.focus([subject], before | subject.facts)
        for law in run.suite.laws:
            if (
                law.after is signature.value
                and subject.sort not in law.sorts[len(values) :]
            ):
                for others in Probes(run, subject).some(law.sorts[len(values) :], 12):
                    apply_law(run, law, [*values, *others])
        subject.facts |= {
            key: v for key, v in run.model.facts.items() if key not in before
        }


def judge_choices(run: Run, subject: Subject) -> None:
    """Hold what the class chose in its present state to the axioms."""
    probes = Probes(run, subject)
    for law in run.suite.laws:
        if law.always and law.after is None:
            for args in probes.some(law.sorts, 40 if probes.size < 10 else 10):
                apply_law(run, law, states_of(args))


def states_of(args: Sequence[Any]) -> list[Any]:
    return [each.state if type(each) is Subject else each for each in args]


def apply_law(run: Run, law: Law, values: Sequence[Any]) -> bool | None:
    verdict: bool | None = attempt(law.holds, *values)
    if verdict is False:
        names = law.holds.__code__.co_varnames
        given = [
            f"{name} = {run.show(sort, value)}"
            for name, sort, value in zip(names, law.sorts, values, strict=False)
            if not isinstance(value, Term)
        ]
        message = "broke an axiom" + (f" for {', '.join(given)}" if given else "")
        raise Mismatch(message, "", law.holds.__doc__)
    return verdict


@one_action
def check_twin(run: Run, subject: Subject) -> None:
    """An object equals one that was built straight to the same state."""
    if has_equality(subject) and (twin := rebuild(run, subject.state)):
        check_equal(run, subject, twin)


def has_equality(subject: Subject) -> bool:
    return bool(subject.real.__class__.__eq__ is not object.__eq__)


def rebuild(run: Run, state: Term) -> Subject | None:
    pending: list[tuple[Method, Term]] = []
    while True:
        method = run.suite.methods.get(state[0], [None])[0]
        if method is None or not method.signature.constructor or method.may_refuse:
            return None
        pending.append((method, state))
        if method.at is None:
            break
        state = state[method.at + 1]
    built: Subject | None = None
    for method, state in reversed(pending):
        args = list(state[1:])
        for at, sort in enumerate(method.signature.arguments):
            if sort in run.suite.objects:
                args[at] = built if at == method.at else rebuild(run, args[at])
        built = None if None in args else run.perform(method, args, trusted=True)
    return built


def check_equal(run: Run, one: Subject, other: Subject) -> None:
    left, right = one.real, other.real
    expect(run, "{0} == {0}", lambda: left == one.real, one, other)
    expect(run, "{0} == {1}", lambda: left == right, one, other)
    expect(run, "{1} == {0}", lambda: right == left, one, other)
    expect(run, "not {0} != {1}", lambda: not bool(left != right), one, other)
    try:
        hashes = hash(left), hash(right)
    except TypeError:
        return
    expect(run, "hash({0}) == hash({1})", lambda: hashes[0] == hashes[1], one, other)


def expect(run: Run, text: str, holds: Callable[[], Any], *subjects: Subject) -> None:
    run.checks += 1
    cause = None
    try:
        if holds():
            return
    except Exception as raised:
        cause = raised
    run.log.append(Action(text, subjects, nested=True))
    raise Mismatch(
        f"raised {cause!r}" if cause else "is false", "assert {call}"
    ) from cause


def observe(
    run: Run, subject: Subject, sweep: bool = False, inner: bool = False
) -> None:
    """Read every observer: with a few arguments, or in a sweep with all that could matter."""
    suite, model, probes = run.suite, run.model, Probes(run, subject, sweep)
    readers, size = suite.readers.get(subject.sort, ()), probes.size
    run.turn += 1
    few = min(4, max(1, (20 if size < 10 else 6) // (len(readers) or 1)))
    if size > 20 and len(readers) > 4 and not sweep:  # Each may walk the whole object.
        readers = readers[run.turn % 3 :: 3]
    for spellings in readers:
        signature, first = (
            spellings[0].signature,
            (run.turn + run.turn // 3) % len(spellings),
        )
        sorts, gives_object = signature.arguments, signature.result in suite.objects
        if (gives_object and inner) or size >= run.too_costly.get(
            signature.name, size + 1
        ):
            continue
        if sorts.count(subject.sort) > 1 and not (sweep and size < 10):
            continue
        for index in range(len(spellings)) if sweep else (first,):
            most = (
                1
                if gives_object
                else 40 // len(sorts)
                if sweep and index == first
                else few
            )
            for args in probes.some(sorts, most) if len(sorts) > 1 else ((subject,),):
                effort = model.steps
                try:
                    result = run.perform(spellings[index], args)
                except Refused:
                    continue
                if size > 20 and model.steps - effort > 20 * size:
                    run.too_costly[signature.name] = (
                        size  # The model is far from linear here.
                    )
                    break
                if gives_object and result:
                    observe(run, result, sweep, inner=True)
                    if sweep and not any(
                        part is result.state for _, part in probes.parts
                    ):
                        drain(run, result, 3, inner=True)
    if suite.watches:
        check_laws(run, subject)
    if subject.sort in suite.comparable and (
        sweep or (size < 10 and run.turn % 5 == 0)
    ):
        check_twin(run, subject)


def drain(run: Run, subject: Subject, most: int, inner: bool = False) -> None:
    """Take elements out, to see those that the observers do not show."""
    drains = [
        method
        for spellings in run.suite.methods.values()
        for method in spellings
        if method.drains and method.signature.result == subject.sort
    ]
    readers = run.suite.readers.get(subject.sort, ())
    if (
        any(len(spellings[0].signature.arguments) > 1 for spellings in readers)
        and len(readers) > 4
    ):
        most //= 5  # Such observers can look anywhere.
    for _ in range(most if drains else 0):
        method, before = drains[run.turn // 7 % len(drains)], subject.state
        try:
            subject = run.perform(method, [subject]) or subject
        except Refused:
            return
        if subject.state is before:
            return
        observe(run, subject, inner=inner)


RUNS: list[Run] = []  # The run of the test in progress.


def build(*steps: Step) -> Any:
    """An object in the state that these calls lead to."""
    return construct(RUNS[-1], steps, trusted=True).real


def construct(run: Run, steps: Sequence[Step], trusted: bool) -> Subject:
    subject = run.functions
    for step in steps:
        subject = (
            run.perform(step.method, arguments(run, step, subject), trusted) or subject
        )
    return subject


def arguments(run: Run, step: Step, current: Subject) -> list[Any]:
    method, given = step.method, list(step.args)
    if method.at is not None:
        given.insert(method.at, ITSELF)
    args = []
    for sort, each in zip(method.signature.arguments, given, strict=True):
        if sort not in run.suite.objects:
            args.append(run.suite.abstract(sort, each))
            run.recent.append((sort, args[-1]))
        else:
            is_route = type(each) is list and bool(each) and isinstance(each[0], Step)
            if is_route:
                args.append(construct(run, each, trusted=False))
            else:
                args.append(current if each is ITSELF else subject_of(run, each))
    return args


def quietly(*steps: Step) -> list[Step]:
    """The steps with no observer read between them, since reading may mend what is wrong."""
    return [step._replace(observed=False) for step in steps]


def play(*steps: Any) -> None:
    """Make the calls, and after each one compare every observer with the model."""
    run = RUNS[-1]
    current, earlier, refusal = run.functions, list[Subject](), None
    parted = -2  # The step at which another object last came to be set aside.
    for index, step in enumerate(steps):
        if step is SWEEP:
            observe(run, current, sweep=True)
            for sibling in earlier[-2:-1] if steps[index - 1] is BACK else ():
                observe(run, sibling, sweep=True)
        elif step is BACK:
            if earlier and earlier[-1].sort == current.sort:
                current, earlier[-1], parted = earlier[-1], current, index
        elif not isinstance(step, Step):
            current = subject_of(run, step)
        elif step.method.at is None or current is not run.functions:
            args = arguments(run, step, current)
            try:
                result = run.perform(step.method, args)
            except Refused as reason:
                result, refusal = None, reason
            objects = [each for each in args if isinstance(each, Subject)]
            count = len(earlier)
            earlier += [each for each in objects if each is not current]
            if isinstance(result, Subject) and result is not current:
                earlier += [current] * (current.sort == result.sort)
                current = result
            parted = index if len(earlier) > count else parted
            if step.observed:
                observe(run, current)
                # They are as they were, whatever happens to the current object.
                most = (
                    2 if index - parted == 1 else index == parted or run.turn % 4 == 0
                )
                for other in earlier[::-1][:most]:
                    observe(run, other)
    for subject in dict.fromkeys([current, *earlier[-2:]]):
        observe(run, subject, sweep=subject is current)
        if subject.sort == current.sort:
            drain(run, subject, 16 if subject is current else 5)
    if not run.checks:
        pytest.skip(str(refusal or "the spec determines nothing that these calls show"))


def call(method: Method, *reals: Any) -> Any:
    """Make one call in the way that the refinement says, and check it against the model."""
    run = RUNS[-1]
    result = run.perform(method, abstracted(run, method.signature.arguments, reals))
    return result.real if isinstance(result, Subject) else result


def abstracted(run: Run, sorts: Sequence[str], reals: Sequence[Any]) -> list[Any]:
    return [
        subject_of(run, real)
        if sort in run.suite.objects
        else run.suite.abstract(sort, real)
        for sort, real in zip(sorts, reals, strict=True)
    ]


def subject_of(run: Run, real: Any) -> Subject:
    found: Subject = next(each for each, _ in reversed(run.made) if each.real is real)
    return found


@contextmanager
def checking() -> Iterator[Run]:
    """A check that passes leaves nothing in the log."""
    run = RUNS[-1]
    run.mark = len(run.log)
    yield run
    del run.log[run.mark :]


def assert_same(*objects: Any) -> None:
    """The objects behave like the last one, which has just been built."""
    with checking() as run:
        pattern = subject_of(run, objects[-1])
        subjects = []
        for real in objects[:-1]:
            known = next((each for each, _ in run.made if each.real is real), None)
            collaborators = known.collaborators if known else {}
            if known is None or known.state is not pattern.state:
                known = Subject(real, pattern.sort, pattern.state, collaborators)
            subjects.append(known)
            observe(run, known)
        if pattern.sort in run.suite.comparable and has_equality(pattern):
            for subject in subjects if run.model.is_closed(pattern.state) else ():
                check_equal(run, subject, pattern)
        for subject in subjects[:1]:
            drain(run, subject, 8)


def minimise(calls: list[Any], replay: Callable[[list[Any]], Any], budget: int) -> None:
    """Leave calls out, but never the last, for as long as a replay of the rest still fails.

    `replay` gives the calls up to the failure, or None. The budget counts the calls replayed.
    """

    def fails_without(*places: int) -> bool:
        nonlocal calls, budget
        budget -= len(calls) - len(places)
        left_out = set(places)
        failing = budget > 0 and replay(
            [c for at, c in enumerate(calls) if at not in left_out]
        )
        calls = failing or calls
        return bool(failing)

    width = len(calls) // 2
    while width and budget > 0:
        before, end = len(calls), len(calls) - 1
        while end > 0:
            fails_without(*range(max(0, end - width), end))
            end = min(end - width, len(calls) - 1)
        if (
            width < 3 and len(calls) < 40
        ):  # Two calls far apart may only matter to each other.
            any(fails_without(i, j) for i in range(len(calls) - 1) for j in range(i))
        width = width // 2 or int(len(calls) < before)


def shrink(run: Run, mismatch: Mismatch) -> tuple[Run, Mismatch]:
    """Replay the failed run with fewer and fewer calls, for as long as it fails."""

    def failing(actions: list[Action]) -> list[Action] | None:
        nonlocal run, mismatch
        again = Run(run.suite, run.judge)
        try:
            replay(again, actions)
        except Mismatch as found:
            run, mismatch = again, found
            return [action for action in again.log if not action.nested]
        finally:
            with suppress(Exception):
                again.close()
        return None

    actions = [action for action in run.log if not action.nested]
    changes = [action for action in actions[:-1] if action.result]
    minimise(failing(changes + actions[-1:]) or actions, failing, budget=60_000)
    return run, mismatch


def replay(run: Run, actions: list[Action]) -> None:
    """An object whose making was left out is stood in for by the one that it was made from."""
    now: dict[Subject, Subject] = {}

    def stand_in(subject: Any) -> Any:
        while isinstance(subject, Subject) and subject not in now and subject.sort:
            subject = subject.origin
        return (
            now.get(subject, run.functions) if isinstance(subject, Subject) else subject
        )

    for action in actions:
        args = [stand_in(each) for each in action.args]
        if None in args:
            continue
        with suppress(Refused):
            if not isinstance(action.doer, Method):
                action.doer(run, *args)
            elif (
                isinstance(result := run.perform(action.doer, args), Subject)
                and action.result
            ):
                now[action.result] = result


class Script:
    """Writes logged calls as the Python that the refinement made of them."""

    def __init__(self, run: Run, named: dict[str, Any]) -> None:
        self.run, self.taken = run, set(named)
        self.locals = {id(value): name for name, value in reversed(named.items())}
        self.names: dict[Any, str] = {}
        # A name is used again once its object is finished with, unless the test has its own names.
        calls = [action for action in run.log if not run.mark]
        self.last_uses = {
            s: each for each in calls for s in each.args if isinstance(s, Subject)
        }

    def lines(self, action: Action, check: str = "") -> list[str]:
        """The action as statements. With `check`, the last of them is the one that fails."""
        if isinstance(action.doer, str):
            return [
                check.replace(
                    "{call}", action.doer.format(*map(self.name, action.args))
                )
            ]
        method: Method = action.doer
        sort, lines = method.signature.result, []
        pairs = zip(method.signature.arguments, action.args, strict=True)
        args = [
            self.name(a) if isinstance(a, Subject) else self.run.show(s, a)
            for s, a in pairs
        ]
        origin = self.run.functions if method.at is None else action.args[method.at]
        owner = action.result or origin
        helpers = {name: self.helper(owner, name) for name in owner.collaborators}
        for name, make in self.run.suite.collaborators.get(sort, {}).items():
            if origin.sort != sort:
                helpers[name] = self.helper(owner, name)
                lines.append(f"{helpers[name]} = {self.code(make, [], helpers)}")
        call = self.code(method.function, args, helpers)
        if check:
            return [
                *lines,
                *check.replace("{call}", self.operand(call, check)).splitlines(),
            ]
        if action.refused:
            return [*lines, "try:", f"    {call}", "except Exception:", "    pass"]
        if action.result and method.gives:
            return [
                *lines,
                call,
                f"{self.name(owner)} = {self.code(method.gives, args, helpers)}",
            ]
        if action.result and action.result is not origin:
            if self.last_uses.get(origin) is action and origin.sort == sort:
                self.names.setdefault(owner, self.name(origin))
            elif owner not in self.names and id(owner.real) not in self.locals:
                self.names[owner] = self.fresh(
                    sort[:1].lower()
                )  # Even if it is an argument again.
            return [*lines, f"{self.name(owner)} = {call}"]
        return [*lines, call]

    def up_to_failure(self, log: list[Action], mismatch: Mismatch) -> list[Action]:
        calls = [action for action in log if isinstance(action.doer, Method | str)]
        if mismatch.check:
            return calls
        # A law was broken: by the last choice, or else by accepting the last change.
        culprits = [at for at, action in enumerate(calls) if action.chosen]
        culprits = culprits or [at for at, action in enumerate(calls) if action.result]
        return calls[: culprits[-1] + 1]

    def check(self, culprit: Action, mismatch: Mismatch) -> str:
        if mismatch.check or culprit.chosen:
            return mismatch.check or f"assert {{call}}{culprit.chosen}"
        return "with pytest.raises(Exception):\n    {call}"

    def name(self, subject: Subject) -> str:
        if type(subject.real) is object:
            return "object()"
        if subject not in self.names:
            known = self.locals.get(id(subject.real))
            same = [
                name
                for each, name in self.names.items()
                if getattr(each, "real", self) is subject.real
            ]
            wish = re.sub(
                r"(?<=.)(?=[A-Z])", "_", subject.sort.partition("[")[0]
            ).lower()
            self.names[subject] = (
                known or next(iter(same), None) or self.fresh(wish[:1] or "other")
            )
        return self.names[subject]

    def helper(self, owner: Subject, name: str) -> str:
        key = (id(owner.collaborators), name)
        if key not in self.names:
            self.names[key] = self.fresh(name)
        return self.names[key]

    def fresh(self, wish: str) -> str:
        options = (
            f"{wish}{number or ''}"
            for number in range(len(self.taken) + 2)
            if number != 1
        )
        name = next(option for option in options if option not in self.taken)
        self.taken.add(name)
        return name

    def code(
        self, function: Callable[..., Any], args: list[str], helpers: dict[str, str]
    ) -> str:
        definition: Any = ast.parse(source_of(function)).body[0]
        statement = definition.body[1 if function.__doc__ else 0]
        parameters = [each.arg for each in definition.args.args]
        values = helpers | dict(zip(parameters, args, strict=False))
        for node in ast.walk(statement):
            if isinstance(node, ast.Name) and node.id in parameters:
                node.id = values[node.id]
        value = statement.value if isinstance(statement, ast.Return) else None
        return ast.unparse(value or statement)

    def operand(self, call: str, check: str) -> str:
        """The call in brackets, if the check's own operator would otherwise take a part of it."""
        if not re.search(r"\{call\}.|not \{", check):
            return call
        top: Any = ast.parse(call).body[0]
        loose = (
            ast.Compare | ast.BoolOp | ast.IfExp | ast.UnaryOp | ast.Await | ast.Lambda
        )
        return f"({call})" if isinstance(top.value, loose) else call


@cache
def source_of(function: Callable[..., Any]) -> str:
    return textwrap.dedent(inspect.getsource(function))


given = SimpleNamespace()  # The fixtures of the test in progress.


def simplest(suite: Suite, drafts: list[list[str]], source: str, verify: bool) -> str:
    """The shortest script that still fails, with plain numbers for the mocks if those will do."""
    pools = {pool.label: pool for pool in suite.elements.values()}
    spelled = re.findall(r"\b(\w+)\[(\d+)\]", "\n".join(drafts[-1]))
    mocks = {
        f"{name}[{rank}]": pools[name][int(rank)]
        for name, rank in spelled
        if name in pools
    }
    fixtures = [name for name in vars(given) if name not in ("Impl", "tmp_path")]

    def written(lines: list[str], plain: dict[str, Any]) -> str:
        text = "\n".join(
            [*(f"# {name} is your pytest fixture." for name in fixtures), *lines]
        )
        text = re.sub(
            r"\b\w+\[\d+\]",
            lambda e: repr(plain[e[0]]) if e[0] in plain else e[0],
            text,
        )
        text = text.replace(
            "given.Impl", getattr(getattr(given, "Impl", None), "__name__", "")
        )
        text = text.replace("dir=given.tmp_path", "").replace("given.", "")
        return standalone(text.splitlines(), source)

    options = [*plain_values(mocks), {}]
    # A script is only tried out where it can neither hang nor leave anything behind.
    if not verify or suite.cleanups or set(vars(given)) - {"Impl"}:
        return written(drafts[-1], options[0])
    scripts = (written(draft, plain) for plain in options for draft in drafts)
    return next(filter(fails_at_its_end, scripts), written(drafts[-1], {}))


def plain_values(elements: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Numbers that are equal, and in order, exactly where the mocks are."""
    mocks: dict[str, Any] = {
        text: each for text, each in elements.items() if isinstance(each, Mock)
    }
    operators = {
        name
        for each in mocks.values()
        for name in vars(type(each))
        if callable(getattr(each, name))
    }
    if any(name.startswith("__") for name in operators - {"__ge__"}):
        return
    ways: list[Callable[[Any], Any]] = [
        lambda e: e.rank,
        hash,
        lambda e: e.rank + 1 if e else 0,
        lambda e: float(e.rank),
    ]
    for way in ways:
        if all(
            (one == other) == (way(one) == way(other))
            and (
                "__ge__" not in vars(type(one))
                or (one >= other) == (way(one) >= way(other))
            )
            for one, other in product(mocks.values(), repeat=2)
            if type(one) is type(other)
        ):
            yield {text: way(each) for text, each in mocks.items()}


def fails_at_its_end(script: str) -> bool:
    namespace: dict[str, Any] = {}
    try:
        *setup, last = ast.parse(script).body
        exec(compile(ast.Module(setup, []), "<reproduction>", "exec"), namespace)
    except Exception:
        return False
    try:
        exec(compile(ast.Module([last], []), "<reproduction>", "exec"), namespace)
    except NameError:
        return False
    except AttributeError as missing:  # A plain number lacks the operations of a mock.
        return not isinstance(missing.obj, int | float)
    except (Exception, pytest.fail.Exception):
        return True
    return False


def standalone(lines: list[str], module_source: str) -> str:
    """The lines, after the imports and definitions that they need from the suite's file."""
    if any("await " in line for line in lines):
        body = textwrap.indent("\n".join(lines), "    ")
        lines = ["import asyncio", "async def main():", body, "asyncio.run(main())"]
    script = "\n".join(lines)
    assigned = {
        n.id
        for n in ast.walk(ast.parse(script))
        if isinstance(getattr(n, "ctx", 0), ast.Store) and isinstance(n, ast.Name)
    }
    wanted, needed = set(re.findall(r"\w+", script)) - assigned, []
    for node in reversed(statements_of(module_source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            start = ast.unparse(node).partition("import ")[0]
            used = [
                n for n in node.names if (n.asname or n.name).split(".")[0] in wanted
            ]
            needed += [f"{start}import {', '.join(map(ast.unparse, used))}"] * bool(
                used
            )
        elif isinstance(node, ast.ClassDef | ast.FunctionDef | ast.Assign):
            name = (
                ast.unparse(node.targets[0])
                if isinstance(node, ast.Assign)
                else node.name
            )
            is_element = isinstance(node, ast.ClassDef) or name == "state_after"
            if name in wanted and (is_element or "= Elements(" in ast.unparse(node)):
                needed.append(ast.unparse(node).replace("\n\n", "\n"))
                wanted |= {
                    each.id for each in ast.walk(node) if isinstance(each, ast.Name)
                }
    return "\n".join([*reversed(needed), script])


@cache
def statements_of(source: str) -> list[ast.stmt]:
    return ast.parse(source).body


def explained(test: Callable[..., None], suite: Suite) -> Callable[..., None]:
    """Gives a test a run of its own, and gives its failure the calls that led there."""

    @wraps(test)
    def run_test(*args: Any, **kwargs: Any) -> None:
        run = Run(suite, judge_choices)
        RUNS.append(run)
        try:
            test(*args, **kwargs)
        except Refused as reason:
            pytest.skip(str(reason))
        except (Exception, pytest.fail.Exception) as failure:
            with suppress(Exception):
                run.close()
            trace = failure.__traceback__ and failure.__traceback__.tb_next
            assert trace is not None
            message = explain(run, test, trace.tb_frame, trace.tb_lineno, failure)
            if not isinstance(failure, Mismatch):
                failure.add_note(message)
                raise
            raise pytest.fail.Exception(message, pytrace=False) from None
        finally:
            RUNS.pop()
            run.close()

    return run_test


def explain(
    run: Run,
    test: Callable[..., None],
    frame: FrameType,
    line: int,
    failure: BaseException,
) -> str:
    """What went wrong, and a script that shows it."""
    mismatch = failure if isinstance(failure, Mismatch) else None
    hung = (
        isinstance(failure, pytest.fail.Exception) and "timeout" in str(failure).lower()
    )
    source = inspect.getsource(inspect.getmodule(frame) or test)
    own = own_statements(source, frame, line)
    used = {
        n: v
        for n, v in frame.f_locals.items()
        if re.search(rf"\b{n}\b", "\n".join(own))
    }
    needed = set(map(id, used.values()))
    if mismatch and not own and sum(bool(action.result) for action in run.log) > 3:
        run, mismatch = shrink(run, mismatch)
    script, about = Script(run, dict(frame.f_locals)), [test.__doc__ or ""]
    headline, advice, last = list[str](), list[str](), list[str]()
    if mismatch:
        *log, culprit = script.up_to_failure(run.log, mismatch)
        log = bearing_on(log, needed | reals_in(culprit.args)) if run.mark else log
        for action in log:
            script.lines(
                action
            )  # Objects get their names in the order of their making.
        last = script.lines(culprit, script.check(culprit, mismatch))
        headline = [f"{script.lines(culprit, '{call}')[-1]} {mismatch}"]
        about += mismatch.axioms.splitlines()
        advice = [
            *hints(log, culprit, bool(own)),
            *raised_at(mismatch.__cause__, frame),
        ]
    else:
        log = [action for action in run.log if isinstance(action.doer, Method)]
        if log and not own:  # A call in the log was cut short.
            needed |= reals_in(log[-1].args)
        log = bearing_on(log, needed)
    parameters = frame.f_code.co_varnames[: frame.f_code.co_argcount]
    middle = [
        f"{name} = {value!r}" for name, value in used.items() if name in parameters
    ] + own
    early = set(run.log[: run.mark] if mismatch else log)
    changes = [each for each in log if each.result or (hung and each is log[-1])]
    drafts = []
    for actions in [changes] if hung else [changes, log]:
        before = [
            text
            for action in actions
            if action in early
            for text in script.lines(action)
        ]
        after = [
            text
            for action in actions
            if action not in early
            for text in script.lines(action)
        ]
        drafts.append([*before, *middle, *after, *last])
    laws = dict.fromkeys(" ".join(each.split()) for each in about if each.strip())
    code = textwrap.indent(simplest(run.suite, drafts, source, verify=not hung), "    ")
    return "\n".join([*headline, *laws, *advice, "", "To reproduce:", code])


def hints(log: list[Action], culprit: Action, has_own_calls: bool) -> Iterator[str]:
    for action in shared([*log, culprit] if len(log) < 40 else [])[:1]:
        name = action.doer.signature.name
        yield (
            f"What `{name}` gives must share nothing that changes with its argument. "
            f"If the class does not promise that, add --bind 'hidden {name}'."
        )
    is_new = sum(bool(action.result) for action in log) == 1 and not has_own_calls
    if is_new and not culprit.refused and not culprit.result:
        yield "If this passes when run alone, a new object shares state with earlier ones."


def raised_at(cause: BaseException | None, frame: FrameType) -> list[str]:
    """The last few frames of the user's code that the exception came through."""
    frames = traceback.extract_tb(cause.__traceback__) if cause else []
    theirs = [each for each in frames if each.filename != frame.f_code.co_filename]
    return ["", "".join(traceback.format_list(theirs[-4:])).rstrip()] if theirs else []


def reals_in(values: Iterable[Any]) -> set[int]:
    return {id(each.real) for each in values if isinstance(each, Subject)}


def shared(log: list[Action]) -> list[Action]:
    """The calls whose result and argument both go on to matter, and one of them to change."""
    found = []
    for at, action in enumerate(log):
        pair = {action.result, action.result and action.result.origin}
        later = log[at + 1 :]
        used = {
            each for other in later for each in other.args if isinstance(each, Subject)
        }
        changes = any(
            other.result in pair and other.result in other.args for other in later
        )
        if action.result not in action.args and pair <= used and changes:
            found.append(action)
    return found


def bearing_on(log: list[Action], needed: set[int]) -> list[Action]:
    """The calls that made or touched the objects with these identities."""
    kept = []
    for action in reversed(log):
        touched = reals_in([*action.args, action.result])
        if touched & needed:
            needed = needed | touched
            kept.append(action)
    return kept[::-1]


def own_statements(source: str, frame: FrameType, line: int) -> list[str]:
    """What the test has run since it last built an object, but for calls that are in the log."""
    namespace = frame.f_globals | frame.f_locals

    def is_logged(node: ast.AST) -> bool:
        if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Name)):
            return False
        function = namespace.get(node.func.id)
        is_ours = getattr(function, "__globals__", None) is frame.f_globals
        return is_ours and node.func.id != "state_after"

    pending: list[Any] = next(
        node.body[1:]
        for node in statements_of(source)
        if isinstance(node, ast.FunctionDef) and node.name == frame.f_code.co_name
    )
    own: list[str] = []
    while pending and (statement := pending.pop(0)).lineno <= line:
        if isinstance(statement, ast.If):
            taken = eval(ast.unparse(statement.test), namespace)
            pending[:0] = statement.body if taken else statement.orelse
        elif not any(map(is_logged, ast.walk(statement))):
            own.append(ast.unparse(statement))
        elif isinstance(statement, ast.Assign):
            own.clear()
    return own


def wrap_tests(
    namespace: dict[str, Any], wrapper: Callable[..., Any], *extra: Any
) -> None:
    """Decorate every test in the file. A fixture would cost more than most of them do."""
    for name, test in namespace.items():
        if name.startswith("test_") and getattr(test, "__globals__", None) is namespace:
            namespace[name] = wrapper(test, *extra)


# The spec, as a model.

model = Model(states=["Cart"])
spec_make = model.constructor("make: --> Cart")
spec_add = model.constructor(
    "add: Cart Product int --> Cart",
    domain=lambda c, p, n: not spec_is_paid(c) and n > 0,
)
spec_pay = model.constructor(
    "pay: Cart --> Cart", domain=lambda c: not spec_is_paid(c) and not spec_is_empty(c)
)


@model.operation(
    "remove: Cart Product --> Cart",
    domain=lambda c, p: not spec_is_paid(c) and spec_quantity(c, p) > 0,
)
def spec_remove(cart, q):
    match cart:
        case ["add", c, p, n]:
            return (
                spec_add(spec_remove(c, q), p, n)
                if p != q
                else spec_remove(c, q)
                if spec_quantity(c, q) > 0
                else c
            )


@model.operation("quantity: Cart Product --> int")
def spec_quantity(cart, p):
    """quantity(make(), P) = 0  (cart.congu:22)
    quantity(add(C, P, N), Q) = quantity(C, Q) + N when P = Q else quantity(C, Q)  (cart.congu:23)
    quantity(pay(C), P) = quantity(C, P)  (cart.congu:24)"""
    if model.lacks(cart, "Product", p):
        return spec_quantity(cart, ABSENT)
    match cart:
        case ["make"]:
            return 0
        case ["add", c, product, n]:
            return spec_quantity(c, p) + n if product == p else spec_quantity(c, p)
        case ["pay", c]:
            return spec_quantity(c, p)


@model.operation("size: Cart --> int")
def spec_size(cart):
    """size(make()) = 0  (cart.congu:25)
    size(add(C, P, N)) = size(C) + N  (cart.congu:26)
    size(pay(C)) = size(C)  (cart.congu:27)"""
    match cart:
        case ["make"]:
            return 0
        case ["add", c, _, n]:
            return spec_size(c) + n
        case ["pay", c]:
            return spec_size(c)


@model.operation("isPaid: Cart --> bool")
def spec_is_paid(cart):
    """not isPaid(make())  (cart.congu:28)
    not isPaid(add(C, P, N))  (cart.congu:29)
    isPaid(pay(C))  (cart.congu:30)"""
    match cart:
        case ["make"]:
            return False
        case ["add", _, _, _]:
            return False
        case ["pay", _]:
            return True


@model.operation("isEmpty: Cart --> bool")
def spec_is_empty(c):
    return spec_size(c) == 0


same = Likeness(model).same

# How each operation is called.

suite = Suite(model, objects=["Cart"], elements={"Product": P})


@suite.binds(spec_make)
def make():
    return Cart()


@suite.binds(
    spec_add,
    style="does",
    causes=[
        (RuntimeError, lambda c, p, n: spec_is_paid(c)),
        (ValueError, lambda c, p, n: n < 1),
    ],
)
def add(c, p, n):
    """add(C, P, N) if not isPaid(C) and N > 0  (cart.congu:17)"""
    c.add(p, n)


@suite.binds(spec_pay, style="does")
def pay(c):
    """pay(C) if not isPaid(C) and not isEmpty(C)  (cart.congu:19)"""
    c.pay()


@suite.binds(spec_remove, style="does")
def remove(c, p):
    """remove(C, P) if not isPaid(C) and quantity(C, P) > 0  (cart.congu:18)"""
    c.remove(p)


@suite.binds(spec_quantity)
def quantity(c, p):
    return c.quantity(p)


@suite.binds(spec_size)
def size(c):
    return len(c)


@suite.binds(spec_is_paid)
def is_paid(c):
    return c.is_paid


wrap_tests(globals(), explained, suite)
