"""Runs a user's program in a process of its own, within limits."""
