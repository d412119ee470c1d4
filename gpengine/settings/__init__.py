"""An experiment, put together from the settings of its components."""
