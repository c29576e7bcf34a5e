"""A camera over the simulated table."""
