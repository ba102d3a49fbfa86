"""The window around the views: its stage, sidebar, transport, actions and dialogs."""
