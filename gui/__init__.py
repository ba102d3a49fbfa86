"""Shows engine values and turns gestures into new experiments. Holds no maths."""
