"""z3's points for a routine: arguments on each side of its conditions. Nothing is run."""
