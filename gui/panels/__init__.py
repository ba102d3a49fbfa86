"""The parts of the first screen, one to a file."""
