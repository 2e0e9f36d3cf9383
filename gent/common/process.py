"""Whose process this is."""

# True where gent was started as a program. A caller of the API may have imported the code under
# test long ago, or changed it in memory, so there its files do not say what it is.
is_gents_own = False
