"""The views. Each turns the runner's progress into a `Page`, off the screen's thread."""
