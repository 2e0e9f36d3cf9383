"""gent compiles algebraic specifications into pytest suites."""
