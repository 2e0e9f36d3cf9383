"""Classes that are safe under overlapping calls, faults to seed in them, and peers' tests."""
