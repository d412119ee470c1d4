"""General-purpose compiled routines: random numbers, hashing, sorting and elementary functions."""
