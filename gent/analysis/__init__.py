"""A checked spec to goals, witnesses, proofs, charts and monitors. The only user of z3."""
