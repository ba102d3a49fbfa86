"""Grading a class's homework or logs in the window."""
