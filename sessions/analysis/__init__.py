"""What is asked of a session's runs: comparisons, pools, plans and curves."""
