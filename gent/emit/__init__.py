"""The suite model to a pytest file."""
