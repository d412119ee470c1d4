"""The settings of an experiment, which combine the common ones with those of its components."""
