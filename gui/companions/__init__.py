"""Objects that go with a document, and outlive the views that show them."""
