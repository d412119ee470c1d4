"""What the representations, searches and selections have in common."""
