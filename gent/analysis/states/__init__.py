"""The state model that a spec implies."""
