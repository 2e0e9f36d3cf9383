"""What gent knows of a spec and a test run, gathered for people to read."""
