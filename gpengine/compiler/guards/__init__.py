"""The runtime checks that are compiled into a plug-in's code."""
