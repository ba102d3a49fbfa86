"""An experiment, its run, and the file that holds it."""
