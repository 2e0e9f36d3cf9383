"""Published classes and modules, each with a spec and a Hypothesis machine for the same laws."""
