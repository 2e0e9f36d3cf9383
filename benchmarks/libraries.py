"""The library's specs on the current releases of published libraries."""

import argparse
from importlib.metadata import distributions

from benchmarks.processes import installed, markdown
from benchmarks.published import Case, distinct, script_of

STRING_KEYS = "Key in [f'k{n}' for n in range(400)]"

CASES = (
    Case("sortedcontainers", "sortedcontainers.SortedList", "sorted_list"),
    Case("sortedcontainers", "sortedcontainers.SortedSet", "sorted_set"),
    Case("sortedcontainers", "sortedcontainers.SortedDict", "sorted_mapping"),
    Case("cachetools", "cachetools.LRUCache", "lru_cache"),
    Case("bidict", "bidict.bidict", "bijection"),
    Case("pyrsistent", "pyrsistent.pmap", "persistent_map"),
    Case("pyrsistent", "pyrsistent.pset", "persistent_set"),
    Case("pyrsistent", "pyrsistent.pvector", "persistent_vector"),
    Case("immutables", "immutables.Map", "persistent_map"),
    Case("frozendict", "frozendict.frozendict", "persistent_map", ("hidden update",)),
    Case("boltons", "boltons.cacheutils.LRU", "lru_cache"),
    Case("boltons", "boltons.setutils.IndexedSet", "ordered_set"),
    Case("boltons", "boltons.dictutils.OrderedMultiDict", "multimap"),
    Case("ordered-set", "ordered_set.OrderedSet", "ordered_set"),
    Case("multidict", "multidict.MultiDict", "multimap", (STRING_KEYS,)),
    Case("werkzeug", "werkzeug.datastructures.MultiDict", "multimap"),
    Case("lru-dict", "lru.LRU", "lru_cache", ("hidden shallowCopy",)),
    Case(
        "multiset",
        "multiset.Multiset",
        "bag",
        ("remove(b, e) does b.remove(e, 1)", "discard(b, e) does b.discard(e, 1)"),
    ),
    Case("collections-extended", "collections_extended.bag", "bag"),
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.libraries", description=__doc__)
    parser.add_argument("packages", nargs="*", help="default: all")
    options = parser.parse_args()
    rows: list[tuple[object, ...]] = [("Class", "Release", "Spec", "Binds", "Tests", "Failed")]
    for case in (each for each in CASES if each.package in (options.packages or [each.package])):
        tested = case.test()
        for failure in distinct(tested.failures):
            alone = "fails alone" if case.reproduces(failure) else "DOES NOT FAIL ALONE"
            print(f"# {case.impl}: {failure.splitlines()[0]} ({alone})\n{script_of(failure)}\n")
        (release,) = distributions(name=case.package, path=[str(installed(case.package))])
        rows.append(
            (
                case.impl,
                release.version,
                case.spec,
                len(case.binds),
                tested.tests,
                tested.failed_tests,
            )
        )
    print(markdown(rows))


if __name__ == "__main__":
    main()
