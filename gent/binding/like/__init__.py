"""Working out how to call a class or a module from its reference, with no spec."""
