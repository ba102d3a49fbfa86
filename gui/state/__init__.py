"""What the window knows, apart from how it looks: the document, undo, pins, background work, recovery."""
