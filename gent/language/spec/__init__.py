"""Syntax trees to a checked specification."""
