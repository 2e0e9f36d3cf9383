"""The tests that run the engine's searches. Each is one line, and they serve every oracle."""

from gent.common.names import Names
from gent.suite.model import Test


def search_tests(names: Names, seed: int, has_objects: bool = True) -> list[Test]:
    tests = [
        Test(
            names.fresh("test_every_operation"),
            "Each operation is accepted at least once, and gets each value that is listed for it.",
            f"suite.try_every_operation(seed={seed})",
        ),
        Test(
            names.fresh("test_short_histories"),
            "Every short history on a few values, breadth first.",
            "suite.try_short_histories()",
        ),
        Test(
            names.fresh("test_random_walks"),
            "Many short walks, each with its own operations and values.",
            f"suite.take_random_walks(seed={seed})",
        ),
    ]
    if has_objects:
        tests += [
            Test(
                names.fresh("test_steered_search"),
                "Histories that lead towards what the class has seldom been seen to do.",
                f"suite.search_steered(seed={seed})",
            ),
            Test(
                names.fresh("test_long_tours"),
                "Thousands of calls on one object, among a few states.",
                f"suite.take_long_tours(seed={seed})",
            ),
            Test(
                names.fresh("test_large_objects"),
                "Long runs of one call, and growth past the sizes that the class's code names.",
                f"suite.grow_large_objects(seed={seed})",
            ),
        ]
    return tests
