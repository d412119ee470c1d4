"""Problems: their definitions, and the evaluators that find the errors of programs on them."""
