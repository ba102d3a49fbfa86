"""The controls that views are made of."""
