"""The window in a lecture hall."""
