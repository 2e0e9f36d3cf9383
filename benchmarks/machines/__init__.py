"""For each subject, the Hypothesis state machine that a user would write without gent."""
