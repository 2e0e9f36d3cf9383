"""Limits on input. Past one, gent refuses at once."""

FILE_BYTES = 1_000_000
NESTING = 120
LOOPS = 12
DIGITS = 300
GOALS = 20_000
DEPTHS = ("quick", "normal", "thorough")
