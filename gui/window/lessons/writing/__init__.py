"""Writing homework, or any lesson, in the window."""
