"""What keeps a run harmless whatever the code under test does: limits on calls, and a wall."""
