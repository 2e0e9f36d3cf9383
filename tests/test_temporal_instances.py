"""The engine's monitors take on values as they come. That must equal one monitor for each value."""

from itertools import product
from random import Random

from gent.engine.oracles.monitors import Monitor, Variable
from gent.engine.sorts import Integers, Objects

NUMBERS = Integers("int")
ATOMS = {"a(X)": ["a", Variable(0)], "a(Y)": ["a", Variable(1)], "b": ["b", *map(Variable, (0, 1))]}
LETTERS = ["_", "a(X)", "a(Y)", "a(X) & a(Y)", "b"]


def letter(event, x, y):
    holding = {"a(X)": event == ("a", x), "a(Y)": event == ("a", y), "b": event == ("b", x, y)}
    return " & ".join(atom for atom, holds in holding.items() if holds) or "_"


def test_instances_agree_with_a_monitor_for_each_pair_of_values():
    random, verdicts = Random(0), set()
    for _ in range(150):
        ends = [0, 1, 2] * 8 + ["broken"]
        moves = [{each: random.choice(ends) for each in LETTERS} for _ in range(3)]
        monitor = Monitor("m", Objects("S"), moves, {"X": NUMBERS, "Y": NUMBERS}, ATOMS)
        instances, states = monitor.start(), dict.fromkeys(product(range(6), repeat=2), 0)
        for _ in range(10):
            values = random.choices(range(4), k=random.choice((1, 2)))
            event = ("ab"[len(values) - 1], *values)
            states = {pair: moves[state][letter(event, *pair)] for pair, state in states.items()}
            advance = monitor.advance(instances, event, {})
            verdicts.add(bool(advance.broken))
            assert bool(advance.broken) == ("broken" in states.values())
            if advance.broken:
                break
            instances = advance.instances
            assert set().union(*instances.values()) == set(states.values())
    assert verdicts == {False, True}
