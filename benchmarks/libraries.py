"""The library's specs on the current releases of published libraries."""

import argparse
import platform
from importlib.metadata import distributions

from benchmarks.processes import installed, markdown
from benchmarks.published import Case, distinct, script_of

STRING_KEYS = "Key in [f'k{n}' for n in range(400)]"
KEYED_BUCKET = (
    "from token_bucket import MemoryStorage",
    "make(n, rate) is Impl(rate, n, MemoryStorage())",
    "take(b, n) does b.consume('key', n)",
)

CASES = (
    Case("sortedcontainers", "sortedcontainers.SortedList", "sorted_list"),
    Case("sortedcontainers", "sortedcontainers.SortedSet", "sorted_set"),
    Case("sortedcontainers", "sortedcontainers.SortedDict", "sorted_mapping"),
    Case("sortedcontainers", "sortedcontainers.SortedKeyList", "sorted_by_key"),
    Case("cachetools", "cachetools.LRUCache", "lru_cache"),
    Case("cachetools", "cachetools.LFUCache", "lfu_cache"),
    Case("cachetools", "cachetools.FIFOCache", "fifo_cache"),
    Case("cachetools", "cachetools.RRCache", "bounded_cache"),
    Case("cachetools", "cachetools.TTLCache", "expiring_cache"),
    Case("bidict", "bidict.OrderedBidict", "ordered_bijection"),
    Case("bidict", "bidict.bidict", "bijection"),
    Case("pyrsistent", "pyrsistent.pmap", "persistent_map"),
    Case("pyrsistent", "pyrsistent.pset", "persistent_set"),
    Case("pyrsistent", "pyrsistent.pvector", "persistent_vector"),
    Case("pyrsistent", "pyrsistent.pdeque", "bounded_deque"),
    Case("pyrsistent", "pyrsistent.pbag", "bag"),
    Case("immutables", "immutables.Map", "persistent_map"),
    Case("frozendict", "frozendict.frozendict", "persistent_map"),
    Case("boltons", "boltons.cacheutils.LRU", "lru_cache"),
    Case("boltons", "boltons.setutils.IndexedSet", "ordered_set"),
    Case("boltons", "boltons.dictutils.OrderedMultiDict", "ordered_multimap"),
    Case("boltons", "boltons.dictutils.OneToOne", "bijection"),
    Case("boltons", "boltons.queueutils.PriorityQueue", "task_queue"),
    Case("ordered-set", "ordered_set.OrderedSet", "ordered_set"),
    Case("multidict", "multidict.MultiDict", "multimap", (STRING_KEYS,)),
    Case("werkzeug", "werkzeug.datastructures.MultiDict", "multimap"),
    Case("lru-dict", "lru.LRU", "lru_cache", ("hidden shallowCopy",)),
    Case("multiset", "multiset.Multiset", "bag"),
    Case("collections-extended", "collections_extended.bag", "bag"),
    Case("intervaltree", "intervaltree.IntervalTree", "interval_tree"),
    Case("portion", "portion.Interval", "interval_set"),
    Case("pygtrie", "pygtrie.CharTrie", "trie"),
    Case("pygtrie", "pygtrie.StringTrie", "path_trie"),
    Case("networkx", "networkx.Graph", "graph"),
    Case("networkx", "networkx.DiGraph", "digraph"),
    Case("more-itertools", "more_itertools.peekable", "iterator"),
    Case("token-bucket", "token_bucket.Limiter", "token_bucket", KEYED_BUCKET),
    Case("", "io.BytesIO", "binary_file"),
    Case("", "io.StringIO", "text_file"),
    Case("", "tempfile.SpooledTemporaryFile", "binary_file"),
    Case("", "tempfile.SpooledTemporaryFile", "text_file"),
    Case("", "collections.Counter", "counter"),
    Case("", "fractions.Fraction", "rational"),
)


def release_of(case: Case) -> str:
    if not case.package:
        return f"Python {platform.python_version()}"
    (release,) = distributions(name=case.package, path=[str(installed(case.package))])
    return release.version


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.libraries", description=__doc__)
    parser.add_argument("packages", nargs="*", help="default: all")
    parser.add_argument("--no-run", action="store_true", help="only count the methods called")
    options = parser.parse_args()
    head = ("Class", "Release", "Spec", "Binds", "Public methods called")
    rows: list[tuple[object, ...]] = [head if options.no_run else (*head, "Tests", "Failed")]
    for case in (each for each in CASES if each.package in (options.packages or [each.package])):
        row = (case.impl, release_of(case), case.spec, len(case.binds), case.methods_called())
        if options.no_run:
            rows.append(row)
            continue
        tested = case.test()
        for failure in distinct(tested.failures):
            alone = "fails alone" if case.reproduces(failure) else "DOES NOT FAIL ALONE"
            print(f"# {case.impl}: {failure.splitlines()[0]} ({alone})\n{script_of(failure)}\n")
        rows.append((*row, tested.tests, len(tested.failures)))
    print(markdown(rows))


if __name__ == "__main__":
    main()
