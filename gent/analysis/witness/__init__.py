"""A witness or a proof for each goal."""
