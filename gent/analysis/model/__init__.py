"""The value of any term, with no solver."""
