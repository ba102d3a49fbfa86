"""Pages for paper. Nothing here needs a window or a display."""
