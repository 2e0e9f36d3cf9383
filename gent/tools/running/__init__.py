"""Running a suite from a scratch folder as though it lay among the project's own tests."""
