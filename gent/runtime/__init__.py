"""The code that emitted suites carry with them.

The emitter copies the definitions that a suite needs into its file, so these modules import only
pytest, the standard library and each other, and their top-level names share one namespace.
"""
