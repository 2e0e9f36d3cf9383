"""Questions to z3."""
