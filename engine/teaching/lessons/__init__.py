"""Lessons: pages of text over experiments, read from TOML. Nothing in a lesson file is ever run."""
