# Written by gent. Change its source and run gent again; edits here will be lost.
# ruff: noqa: PGH004
# ruff: noqa
# fmt: off
"""What the tests in test_cart.py stand on."""

from shop.cart import Cart

from .engine.methods import System
from .engine.model import ABSENT, Equality, Model
from .engine.sorts import Booleans, Integers, Objects
from .engine.specs import SpecSuite

VERSION = "0.2.0"


model = Model(states=['Cart'])


spec_make = model.constructor('make: --> Cart')


spec_add = model.constructor('add: Cart Product int --> Cart', domain=lambda c, p, n: not spec_is_paid(c) and n > 0)


spec_pay = model.constructor('pay: Cart --> Cart', domain=lambda c: not spec_is_paid(c) and not spec_is_empty(c))


@model.operation('remove: Cart Product --> Cart', domain=lambda c, p: not spec_is_paid(c) and spec_quantity(c, p) > 0)
def spec_remove(cart, q):
    match cart:
        case ['add', c, p, n] :
            return spec_add(spec_remove(c, q), p, n) if p != q else spec_remove(c, q) if spec_quantity(c, q) > 0 else c


@model.operation('quantity: Cart Product --> int')
def spec_quantity(cart, p):
    if model.lacks(cart, 'Product', p):
        return spec_quantity(cart, ABSENT)
    match cart:
        case ['make'] :
            return 0
        case ['add', c, product, n] :
            return spec_quantity(c, p) + n if product == p else spec_quantity(c, p)
        case ['pay', c] :
            return spec_quantity(c, p)


@model.operation('size: Cart --> int')
def spec_size(cart):
    match cart:
        case ['make'] :
            return 0
        case ['add', c, _, n] :
            return spec_size(c) + n
        case ['pay', c] :
            return spec_size(c)


@model.operation('isPaid: Cart --> bool')
def spec_is_paid(cart):
    match cart:
        case ['make'] :
            return False
        case ['add', _, _, _] :
            return False
        case ['pay', _] :
            return True


@model.operation('isEmpty: Cart --> bool')
def spec_is_empty(c):
    return spec_size(c) == 0


same = Equality(model).same


def make_suite(P):
    sorts = {}
    sorts["int"] = Integers("int")
    sorts["bool"] = Booleans("bool")
    sorts["Product"] = P
    sorts["Cart"] = Objects("Cart", comparable=False)
    imports = ["from shop.cart import Cart"]
    system = System(globals(), imports, awaits=False)
    suite = SpecSuite(system, model, same, sorts, effort=1)
    suite.oracle.shapes["Cart"].size = "size"

    # How each operation is called.
    suite.bind("make", "", "Cart()")
    suite.bind(
        "add", "c, p, n", "c.add(p, n)", "does",
        raises=[(("RuntimeError",), lambda c, p, n: spec_is_paid(c)), (("ValueError",), lambda c, p, n: n < 1)],
    )
    suite.bind("pay", "c", "c.pay()", "does")
    suite.bind("remove", "c, p", "c.remove(p)", "does")
    suite.bind("quantity", "c, p", "c.quantity(p)")
    suite.bind("size", "c", "len(c)")
    suite.bind("isPaid", "c", "c.is_paid")

    # What a failure quotes.
    suite.quote(
        "quantity_after_make", "quantity(make(), P) = 0", "cart.congu", ("quantity",),
    )
    suite.quote(
        "quantity_after_add",
        "quantity(add(C, P, N), Q) = quantity(C, Q) + N when P = Q else quantity(C, Q)",
        "cart.congu", ("quantity",),
    )
    suite.quote(
        "quantity_after_pay", "quantity(pay(C), P) = quantity(C, P)", "cart.congu",
        ("quantity",),
    )
    suite.quote("size_after_make", "size(make()) = 0", "cart.congu", ("size",))
    suite.quote(
        "size_after_add", "size(add(C, P, N)) = size(C) + N", "cart.congu", ("size",),
    )
    suite.quote("size_after_pay", "size(pay(C)) = size(C)", "cart.congu", ("size",))
    suite.quote("is_paid_after_make", "not isPaid(make())", "cart.congu", ("isPaid",))
    suite.quote(
        "is_paid_after_add", "not isPaid(add(C, P, N))", "cart.congu", ("isPaid",),
    )
    suite.quote("is_paid_after_pay", "isPaid(pay(C))", "cart.congu", ("isPaid",))
    suite.quote(
        "remove_after_add",
        "remove(add(C, P, N), Q) = add(remove(C, Q), P, N) when P != Q else remove(C, Q) when quantity(C, Q) > 0 else C",
        "cart.congu", ("remove",),
    )
    suite.quote(
        "is_empty_and_size", "isEmpty(C) iff size(C) = 0", "cart.congu", ("isEmpty",),
    )
    suite.quote(
        "add_domain", "add(C, P, N) if not isPaid(C) and N > 0", "cart.congu",
        ("domain of add",),
    )
    suite.quote(
        "remove_domain", "remove(C, P) if not isPaid(C) and quantity(C, P) > 0",
        "cart.congu", ("domain of remove",),
    )
    suite.quote(
        "pay_domain", "pay(C) if not isPaid(C) and not isEmpty(C)", "cart.congu",
        ("domain of pay",),
    )
    suite.lines = [22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 34, 17, 18, 19]

    # The calls of each checker, as programs.
    suite.state("new_cart", (0, "make"))
    suite.state("after_add_p0_1", (0, "make"), (0, "add", 0, 0, 1))
    suite.state("after_add_p1_1", (0, "make"), (0, "add", 0, 1, 1))
    suite.state(
        "after_add_p0_1_add_p1_2", (0, "make"), (0, "add", 0, 0, 1),
        (0, "add", 0, 1, 2),
    )
    suite.state("after_add_p0_1_pay", (0, "make"), (0, "add", 0, 0, 1), (0, "pay", 0))
    suite.case(
        "test_life_cycle", "", (0, "make"), (0, "add", 0, 0, 1), (0, "add", 0, 0, 2),
        (None, "quantity", 0, 0), (None, "size", 0), (None, "isPaid", 0),
        (0, "remove", 0, 0), (0, "add", 0, 0, 1), (0, "pay", 0), ("look", 0),
    )
    suite.case("test_quantity_after_make", "", (0, "make"), (None, "quantity", 0, 0))
    suite.case(
        "test_quantity_after_add", "p0", (0, "new_cart"), (0, "add", 0, 0, 1),
        (None, "quantity", 0, 0),
    )
    suite.case(
        "test_quantity_after_add", "p1", (0, "new_cart"), (0, "add", 0, 0, 1),
        (None, "quantity", 0, 1),
    )
    suite.case(
        "test_quantity_after_pay", "after_add_p0_1-p0", (0, "after_add_p0_1"),
        (0, "pay", 0), (None, "quantity", 0, 0),
    )
    suite.case(
        "test_quantity_after_pay", "after_add_p0_1_add_p1_2-p2",
        (0, "after_add_p0_1_add_p1_2"), (0, "pay", 0), (None, "quantity", 0, 2),
    )
    suite.case("test_size_after_make", "", (0, "make"), (None, "size", 0))
    suite.case(
        "test_size_after_add", "", (0, "new_cart"), (0, "add", 0, 0, 1),
        (None, "size", 0),
    )
    suite.case(
        "test_size_after_pay", "after_add_p0_1", (0, "after_add_p0_1"), (0, "pay", 0),
        (None, "size", 0),
    )
    suite.case(
        "test_size_after_pay", "after_add_p0_1_add_p1_2",
        (0, "after_add_p0_1_add_p1_2"), (0, "pay", 0), (None, "size", 0),
    )
    suite.case("test_is_paid_after_make", "", (0, "make"), (None, "isPaid", 0))
    suite.case(
        "test_is_paid_after_add", "", (0, "new_cart"), (0, "add", 0, 0, 1),
        (None, "isPaid", 0),
    )
    suite.case(
        "test_is_paid_after_pay", "after_add_p0_1", (0, "after_add_p0_1"),
        (0, "pay", 0), (None, "isPaid", 0),
    )
    suite.case(
        "test_is_paid_after_pay", "after_add_p0_1_add_p1_2",
        (0, "after_add_p0_1_add_p1_2"), (0, "pay", 0), (None, "isPaid", 0),
    )
    suite.case(
        "test_remove_after_add", "p1-after_add_p0_1", (0, "after_add_p0_1"),
        (0, "add", 0, 1, 1), (0, "remove", 0, 0), ("look", 0),
    )
    suite.case(
        "test_remove_after_add", "p0-after_add_p0_1", (0, "after_add_p0_1"),
        (0, "add", 0, 0, 1), (0, "remove", 0, 0), ("look", 0),
    )
    suite.case(
        "test_remove_after_add", "p0-new_cart", (0, "new_cart"), (0, "add", 0, 0, 1),
        (0, "remove", 0, 0), ("look", 0),
    )
    suite.case("test_is_empty_and_size", "new_cart", (0, "new_cart"), (None, "size", 0))
    suite.case(
        "test_is_empty_and_size", "after_add_p0_1", (0, "after_add_p0_1"),
        (None, "size", 0),
    )
    suite.case(
        "test_is_empty_and_size", "after_add_p0_1_pay", (0, "after_add_p0_1_pay"),
        (None, "size", 0),
    )
    suite.case("test_add_domain", "", (0, "new_cart"), (0, "add", 0, 0, 1), ("look", 0))
    suite.case(
        "test_add_is_refused", "after_add_p0_1_pay-1", (0, "after_add_p0_1_pay"),
        (None, "add", 0, 0, 1), ("look", 0),
    )
    suite.case(
        "test_add_is_refused", "after_add_p0_1_pay-0", (0, "after_add_p0_1_pay"),
        (None, "add", 0, 0, 0), ("look", 0),
    )
    suite.case(
        "test_add_is_refused", "new_cart-0", (0, "new_cart"), (None, "add", 0, 0, 0),
        ("look", 0),
    )
    suite.case(
        "test_remove_domain", "", (0, "after_add_p0_1"), (0, "remove", 0, 0),
        ("look", 0),
    )
    suite.case(
        "test_remove_is_refused", "after_add_p0_1_pay-p0", (0, "after_add_p0_1_pay"),
        (None, "remove", 0, 0), ("look", 0),
    )
    suite.case(
        "test_remove_is_refused", "after_add_p0_1_pay-p1", (0, "after_add_p0_1_pay"),
        (None, "remove", 0, 1), ("look", 0),
    )
    suite.case(
        "test_remove_is_refused", "new_cart-p0", (0, "new_cart"),
        (None, "remove", 0, 0), ("look", 0),
    )
    suite.case("test_pay_domain", "", (0, "after_add_p0_1"), (0, "pay", 0), ("look", 0))
    suite.case(
        "test_pay_is_refused", "after_add_p0_1_pay", (0, "after_add_p0_1_pay"),
        (None, "pay", 0), ("look", 0),
    )
    suite.case(
        "test_pay_is_refused", "new_cart", (0, "new_cart"), (None, "pay", 0),
        ("look", 0),
    )

    # The state chart.
    suite.path("transition", (0, "make"), ("look", 0))
    suite.path("transition", (0, "make"), (0, "add", 0, 0, 1), ("look", 0))
    suite.path(
        "transition", (0, "make"), (0, "add", 0, 0, 1), (0, "pay", 0), ("look", 0),
    )
    suite.path("sneak", (0, "make"), (0, "add", 0, 0, 0), ("look", 0))
    suite.path("sneak", (0, "make"), (0, "pay", 0), ("look", 0))
    suite.path("sneak", (0, "make"), (0, "remove", 0, 0), ("look", 0))
    suite.path(
        "transition", (0, "make"), (0, "add", 0, 0, 1), (0, "add", 0, 1, 1),
        ("look", 0),
    )
    suite.path(
        "sneak", (0, "make"), (0, "add", 0, 0, 1), (0, "add", 0, 1, 0), ("look", 0),
    )
    suite.path(
        "sneak", (0, "make"), (0, "add", 0, 0, 1), (0, "remove", 0, 1), ("look", 0),
    )
    suite.path(
        "transition", (0, "make"), (0, "add", 0, 0, 1), (0, "remove", 0, 0),
        ("look", 0),
    )
    suite.path(
        "transition", (0, "make"), (0, "add", 0, 0, 1), (0, "add", 0, 1, 1),
        (0, "remove", 0, 1), ("look", 0),
    )
    suite.path(
        "sneak", (0, "make"), (0, "add", 0, 0, 1), (0, "pay", 0), (0, "add", 0, 1, 1),
        ("look", 0),
    )
    suite.path(
        "sneak", (0, "make"), (0, "add", 0, 0, 1), (0, "pay", 0), (0, "pay", 0),
        ("look", 0),
    )
    suite.path(
        "sneak", (0, "make"), (0, "add", 0, 0, 1), (0, "pay", 0), (0, "remove", 0, 1),
        ("look", 0),
    )
    suite.pairs["add"] = ["add", "pay", "remove"]
    suite.pairs["remove"] = ["add", "pay", "remove"]

    return suite
