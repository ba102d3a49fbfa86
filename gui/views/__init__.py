"""Each view draws the document. None knows another, or the window."""
