"""The forms, and reading what is typed in them."""
