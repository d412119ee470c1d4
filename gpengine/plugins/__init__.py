"""Users' own plug-ins. They import `api`; the rest is how a plug-in reaches an experiment."""
