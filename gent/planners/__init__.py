"""Goals and bindings to the suite model."""
