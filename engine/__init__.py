"""Everything that is true without a screen. Imports no Qt."""
