"""Oracles, which say whether what a call did is allowed. They make no calls themselves."""
