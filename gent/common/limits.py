"""Limits on input. Past one, gent refuses at once."""

FILE_BYTES = 1_000_000
NESTING = 120
NESTING_OF_VALUES = 60  # Each level may take three of the 200 brackets that Python can nest.
PARTS = 5_000
SORT_LETTERS = 1_000
LOOPS = 12
DIGITS = 300
GOALS = 20_000
