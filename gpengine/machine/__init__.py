"""What this machine has: memory, cores and a maths library."""
