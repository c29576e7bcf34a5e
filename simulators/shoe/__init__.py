"""A card shoe, from the device's side. `cards`, `devices` and `faults` use no I/O and no clock."""
