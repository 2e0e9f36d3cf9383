"""Seven published classes and modules, each with a spec and with a Hypothesis test of the same laws."""
