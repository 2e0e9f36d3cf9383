"""What runs at test time. It needs only the standard library and pytest."""
