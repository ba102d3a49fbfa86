"""An experiment as the short program that a student would write for it."""
