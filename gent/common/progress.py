"""How long work reports on itself."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]  # What is going on, how much is done, and of how much.
