"""The forms, and the parsers of what is typed in them."""
