"""Users' own pieces. They import `api`; the rest is how a piece reaches an experiment."""
