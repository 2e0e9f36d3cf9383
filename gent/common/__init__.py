"""Errors, names, limits and files, which every stage uses."""
