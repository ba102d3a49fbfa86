"""Plots, one to a file, and the layers they are drawn from."""
