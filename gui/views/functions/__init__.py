"""The Functions view."""
