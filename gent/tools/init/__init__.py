"""`gent init`: a first spec for a class, from the library or drafted from its signatures."""
