"""A run as one HTML file. Every frame is worked out here, and `resources/page/` only draws."""
