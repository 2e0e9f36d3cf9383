"""Specs of shapes other than a container's: each right class passes, and each wrong one fails."""

import pytest

from specs import changed

NUMBERS = (
    """specification Nat sorts Nat
      constructors zero: --> Nat; succ: Nat --> Nat;
      observers toInt: Nat --> int; isZero: Nat; plus, times, power: Nat Nat --> Nat;
      axioms N, M: Nat;
        toInt(zero()) = 0; toInt(succ(N)) = toInt(N) + 1; isZero(N) iff N = zero();
        plus(N, zero()) = N; plus(N, succ(M)) = succ(plus(N, M));
        times(N, zero()) = zero(); times(N, succ(M)) = plus(times(N, M), N);
        power(N, zero()) = succ(zero()); power(N, succ(M)) = times(power(N, M), N);
    end specification""",
    """
    class It(int):
        succ = lambda n: It(n + 1)
        to_int = lambda n: int(n)
        is_zero = lambda n: not n
        plus = lambda n, m: It(n + m)
        times = lambda n, m: It(n * m)
        power = lambda n, m: It(n**m)
    """,
    ("It(n**m)", "It(n and n**m)"),
)

TREES = (
    """specification Tree[Element] sorts Tree
      constructors leaf: Element --> Tree; fork: Tree Tree --> Tree;
      observers count: Tree --> int; first: Tree --> Element; graft: Tree Tree --> Tree;
      axioms L, R, T: Tree; E: Element;
        count(leaf(E)) = 1; count(fork(L, R)) = count(L) + count(R);
        first(leaf(E)) = E; first(fork(L, R)) = first(L);
        graft(leaf(E), T) = T; graft(fork(L, R), T) = fork(graft(L, T), graft(R, T));
    end specification""",
    """
    class It:
        def __init__(self, *parts): self.parts = parts
        def fork(self, other): return It(self, other)
        def count(self): return sum(p.count() for p in self.parts) if self.parts[1:] else 1
        def first(self): return self.parts[0].first() if self.parts[1:] else self.parts[0]
        def graft(self, t): return It(*(p.graft(t) for p in self.parts)) if self.parts[1:] else t
        def __eq__(self, other): return isinstance(other, It) and self.parts == other.parts
    """,
    ("self.parts == other.parts", "self.count() == other.count()"),
)

GRAPHS = (
    """specification Graph[Node] sorts Graph
      constructors make: --> Graph; link: Graph Node Node -->? Graph;
      observers path: Graph Node Node;
      domains G: Graph; A, B: Node; link(G, A, B) if not path(G, B, A);
      axioms G: Graph; A, B, C, D: Node;
        path(make(), A, B) iff A = B;
        path(link(G, A, B), C, D) iff path(G, C, D) or path(G, C, A) and path(G, B, D);
    end specification""",
    """
    class It:
        def __init__(self): self.next = {}
        def link(self, a, b):
            assert not self.path(b, a)
            self.next.setdefault(a, set()).add(b)
        def path(self, a, b, left=999):
            return a == b or left and any(self.path(n, b, left - 1) for n in self.next.get(a, ()))
    """,
    ("999", "4"),
)

LUCK = (
    """specification Purse sorts Purse
      constructors make: --> Purse; win: Purse --> Purse; merge: Purse Purse --> Purse;
      observers coins: Purse --> int;
      axioms P, Q: Purse;
        coins(make()) = 0; coins(win(P)) > coins(P); coins(merge(P, Q)) = coins(P) + coins(Q);
    end specification""",
    """
    import random
    class It:
        coins = 0
        def win(self): self.coins += random.randint(1, 9)
        def merge(self, other): self.coins += other.coins
    """,
    ("random.randint(1, 9)", "self.coins < 3"),
)

DRAWS = (
    """specification Hat[Element] sorts Hat
      constructors make: --> Hat; add: Hat Element --> Hat;
      observers count: Hat Element --> int; size: Hat --> int;
        some: Hat -->? Element; draw: Hat -->? Hat;
      domains H: Hat; some(H) if size(H) > 0; draw(H) if size(H) > 0;
      axioms H: Hat; E, F: Element;
        size(make()) = 0; size(add(H, E)) = size(H) + 1; add(add(H, E), F) = add(add(H, F), E);
        count(make(), F) = 0; count(add(H, E), F) = count(H, F) + 1 when E = F else count(H, F);
        count(H, some(H)) > 0; add(draw(H), some(H)) = H;
    end specification
    refinement Hat
      draw(h) does h.draw() returns some(h); hidden some; equality unused;
    end refinement""",
    """
    import random
    class It(list):
        add = list.append
        def draw(self): return self.pop(random.randrange(len(self)))
    """,
    ("self.pop(random.randrange(len(self)))", "random.choice(self)"),
)

LAWS_ALONE = (
    """specification Point sorts Point
      constructors make: int int --> Point;
      observers x, y: Point --> int; dot: Point Point --> int;
      axioms A, B: Point; N, M: int; x(make(N, M)) = N; y(make(N, M)) = M; dot(A, B) = dot(B, A);
    end specification""",
    """
    class It:
        def __init__(self, x, y): self.x, self.y = x, y
        def dot(self, other): return self.x * other.x + self.y * other.y
    """,
    ("self.y * other.y", "self.x * other.y"),
)

FALSY_RESULTS = (
    """specification Tank sorts Tank
      constructors make: --> Tank; fill: Tank --> Tank; take: Tank -->? Tank;
      observers level: Tank --> int;
      domains T: Tank; take(T) if level(T) > 0;
      axioms T: Tank; level(make()) = 0; level(fill(T)) = 2; level(take(T)) = level(T) - 1;
    end specification
    refinement Tank take(t) does t.take() refuses False; end refinement""",
    """
    class It:
        level = 0
        def fill(self): self.level = 2
        def take(self):
            if not self.level: return False
            self.level -= 1
            return self.level
    """,
    ("return False", "return None"),
)

SHAPES = {name.lower(): value for name, value in dict(globals()).items() if name.isupper()}


@pytest.mark.parametrize("name", SHAPES)
def test_shape(project, name):
    spec, source, bug = SHAPES[name]
    project.write("it.py", source)
    project.test(spec, "it.It").assert_passed()
    project.write("it.py", changed(source, *bug))
    assert project.test(spec, "it.It", depth="normal").failed


def test_a_library_spec_awaits_a_coroutine(project):
    source = """
    class It(list):
        async def enqueue(self, item): self.append(item)
        async def dequeue(self): return self.pop(0)
    """
    project.write("it.py", source)
    project.test("queue", "it.It", depth="quick").assert_passed()


def test_a_shared_copy_says_how_to_leave_it_out(project):
    source = """
    from collections import UserDict
    class It(UserDict):
        def __copy__(self):
            other = It()
            other.data = self.data
            return other
    """
    project.write("it.py", source)
    project.compile("mutable_mapping", "it.It", bind=["hidden copy"], depth="quick")
    assert "--bind 'hidden shallowCopy'" in project.run("-xk", "short_histories").first_failure


def test_a_short_history_with_a_long_unobserved_run_is_valid_python(project):
    spec = """
        specification Graph[Node]
          sorts Graph
          constructors
            make: --> Graph; addNode: Graph Node --> Graph; link: Graph Node Node -->? Graph;
          observers
            has: Graph Node;
            unlink: Graph Node Node --> Graph;
          domains
            G: Graph; A, B, X, Y: Node;
            link(G, A, B) if has(G, A) and has(G, B);
          axioms
            not has(make(), X);
            has(addNode(G, A), X) iff A = X or has(G, X);
            has(link(G, A, B), X) iff has(G, X);
            unlink(make(), X, Y) = make();
            unlink(addNode(G, A), X, Y) = addNode(unlink(G, X, Y), A);
            unlink(link(G, A, B), X, Y) =
              unlink(G, X, Y) when A = X and B = Y else link(unlink(G, X, Y), A, B);
        end specification
    """
    source = """
        class Graph(set):
            add_node, has = set.add, set.__contains__

            def link(self, a, b):
                if not {a, b} <= self:
                    raise KeyError

            def unlink(self, a, b):
                pass
    """
    project.write("graph.py", source)
    project.test(spec, "graph.Graph", bind="equality unused").assert_passed()
