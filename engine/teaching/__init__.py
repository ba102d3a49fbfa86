"""Practice, checking students' work, worksheets and lessons."""
