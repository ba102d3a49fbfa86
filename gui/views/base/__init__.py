"""What views have in common."""
