"""Overlapping calls: threads or tasks call one object at once, in an order that gent chooses."""
