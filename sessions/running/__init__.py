"""Does a session's runs, on this machine or a cluster, and saves them as they finish."""
