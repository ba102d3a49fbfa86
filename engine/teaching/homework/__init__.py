"""Assignments: handing them out, handing them in, and grading them."""
