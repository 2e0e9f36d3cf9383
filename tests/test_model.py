"""Long states and their shortcuts give just what the rules give."""

import random

import pytest

from gent.analysis.analyse import analyse
from gent.analysis.model.algebra import Given
from gent.analysis.model.evaluator import Evaluator
from gent.analysis.review import review
from gent.analysis.witness.algebra import choose_algebra
from gent.analysis.witness.decide import Decider
from gent.engine.model import Open, Term, Undefined, cells, evaluation, tallies
from gent.engine.model.spines import LongTerm
from gent.language.spec.checker import load, load_core
from gent.language.spec.finder import library
from gent.language.spec.rules import read_rules

# Ways of writing that the library does not use, and rules that leave calls open or stuck.
OWN = {
    "from_the_top": """
        specification Row[Element]
          sorts Row
          constructors nil: --> Row; cons: Element Row --> Row;
          observers
            length, twice: Row --> int;
            nth: int Row -->? Element;
            loose: Row int --> Element;
            cut: Row int -->? Row;
            skip: Row int --> Row;
            holds, lacks: Element Row;
            times, place: Row Element --> int;
            bottom: Row -->? Element;
            strip, once: Row Element --> Row;
            blank: Row;
          domains
            R: Row; I: int;
            nth(I, R) if 0 <= I and I < length(R);
            cut(R, I) if 0 <= I and I < length(R) and not 2 * I = length(R);
            bottom(R) if not blank(R);
          axioms
            R: Row; E, F: Element; I: int;
            length(nil()) = 0;  length(cons(E, R)) = 1 + length(R);
            twice(nil()) = 3;  twice(cons(E, R)) = twice(R) + 2;
            blank(nil());  not blank(cons(E, R));
            nth(0, cons(E, R)) = E;  nth(I, cons(E, R)) = nth(I - 1, R) if I > 0;
            loose(cons(E, R), I) = E when 3 * I = twice(R) else loose(R, I);
            cut(cons(E, R), I) = R when I = 0 else cons(E, cut(R, I - 1));
            skip(cons(E, R), I) = cons(E, R) when I <= 0 else skip(R, I - 2);
            not holds(F, nil());  holds(F, cons(E, R)) iff holds(F, R) or F = E;
            lacks(F, nil());  lacks(F, cons(E, R)) iff E != F and lacks(F, R);
            times(nil(), F) = 0;  times(cons(E, R), F) = times(R, F) + (1 when E = F else 0);
            place(cons(E, R), E) = 0;  place(cons(E, R), F) = place(R, F) + 1 if E != F;
            bottom(cons(E, nil())) = E;  bottom(cons(F, cons(E, R))) = bottom(cons(E, R));
            strip(nil(), F) = nil();
            strip(cons(E, R), F) = cons(E, strip(R, F)) if not E = F;
            strip(cons(E, R), F) = strip(R, F) if F = E;
            once(cons(E, R), F) = R when E = F and lacks(F, R) else cons(E, once(R, F));
        end specification""",
    "numbers": """
        specification Ledger
          sorts Ledger
          constructors open: int --> Ledger; post: Ledger int int -->? Ledger;
          observers
            lines, balance, odd: Ledger --> int;
            most, first: Ledger -->? int;
            under, after, since: Ledger int --> int;
            dropMost: Ledger -->? Ledger;
            void, trim, halve: Ledger int --> Ledger;
          domains
            L: Ledger; A, B: int;
            post(L, A, B) if A != 7 and lines(L) < 45;
            most(L) if lines(L) > 0;  first(L) if lines(L) > 0;  dropMost(L) if lines(L) > 0;
          axioms
            L: Ledger; A, B, N: int;
            lines(open(N)) = 0;  lines(post(L, A, B)) = lines(L) + 1;
            balance(open(N)) = N;  balance(post(L, A, B)) = balance(L) + A - 2 * B;
            odd(open(N)) = 0;  odd(post(L, A, B)) = odd(L) + B when A % 2 = 1 else odd(L);
            most(post(L, A, B)) = B when lines(L) = 0 else max(B, most(L));
            first(post(L, A, B)) = A when lines(L) = 0 or B > most(L) else first(L);
            under(open(N), A) = 0;
            under(post(L, A, B), N) = under(L, N) + 1 when B < N else under(L, N);
            after(post(L, A, B), N) = B when A > N else after(L, N);
            since(open(A), N) = A;
            since(post(L, A, B), N) = 0 when A + B = N else since(L, N) + A;
            dropMost(post(L, A, B)) = L when lines(L) = 0 or B > most(L)
                                 else post(dropMost(L), A, B);
            void(open(A), N) = open(A);
            void(post(L, A, B), N) = void(L, N) when B = N else post(void(L, N), A, B);
            trim(open(A), N) = open(N);
            trim(post(L, A, B), N) = post(post(L, N, N), A, B) when A < N
                                else post(trim(L, N), A, B);
            halve(post(L, A, B), N) = post(L, A / N, B) when A = B else post(halve(L, N), A, B);
        end specification""",
    "descending": """
        specification Pile
          sorts Pile
          constructors none: --> Pile; lay: Pile int -->? Pile;
          observers
            bare: Pile;
            top: Pile -->? int;
            put, take: Pile int --> Pile;
            onto: Pile Pile --> Pile;
          domains
            P: Pile; N: int;
            top(P) if not bare(P);
            lay(P, N) if bare(P) or N < top(P);
          axioms
            P, Q: Pile; M, N: int;
            bare(none());  not bare(lay(P, N));  top(lay(P, N)) = N;
            put(none(), N) = lay(none(), N);
            put(lay(P, M), N) = lay(lay(P, M), N) when N < M else lay(put(P, N), M);
            take(none(), N) = none();
            take(lay(P, M), N) = P when M = N else lay(take(P, N), M);
            onto(P, none()) = P;  onto(P, lay(Q, N)) = lay(onto(P, Q), N);
        end specification""",
}
WITH_STATE = {name for name, path in library().items() if "\n  operations\n" in path.read_text()}
WITH_SPINES = sorted({*library(), *OWN} - {"total_order", "union_find", "value", *WITH_STATE})


@pytest.fixture
def models(tmp_path):
    def make(name):
        source = name
        if name in OWN:
            source = tmp_path / "own.congu"
            source.write_text(OWN[name])
        spec = load_core(source)
        rules, algebra = read_rules(spec), choose_algebra(spec, Given())
        return [Evaluator(spec, rules, algebra).model for _ in range(2)]

    return make


def plain(value):
    """A value that can be compared between models."""
    return tuple(map(plain, value)) if isinstance(value, Term) else value


def outcome(signature, arguments):
    try:
        return signature.value(*arguments)
    except Undefined:
        return "undefined"
    except Open:
        return "open"


def history(model, seed, calls):
    """Random calls on the states that earlier ones gave, with all that can be seen of each."""
    rng = random.Random(seed)
    signatures = list(model.signatures.values())
    makers = [each for each in signatures if each.constructor]
    growers = [each for each in signatures if each.inner and len(each.arguments) > 1]
    asked, states, values = [], [], rng.choice([3, 12, 60])

    def argument(sort):
        if sort in model.states:
            return states[-1] if rng.random() < 0.8 else rng.choice(states)
        return rng.randrange(-values // 3, values) if sort == "int" else rng.randrange(values)

    def ask(name, args):
        asked.append((name, tuple(map(plain, args))))
        return len(asked) % 3

    for _ in range(calls):
        signature = rng.choice(rng.choice([makers, growers, signatures, signatures]))
        if not states and set(signature.arguments) & set(model.states):
            continue
        arguments = [argument(sort) for sort in signature.arguments]
        asked.clear()
        model.believe({}, rng.choice([None, ask]))
        result = outcome(signature, arguments)
        if result == "undefined" and signature.constructor and rng.random() < 0.02:
            result = model.term(signature.name, *arguments)  # As when a class accepts the call.
        seen = [signature.name, [*map(plain, arguments)], plain(result), asked[:]]
        if isinstance(result, Term):
            size, closed = model.size_of(result), model.is_closed(result)
            assert result is model.term(*result)
            seen += [size, closed, [sort for sort, _ in model.parts(result)]]
            grew = not states or size >= model.size_of(states[-1]) - 1
            if size < 40 and (closed or rng.random() < 0.05):
                states.insert(len(states) if grew and closed else 0, result)
        yield seen


@pytest.mark.parametrize("name", WITH_SPINES)
@pytest.mark.parametrize("seed", range(3))
def test_shortcuts_give_what_the_rules_give(models, monkeypatch, name, seed):
    fast, slow = models(name)
    slow.spines.clear()
    (spine,) = fast.spines.values()
    if seed:  # Bring every threshold within reach of small states.
        spine.short = seed % 3
        monkeypatch.setattr(cells, "BLOCK", 5)
        monkeypatch.setattr(tallies, "QUICKER_AFRESH", 2)
    for one, other in zip(history(fast, seed, 300), history(slow, seed, 300), strict=True):
        assert one == other


def filled(model, constructor, size):
    make, grow = model.signatures["make"], model.signatures[constructor]
    state = make.value(*[size for _ in make.arguments])
    for number in range(size):
        state = grow.value(state, *[2 * number for _ in grow.arguments[1:]])
    return state


@pytest.mark.parametrize(
    ("name", "constructor", "operations"),
    [
        ("sorted_list", "append", "add discard delete get index count countBelow"),
        ("queue", "enqueue", "dequeue front"),
        ("mutable_sequence", "append", "insert set delete remove get index"),
        ("mutable_mapping", "entry", "put remove get has"),
        ("lru_cache", "entry", "put use remove"),
        ("priority_queue", "push", "pop peek"),
        ("sorted_set", "addNew", "add discard contains index"),
    ],
)
def test_effort_hardly_grows_with_the_state(models, name, constructor, operations):
    model, _ = models(name)
    state = filled(model, constructor, 3000)
    for operation in operations.split():
        signature = model.signatures[operation]
        for number in (8, 10, 1500, 2998):
            before = model.steps
            result = signature.value(state, *[number for _ in signature.arguments[1:]])
            assert number == 8 or model.steps - before < 150, operation  # The first may sort.
            assert not isinstance(result, Term) or model.is_closed(result)


def test_a_reset_model_counts_as_a_new_one(models):
    used, new = models("sorted_list")
    kept = filled(used, "append", 200)
    list(history(used, 1, 200))
    used.reset()
    for model in (used, new):
        list(history(model, 2, 200))
        model.signatures["add"].value(filled(model, "append", 200), 7)
    assert used.steps == new.steps > 0
    assert filled(used, "append", 200) is kept


def test_a_long_run_keeps_only_what_is_held(models, monkeypatch):
    monkeypatch.setattr(evaluation, "MOST_REMEMBERED", 500)
    model, _ = models("queue")
    model.reset()
    enqueue, dequeue, front = (model.signatures[n].value for n in ("enqueue", "dequeue", "front"))
    held = long = filled(model, "enqueue", 20)
    short = filled(model, "enqueue", 2)
    for number in range(100, 5000):
        long, short = dequeue(enqueue(long, number)), dequeue(enqueue(short, number))
        assert number < 120 or (front(long), front(short)) == (number - 19, number - 1)
    (spine,) = model.spines.values()
    assert max(len(model.terms), len(spine.states), len(spine.values)) < 1000
    assert isinstance(held, LongTerm)
    assert filled(model, "enqueue", 20) is held


TREE = """
    specification Tree
      sorts Tree
      constructors leaf: --> Tree; node: Tree int Tree --> Tree;
      observers label: Tree -->? int; left: Tree -->? Tree; bare, low: Tree; {}
      domains T: Tree; label(T) if not bare(T); left(T) if not bare(T);
      axioms
        T, U: Tree; N: int;
        label(node(T, N, U)) = N;  left(node(T, N, U)) = T;
        bare(T) iff T = leaf();
        not low(leaf());  low(node(T, N, U)) iff T = leaf() and U = leaf();
        {}
    end specification"""


def test_a_call_that_waited_for_a_comparison_is_not_taken_for_a_gap(project):
    counted = "nodes(leaf()) = 0; nodes(node(T, N, U)) = nodes(T) + nodes(U) + 1;"
    path = project.write("tree.congu", TREE.format("nodes: Tree --> int;", counted))
    assert review(analyse(load(path))) == []


def test_comparisons_that_stay_open_take_little_effort(project):
    analysis = analyse(load(project.write("tree.congu", TREE.format("", ""))))
    assert analysis.evaluator.model.steps < 50_000


def test_the_branches_of_a_long_choice_are_witnessed_without_the_solver(project, monkeypatch):
    monkeypatch.delattr(Decider, "_start_proving")
    branches = "".join(f"{n} when N < {7 * n} else " for n in range(60))
    text = f"specification Bands others band: int --> int; axioms N: int; band(N) = {branches} 0;"
    analysis = analyse(load(project.write("bands.congu", f"{text} end specification")))
    assert {each.status for each in analysis.verdicts.values()} == {"witnessed"}
    assert len(analysis.verdicts) > 180
