"""Panels of text and controls, one to a file."""
