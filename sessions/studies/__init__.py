"""Study files, their sweeps, and the built-in studies."""
