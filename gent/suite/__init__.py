"""Goals and bindings to programs, one ledger of goals, and files."""
