"""What the machines share."""

from collections.abc import Callable
from typing import Any

import pytest
from hypothesis import settings
from hypothesis import strategies as st

SETTINGS = settings(database=None, deadline=None)

# Small keys repeat, and large ones scatter.
keys = st.integers(-8, 8) | st.integers()
values = st.none() | keys
indexes = st.integers(-12, 12)


def agree(real: Callable[..., Any], model: Callable[..., Any], *arguments: Any) -> None:
    """Check that both calls return the same value or raise the same exception."""
    try:
        expected = model(*arguments)
    except (LookupError, ValueError) as error:
        with pytest.raises(type(error)):
            real(*arguments)
    else:
        assert real(*arguments) == expected
