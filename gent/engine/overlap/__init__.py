"""Overlapping calls: threads or tasks call one object at once, in an order that gent chooses.

- What to run: `surveying` finds states and `atomic` methods, and `scenarios` makes programs of
  them, which `interplay` ranks. Each ends in a step from `sections`.
- How to run it: `scheduling` has the terms. `threads` and `tasks` are the two schedulers, and
  `thread` and `task` one caller of each. `tracing` and `primitives` let them stop a caller.
- Whether it was right: `executing` runs one schedule, and `linearizing` puts it to the oracle,
  which may be the class itself (`sequential`).
- The search: `checking` is the test. It has `exploring` try the schedules of each scenario, and
  hands a failure to `shrinking` and `reporting`, whose test calls `replaying`.
"""
