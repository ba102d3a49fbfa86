"""Datasets: built-in, read from tables, and prepared for training."""
