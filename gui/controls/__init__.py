"""Controls and text in the house style. They know nothing of the document."""
