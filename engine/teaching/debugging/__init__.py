"""Runs a student's own program, works out what it trains, and judges each update."""
