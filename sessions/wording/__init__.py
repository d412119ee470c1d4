"""Settings and results as text. The screen and the exports share these."""
