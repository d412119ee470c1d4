"""Problem definitions, and the evaluators that compute the errors of programs on them."""
