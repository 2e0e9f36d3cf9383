"""On random specs, no right class fails, and no mutant passes unless it is equivalent."""

from itertools import product
from random import Random

import pytest

FIELDS = ("a", "b", "c")
CHANGES = ("up", "move", "turn")
SHOWN = FIELDS[:2]  # The last is hidden, and shows only through later calls.


def term(random, depth=2):
    """As text that is both ConGu and Python, once the fields are spelt."""
    if depth == 0 or random.random() < 0.3:
        return random.choice([*(f"{{{each}}}" for each in FIELDS), "N", "1", "2"])
    form = random.choice(["({} + {})", "({} - {})", "min({}, {})", "max({}, {})"])
    return form.format(term(random, depth - 1), term(random, depth - 1))


def machine(random):
    """For each change: its domain, and each field's new value."""
    return {
        name: {
            "domain": f"{term(random, 1)} {random.choice(['<', '<=', '>='])} "
            f"(N + {random.randint(1, 3)})",
            **{
                field: term(random) if random.random() < 0.6 else f"{{{field}}}" for field in FIELDS
            },
        }
        for name in CHANGES
    }


def algebraic(changes):
    spelt = {field: f"{field}(M)" for field in FIELDS}
    domains = [f"{n}(M, N) if {each['domain'].format(**spelt)};" for n, each in changes.items()]
    axioms = [f"{field}(make()) = 0;" for field in FIELDS]
    for (name, each), field in product(changes.items(), FIELDS):
        axioms.append(f"{field}({name}(M, N)) = {each[field].format(**spelt)};")
    return f"""specification It sorts It
        constructors make: --> It; {", ".join(CHANGES)}: It int -->? It;
        observers {", ".join(FIELDS)}: It --> int;
        domains M: It; N: int; {" ".join(domains)}
        axioms {" ".join(axioms)}
    end specification
    refinement It hidden c; end refinement"""


def with_state(changes):
    spelt = {field: field for field in FIELDS}
    entries = [
        f"{name}(N: int) if {each['domain']} do {', '.join(f'{f} := {each[f]}' for f in FIELDS)};"
        for name, each in changes.items()
    ]
    return f"""specification It
        state a, b, c: int = 0;
        operations {" ".join(entries).format(**spelt)}
    end specification
    refinement It a(x) is x.a; b(x) is x.b; end refinement"""


def source(changes):
    lines = ["class It:", "    a = b = c = 0"]
    for name, each in changes.items():
        lines += [f"    def {name}(x, N):", f"        if not {each['domain']}: raise ValueError"]
        lines.append(f"        x.a, x.b, x.c = {', '.join(each[field] for field in FIELDS)}")
    return "\n".join(lines).format(**{field: f"x.{field}" for field in FIELDS})


def behaviour(changes):
    """All that three calls on small numbers show."""
    namespace = {}
    exec(source(changes), namespace)  # noqa: S102
    seen = []
    for calls in product(product(CHANGES, range(-1, 4)), repeat=3):
        it = namespace["It"]()
        for name, number in calls:
            try:
                getattr(it, name)(number)
            except ValueError:
                seen.append("refused")
            seen.append([getattr(it, field) for field in SHOWN])
    return seen


@pytest.mark.parametrize("seed", range(6))
def test_right_classes_pass_and_mutants_fail(project, seed):
    random = Random(seed)
    changes = machine(random)
    project.write("it.py", source(changes))
    spec = (algebraic, with_state)[seed % 2](changes)
    project.test(spec, "it.It", depth="quick").assert_passed()
    right, tried = behaviour(changes), 0
    while tried < 3:
        name, part = random.choice(CHANGES), random.choice(["domain", *FIELDS])
        mutant = changes | {name: changes[name] | {part: machine(random)[name][part]}}
        if behaviour(mutant) != right:
            tried += 1
            project.write("it.py", source(mutant))
            assert project.run("-x").failed, source(mutant)
