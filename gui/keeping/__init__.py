"""Keeps the user's work and choices: saving, recovery after a crash, and what the window remembers."""
