"""A checked specification to test goals."""
