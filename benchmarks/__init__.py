"""Measurements of gent beside its peers. Run one with `python -m benchmarks.NAME`."""
