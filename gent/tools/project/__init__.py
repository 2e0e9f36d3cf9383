"""A project's settings: its `[[tool.gent.suites]]` tables, and what pytest can import there."""
