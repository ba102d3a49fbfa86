"""The lessons beside the live window."""
