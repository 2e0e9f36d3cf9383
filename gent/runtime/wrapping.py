from collections.abc import Callable
from typing import Any


def wrap_tests(namespace: dict[str, Any], wrapper: Callable[..., Any], *extra: Any) -> None:
    """Decorate every test in the file. A fixture would cost more than most of them do."""
    for name, test in namespace.items():
        if name.startswith("test_") and getattr(test, "__globals__", None) is namespace:
            namespace[name] = wrapper(test, *extra)
