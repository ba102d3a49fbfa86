"""The views of the deck at the upper right, which `gui.panels.deck` lists."""
