"""A session's experiments: what is kept of each, and the rules for adding one."""
