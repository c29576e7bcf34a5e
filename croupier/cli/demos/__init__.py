"""The parts of `croupier demo`."""
