"""The slots that views stand in, and the scenes that fill them."""
