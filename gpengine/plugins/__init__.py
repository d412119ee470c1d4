"""Loads and runs users' plug-ins. A plug-in imports only `api`."""
