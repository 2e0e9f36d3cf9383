"""Temporal properties: their monitors, and the traces that test them."""
