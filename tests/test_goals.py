from collections import Counter
from itertools import islice
from random import Random

import pytest

from gent.analysis.analyse import analyse
from gent.analysis.listing import list_goals
from gent.analysis.model.evaluator import Missing
from gent.analysis.solver.finder import Finder
from gent.analysis.solver.session import Session
from gent.analysis.solver.smt import text
from gent.common.errors import GentError, Source
from gent.language.spec.checker import load
from specs import MAXIMA, STACK, counter


def analysed(text):
    return analyse(load(Source("spec.congu", text)))


def statuses(analysis, kind):
    return Counter(v.status for goal, v in analysis.verdicts.items() if goal.kind == kind)


def last_axiom(analysis):
    family = [each for each in analysis.families if each.kind == "axiom"][-1]
    return family, {goal.formula: analysis.verdicts[goal] for goal in family.goals}


def test_minterms_are_witnessed_or_proved_impossible():
    assert statuses(analysed(MAXIMA), "axiom") == {"witnessed": 21, "impossible": 7}


def test_equality_and_domain_goals_are_injected():
    analysis = analysed(STACK)
    assert statuses(analysis, "axiom") == {"witnessed": 4}
    assert statuses(analysis, "domain") == {"witnessed": 4}
    assert statuses(analysis, "equality") == {"witnessed": 8, "impossible": 3}


def test_a_choice_gives_a_goal_for_each_assignment_to_its_condition():
    axiom = "f(C, N) = 1 when N = value(C) or N = 5 else 0"
    family, _ = last_axiom(analysed(counter(axiom, operations="f: Counter int --> int;")))
    assert sum(goal.kind == "axiom" for goal in family.goals) == 4


def test_past_eight_atoms_each_atom_shows_its_own_effect():
    options = " or ".join(f"N = {n}" for n in range(12))
    family, _ = last_axiom(analysed(counter(f"p(N) iff {options}", operations="p: int;")))
    assert not family.exhaustive
    assert sum(goal.kind == "axiom" for goal in family.goals) == 13


def test_z3_finds_the_least_integers():
    axiom = "p(N, M) iff 3 * N = 7 * M + 12345 and M > 100"
    _, verdicts = last_axiom(analysed(counter(axiom, operations="p: int int;")))
    witness = verdicts["p(N, M) and 3 * N = 7 * M + 12345 and M > 100"].witness
    assert list(witness.values()) == [4353, 102]


def test_a_boundary_5000_calls_away_is_reached():
    analysis = analysed(counter(domains="up(C) if value(C) < 5000;"))
    family = next(each for each in analysis.families if each.kind == "domain")
    witnesses = [analysis.verdicts[goal].witness for goal in family.goals]
    sizes = {analysis.evaluator.size(*each.values()) - 1 for each in witnesses}
    assert sizes == {0, 4999, 5000}


def test_a_proof_names_its_axioms_and_lemmas():
    _, verdicts = last_axiom(analysed(counter("p(C) iff value(C) >= 0", operations="p: Counter;")))
    verdict = verdicts["not p(C) and not value(C) >= 0"]
    assert verdict.status == "impossible"
    assert verdict.lemmas == ("value(S) >= 0",)
    assert len(verdict.axioms) == 2


def test_what_z3_cannot_decide_is_undecided():
    axiom = "p(N, M) iff N * N * N = 2 * M * M * M and M > 0"
    _, verdicts = last_axiom(analysed(counter(axiom, operations="p: int int;")))
    assert verdicts["p(N, M) and N * N * N = 2 * M * M * M and M > 0"].status == "undecided"


@pytest.mark.parametrize("rule", ["f(N) = f(N + 1) + 1", "f(N) = f(N * N + 2)", "f(N) = f(1 - N)"])
def test_a_rule_that_never_ends_leaves_its_value_open(rule):
    analysis = analysed(counter(rule, operations="f: int --> int;"))
    assert analysis.evaluator.apply(analysis.spec.by_key["f"], 3) is Missing.OPEN


def test_the_evaluator_copes_with_terms_thousands_deep():
    analysis = analysed(counter())
    evaluator, operations = analysis.evaluator, analysis.spec.by_key
    state = evaluator.apply(operations["make"])
    for _ in range(30_000):
        state = evaluator.apply(operations["up"], state)
    assert evaluator.apply(operations["value"], state) == 30_000


def test_division_is_pythons_in_the_evaluator_and_in_z3():
    axiom = "p(N, M) iff N / M = -400 and N % M = -3"
    analysis = analysed(counter(axiom, operations="p: int int;"))
    n, m = last_axiom(analysis)[1]["p(N, M) and N / M = -400 and N % M = -3"].witness.values()
    assert divmod(n, m) == (-400, -3)
    assert analysis.evaluator.apply(analysis.spec.by_key["p"], 1, 0) is Missing.OPEN


def test_a_part_that_decides_needs_no_other():
    axiom = "p(N) iff 6 / N = 2 or N = 0"
    analysis = analysed(counter(axiom, operations="p: int;"))
    assert analysis.evaluator.apply(analysis.spec.by_key["p"], 0) is True


def test_a_call_with_no_domain_may_be_refused_so_it_makes_no_contradiction():
    spec = counter(
        "value(down(C)) = value(C) - 1", "value(C) >= 0", operations="down: Counter -->? Counter;"
    )
    assert statuses(analysed(spec), "axiom") == {"witnessed": 4}


def generated(random):
    """A type with two mutators, whose rules and domains are drawn at random."""

    def number(*more):
        terms = ["a(S)", "b(S)", "0", "1", "2", *more]
        left, right = random.choice(terms), random.choice(terms)
        return random.choice(
            [left, f"{left} + {right}", f"{left} - {right}", f"{left} / ({right} + 1)"]
        )

    def condition(*more):
        atoms = [f"{number(*more)} {random.choice(['<', '=', '>='])} {number(*more)}" for _ in "ab"]
        return random.choice([atoms[0], " and ".join(atoms), " or not ".join(atoms)])

    return f"""specification T sorts T
      constructors make: --> T; step: T -->? T; feed: T int -->? T;
      observers a, b: T --> int; p: T; q: T int -->? int;
      domains S: T; N: int;
        step(S) if {condition()}; feed(S, N) if {condition("N")}; q(S, N) if {condition("N")};
      axioms S: T; N: int;
        a(make()) = 0; b(make()) = {random.randrange(3)};
        a(step(S)) = {number()}; b(step(S)) = {number()} when {condition()} else b(S);
        a(feed(S, N)) = {number("N")}; b(feed(S, N)) = b(S) + 1;
        p(S) iff {condition()};
        q(S, N) = {number("N")} if {condition("N")};
      end specification"""


@pytest.mark.parametrize("seed", range(12))
def test_the_solver_agrees_with_brute_force(seed):
    try:
        analysis = analysed(generated(Random(seed)))
    except GentError as problems:  # Every generated spec has a model.
        pytest.fail(str(problems))
    finder = Finder(analysis.evaluator)
    for family, classifier in analysis.classifiers.items():
        impossible = [g for g in family.goals if analysis.verdicts[g].status == "impossible"]
        instances = analysis.samples.tuples([each.sort for each in family.variables])
        assert not classifier.search(impossible, instances, 1500)
        for skeletons in islice(finder.skeletons(family), 2) if family.kind != "equality" else ():
            for goal, model in finder.candidates(family, family.goals, skeletons).items():
                readings = classifier.readings(model)
                assert Missing.OPEN in readings or classifier.confirms(goal, model)


@pytest.mark.parametrize("seed", range(8))
def test_z3_gives_the_value_nearest_zero(seed):
    random, session = Random(seed), Session()
    low = random.randint(-3000, 3000)
    high, step, rest = low + random.randint(20, 4000), random.randint(1, 9), random.randint(0, 8)
    fitting = [n for n in range(low, high + 1) if n % step == rest % step]
    bounds = f"(<= {text(low)} n {text(high)}) (= (mod n {step}) {rest % step})"
    session.add(f"(declare-const n Int) (assert (and {bounds}))")
    assert session.check()
    assert session.least(["n"]) == [min(fitting, key=lambda n: (abs(n), n < 0))]


def test_each_proof_has_a_budget_of_its_own():
    lines = range(3)
    axioms = "".join(
        f"stock{i}(receive{j}(D, N)) = stock{i}(D){' + N' * (i == j)};"
        f"stock{i}(ship{j}(D, N)) = stock{i}(D){' - N' * (i == j)};"
        f"sold{i}(receive{j}(D, N)) = sold{i}(D);"
        f"sold{i}(ship{j}(D, N)) = sold{i}(D){' + N' * (i == j)};"
        for i in lines
        for j in lines
    )

    def each(text):
        return "".join(text.replace("#", str(line)) for line in lines)

    analysis = analysed(f"""specification Depot sorts Depot
      constructors make: --> Depot; {each("receive#, ship#: Depot int -->? Depot;")}
      observers {each("stock#, sold#: Depot --> int;")}
      domains D: Depot; N: int; {each("ship#(D, N) if N > 0 and N <= stock#(D);")}
        {each("receive#(D, N) if N > 0 and stock#(D) + N <= 100;")}
      axioms {each("stock#(make()) = 0; sold#(make()) = 0;")} {axioms} end specification""")
    assert statuses(analysis, "domain").keys() == {"witnessed", "impossible"}


def test_a_parameter_may_share_its_name_with_a_spec():
    analysis = analysed(
        """specification Element[Element] extends stack end specification
        specification Outer[Element] extends queue end specification"""
    )
    shown = [value for goal in list_goals(analysis) for value in (goal.witness or {}).values()]
    assert "e0" in shown


def test_rules_that_never_end_cost_a_bounded_effort():
    analysis = analysed(
        """specification Rays sorts Rays
        constructors make: --> Rays; add: Rays int --> Rays;
        observers has: Rays int; free: Rays int --> int;
        axioms R: Rays; A, X: int;
          not has(make(), X);
          has(add(R, A), X) iff A <= X or has(R, X);
          free(R, X) = free(R, X + 1) when has(R, X) else X;
        end specification"""
    )
    assert last_axiom(analysis)[1]["not has(R, X) and free(R, X) = X"].status == "witnessed"
    assert analysis.evaluator.model.wasted < 1_000_000
