"""Ctrl+K: finds anything that the window offers, by typing."""
