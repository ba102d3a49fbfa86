"""The loops that train, the layout of their state, and their compilation."""
