"""Small specs and classes that several test files use."""

STACK = """
specification Stack[Element]
  sorts Stack[Element]
  constructors
    make: --> Stack[Element];
    push: Stack[Element] Element --> Stack[Element];
  observers
    peek: Stack -->? Element;
    pop: Stack -->? Stack;
    empty: Stack;
  domains
    S: Stack;
    peek(S) if not empty(S);
    pop(S) if not empty(S);
  axioms
    S: Stack; E: Element;
    peek(push(S, E)) = E;
    pop(push(S, E)) = S;
    empty(make());
    not empty(push(S, E));
end specification
"""

STACK_CLASS = """
class Stack:
    def __init__(self):
        self.items = []

    def push(self, item):
        self.items.append(item)

    def pop(self):
        self.items.pop()

    def peek(self):
        return self.items[-1]

    def __len__(self):
        return len(self.items)

    def __eq__(self, other):
        return isinstance(other, Stack) and self.items == other.items
"""

MAXIMA = """
specification Maxima[TotalOrder]
  sorts Maxima
  constructors
    none: --> Maxima;
    note: Maxima Orderable --> Maxima;
  observers
    blank: Maxima;
    contains: Maxima Orderable;
    top: Maxima -->? Orderable;
  domains
    M: Maxima;
    top(M) if not blank(M);
  axioms
    M: Maxima; A, B: Orderable;
    blank(none());
    not blank(note(M, A));
    not contains(none(), A);
    contains(note(M, A), B) iff contains(M, B) or A = B;
    top(note(M, A)) = A if blank(M);
    top(note(M, A)) = A if geq(A, top(M)) and not blank(M);
    top(note(M, A)) = top(M) if not geq(A, top(M)) and not blank(M);
    note(note(M, A), B) = note(M, A) if A = B;
    note(note(M, A), B) = note(note(M, B), A);
end specification
"""


def counter(*axioms, operations="", domains=""):
    """A counter with `up` and `value`, and whatever else is given."""
    return f"""
specification Counter
  sorts Counter
  constructors
    make: --> Counter;
    up: Counter --> Counter;
  observers
    value: Counter --> int;
    {operations}
  domains
    C: Counter; N: int;
    {domains}
  axioms
    C, D: Counter; N, M: int;
    value(make()) = 0;
    value(up(C)) = value(C) + 1;
    {" ".join(f"{axiom};" for axiom in axioms)}
end specification
"""


def changed(text, old, new):
    assert old in text
    return text.replace(old, new)
