"""The command line. Each command is a module with `add_options` and `run`."""
