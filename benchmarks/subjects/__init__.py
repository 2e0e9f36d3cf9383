"""Right implementations of common types, one class a file, for the benchmarks to mutate."""
