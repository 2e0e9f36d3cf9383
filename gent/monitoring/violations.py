"""What the monitor raises, and what it warns of."""


class Violation(AssertionError):
    """A call broke the spec."""


class CallerViolation(Violation):
    """The caller went outside an `unchecked` domain. The call was not made."""


class ClassViolation(Violation):
    """The class gave a wrong result, or refused or accepted a call that it should not have."""


class Unfollowed(UserWarning):
    """Some of the spec's bindings are not calls that the monitor can intercept."""


class Unchecked(UserWarning):
    """The monitor has stopped checking an object, or cannot check an observer on it."""
