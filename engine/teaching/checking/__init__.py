"""Check my code: `reading` a student's log, and `judging` it."""
