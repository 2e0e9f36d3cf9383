"""Text to a checked spec. Every notation lowers here."""
