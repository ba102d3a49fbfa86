"""Doing homework, and handing it in."""
