"""The base class and shared run setup of representations, searches and selection methods."""
