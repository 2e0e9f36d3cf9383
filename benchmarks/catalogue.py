"""The table of subjects: each class, the library spec that describes it, and its peer."""

from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parent
SORTED_SET = HERE / "specs" / "sorted_set.congu"  # GenT's own example.


@dataclass(frozen=True)
class Subject:
    """A class in `benchmarks.subjects`."""

    name: str
    class_name: str
    spec: str
    is_persistent: bool = False

    @property
    def module(self) -> str:
        return f"benchmarks.subjects.{self.name}"

    @property
    def impl(self) -> str:
        return f"{self.module}.{self.class_name}"

    @property
    def path(self) -> Path:
        return HERE / "subjects" / f"{self.name}.py"

    @property
    def source(self) -> str:
        return self.path.read_text(encoding="utf-8")

    @property
    def machine_module(self) -> str:
        return f"benchmarks.machines.{self.name}"

    @property
    def machine_paths(self) -> tuple[Path, Path]:
        return HERE / "machines" / f"{self.name}.py", HERE / "machines" / "common.py"


# Each of these has a Hypothesis machine.
SUBJECTS = (
    Subject("array_stack", "ArrayStack", "stack"),
    Subject("ring_buffer", "RingBuffer", "bounded_queue"),
    Subject("persistent_queue", "PersistentQueue", "queue", is_persistent=True),
    Subject("binary_heap", "BinaryHeap", "priority_queue"),
    Subject("avl_set", "AvlSet", "sorted_set"),
    Subject("probing_map", "ProbingMap", "mutable_mapping"),
    Subject("chained_set", "ChainedSet", "mutable_set"),
    Subject("lru_cache", "LruCache", str(HERE / "specs" / "lru_cache_of_any_size.congu")),
    Subject("linked_list", "LinkedList", "mutable_sequence"),
    Subject("growing_deque", "GrowingDeque", "deque"),
    Subject("disjoint_sets", "DisjointSets", "union_find"),
    Subject("counting_bag", "CountingBag", "bag"),
)

# The peers of these are CPython's `test.mapping_tests` and `test.list_tests`.
PLAIN_SUBJECTS = (
    Subject("plain_mapping", "PlainMapping", "mutable_mapping"),
    Subject("plain_sequence", "PlainSequence", "mutable_sequence"),
)
