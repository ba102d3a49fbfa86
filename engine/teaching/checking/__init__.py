"""Check my code: `reading` a student's log, and the `verdict` on it."""
