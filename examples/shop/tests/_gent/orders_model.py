# Written by gent. Change its source and run gent again; edits here will be lost.
# ruff: noqa: PGH004
# ruff: noqa
# fmt: off
"""What the tests in test_orders.py stand on."""

from shop.orders import OrderQueue

from .engine.methods import System
from .engine.model import Equality, Model
from .engine.sorts import Booleans, Integers, Objects
from .engine.specs import SpecSuite

VERSION = "0.2.0"


model = Model(states=['Queue'])


def long_spec_front(state):
    cells = state.cells
    stop = cells.last(high=0)
    if cells.last(high=0) > stop:
        return None
    if stop < 0:
        found = spec_front(cells.base)
    else:
        [field_0] = cells.fields(stop)
        found = field_0
    return found


def long_spec_dequeue(state):
    cells = state.cells
    stop = cells.last(high=0)
    if cells.last(high=0) > stop:
        return None
    if stop < 0:
        found = spec_dequeue(cells.base)
    else:
        below = cells.below(stop)
        found = below
    return cells.rebuild(stop, found)


def long_spec_size(state):
    cells = state.cells
    stop = -1
    found = spec_size(cells.base)
    return found + (cells.top - stop)


spec_enqueue = model.constructor('enqueue: Queue Element --> Queue', spine=lambda cells: True)


@model.operation('front: Queue --> Element', domain=lambda q: not spec_is_empty(q), shortcut=(0, long_spec_front))
def spec_front(queue):
    match queue:
        case ['enqueue', q, e] :
            return e if spec_is_empty(q) else spec_front(q)


@model.operation('dequeue: Queue --> Queue', domain=lambda q: not spec_is_empty(q), shortcut=(0, long_spec_dequeue))
def spec_dequeue(queue):
    match queue:
        case ['enqueue', q, e] :
            return q if spec_is_empty(q) else spec_enqueue(spec_dequeue(q), e)


@model.operation('size: Queue --> int', shortcut=(0, long_spec_size))
def spec_size(queue):
    match queue:
        case ['enqueue', q, _] :
            return spec_size(q) + 1
        case ['make'] :
            return 0


@model.operation('isEmpty: Queue --> bool')
def spec_is_empty(q):
    return spec_size(q) == 0


spec_make = model.constructor('make: --> Queue')


same = Equality(model).same


def make_suite(E):
    sorts = {}
    sorts["int"] = Integers("int")
    sorts["bool"] = Booleans("bool")
    sorts["Element"] = E
    sorts["Queue"] = Objects("Queue", comparable=False)
    imports = ["from shop.orders import OrderQueue", "E = dict(enumerate([None], 2))"]
    system = System(globals(), imports, awaits=False)
    suite = SpecSuite(system, model, same, sorts, effort=0.25)
    suite.oracle.shapes["Queue"].size = "size"

    # How each operation is called.
    suite.bind("enqueue", "q, e", "q.enqueue(e)", "does")
    suite.bind("front", "q", "q.front()")
    suite.bind(
        "dequeue", "q", "q.dequeue()", "does",
        returns=[("Element", lambda q: spec_front(q))], shows=("front",),
    )
    suite.bind("size", "q", "len(q)")
    suite.bind("isEmpty", "q", "not q")
    suite.bind("make", "", "OrderQueue()")

    # What a failure quotes.
    suite.quote(
        "front_after_enqueue", "front(enqueue(Q, E)) = E when isEmpty(Q) else front(Q)",
        "queue.congu", ("front",),
    )
    suite.quote(
        "dequeue_after_enqueue",
        "dequeue(enqueue(Q, E)) = Q when isEmpty(Q) else enqueue(dequeue(Q), E)",
        "queue.congu", ("dequeue",),
    )
    suite.quote(
        "size_after_enqueue", "size(enqueue(Q, E)) = size(Q) + 1", "queue.congu",
        ("size",),
    )
    suite.quote(
        "is_empty_and_size", "isEmpty(Q) iff size(Q) = 0", "queue.congu", ("isEmpty",),
    )
    suite.quote("size_after_make", "size(make()) = 0", "queue.congu", ("size",))
    suite.quote(
        "front_domain", "front(Q) if not isEmpty(Q)", "queue.congu",
        ("domain of front",),
    )
    suite.quote(
        "dequeue_domain", "dequeue(Q) if not isEmpty(Q)", "queue.congu",
        ("domain of dequeue",),
    )
    suite.lines = [20, 21, 22, 23, 44, 16, 17]

    # The calls of each checker, as programs.
    suite.state("empty_queue", (0, "make"))
    suite.state("holding_e0", (0, "make"), (0, "enqueue", 0, 0))
    suite.state(
        "holding_e0_e1", (0, "make"), (0, "enqueue", 0, 0), (0, "enqueue", 0, 1),
    )
    suite.state(
        "holding_e1_e2", (0, "make"), (0, "enqueue", 0, 1), (0, "enqueue", 0, 2),
    )
    suite.case(
        "test_life_cycle", "", (0, "make"), (0, "enqueue", 0, 1), (0, "enqueue", 0, 2),
        (None, "front", 0), (None, "size", 0), (None, "isEmpty", 0), (0, "dequeue", 0),
        ("look", 0),
    )
    suite.case(
        "test_front_after_enqueue", "empty_queue-e0", (0, "empty_queue"),
        (0, "enqueue", 0, 0), (None, "front", 0),
    )
    suite.case(
        "test_front_after_enqueue", "holding_e0-e0", (0, "holding_e0"),
        (0, "enqueue", 0, 0), (None, "front", 0),
    )
    suite.case(
        "test_front_after_enqueue", "holding_e0_e1-e2", (0, "holding_e0_e1"),
        (0, "enqueue", 0, 2), (None, "front", 0),
    )
    suite.case(
        "test_dequeue_after_enqueue", "empty_queue-e0", (0, "empty_queue"),
        (0, "enqueue", 0, 0), (0, "dequeue", 0), ("look", 0),
    )
    suite.case(
        "test_dequeue_after_enqueue", "holding_e0-e0", (0, "holding_e0"),
        (0, "enqueue", 0, 0), (0, "dequeue", 0), ("look", 0),
    )
    suite.case(
        "test_dequeue_after_enqueue", "holding_e0_e1-e2", (0, "holding_e0_e1"),
        (0, "enqueue", 0, 2), (0, "dequeue", 0), ("look", 0),
    )
    suite.case(
        "test_size_after_enqueue", "empty_queue-e0", (0, "empty_queue"),
        (0, "enqueue", 0, 0), (None, "size", 0),
    )
    suite.case(
        "test_size_after_enqueue", "holding_e0_e1-e2", (0, "holding_e0_e1"),
        (0, "enqueue", 0, 2), (None, "size", 0),
    )
    suite.case(
        "test_is_empty_and_size", "empty_queue", (0, "empty_queue"),
        (None, "isEmpty", 0),
    )
    suite.case(
        "test_is_empty_and_size", "holding_e0", (0, "holding_e0"), (None, "isEmpty", 0),
    )
    suite.case(
        "test_is_empty_and_size", "holding_e0_e1", (0, "holding_e0_e1"),
        (None, "isEmpty", 0),
    )
    suite.case("test_size_after_make", "", (0, "make"), (None, "size", 0))
    suite.case("test_front_domain", "", (0, "holding_e0"), (None, "front", 0))
    suite.case(
        "test_front_is_refused", "", (0, "empty_queue"), (None, "front", 0),
        ("look", 0),
    )
    suite.case(
        "test_dequeue_domain", "", (0, "holding_e0"), (0, "dequeue", 0), ("look", 0),
    )
    suite.case(
        "test_dequeue_is_refused", "", (0, "empty_queue"), (None, "dequeue", 0),
        ("look", 0),
    )

    # The state chart.
    suite.path("transition", (0, "make"), ("look", 0))
    suite.path("transition", (0, "make"), (0, "enqueue", 0, 0), ("look", 0))
    suite.path("sneak", (0, "make"), (None, "front", 0), ("look", 0))
    suite.path("sneak", (0, "make"), (0, "dequeue", 0), ("look", 0))
    suite.path(
        "transition", (0, "make"), (0, "enqueue", 0, 0), (0, "enqueue", 0, 1),
        ("look", 0),
    )
    suite.path(
        "transition", (0, "make"), (0, "enqueue", 0, 0), (0, "dequeue", 0), ("look", 0),
    )
    suite.path(
        "transition", (0, "make"), (0, "enqueue", 0, 0), (0, "enqueue", 0, 1),
        (0, "dequeue", 0), ("look", 0),
    )
    suite.pairs["enqueue"] = ["enqueue", "dequeue"]
    suite.pairs["dequeue"] = ["enqueue", "dequeue"]

    return suite
