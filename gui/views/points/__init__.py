"""The Points view."""
