"""A small shop, to show gent in a project."""
