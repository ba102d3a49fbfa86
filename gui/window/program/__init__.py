"""The user's own program in the left column."""
