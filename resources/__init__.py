"""Icons, style sheet and translations, read through importlib.resources."""
