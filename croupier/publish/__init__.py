"""Publishers: the journal's events carried elsewhere, in order and at least once."""
