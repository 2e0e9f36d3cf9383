// SortedSet as GenT puts a specification to Alloy: a table of atoms for each sort, and a field
// for each operation. `insert` is partial, because a total one would have no finite model.
// benchmarks/alloy.py appends one `run` for each goal.

sig Orderable { geq: set Orderable }

sig SortedSet {
  insert: Orderable -> lone SortedSet,
  isIn: set Orderable,
  largest: lone Orderable
}

one sig Start { empty: one SortedSet, isEmpty: set SortedSet }

pred emptied[s: SortedSet] { s in Start.isEmpty }

// An atomic formula with an undefined term is false.
pred same[a, b: univ] { some a and a = b }
pred atLeast[a, b: Orderable] { some a and some b and b in a.geq }

fact totalOrder {
  all e, f: Orderable | atLeast[e, f] and atLeast[f, e] implies e = f
  all e, f: Orderable | e = f implies atLeast[e, f]
  all e, f: Orderable | not atLeast[f, e] implies atLeast[e, f]
  all e, f, g: Orderable | atLeast[e, f] and atLeast[f, g] implies atLeast[e, g]
}

fact everySetIsConstructed {
  SortedSet = Start.empty.*{ s, t: SortedSet | t in s.insert[Orderable] }
}

fact domains {
  all s: SortedSet | some s.largest iff not emptied[s]
}

// Each axiom binds only where its constructor terms are in the table.
fact axioms {
  emptied[Start.empty]
  no Start.empty.isIn
  all s: SortedSet, e: Orderable | let t = s.insert[e] | some t implies {
    not emptied[t]
    all f: Orderable | f in t.isIn iff (e = f or f in s.isIn)
    emptied[s] implies t.largest = e
    not emptied[s] and atLeast[e, s.largest] implies t.largest = e
    not emptied[s] and not atLeast[e, s.largest] implies t.largest = s.largest
    all f: Orderable | let u = t.insert[f], v = s.insert[f].insert[e] | some u implies {
      e = f implies u = t
      some v implies u = v
    }
  }
}
