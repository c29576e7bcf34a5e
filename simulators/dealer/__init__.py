"""A croupier who knows the true cards. `moves` and `hands` use no I/O and no clock."""
