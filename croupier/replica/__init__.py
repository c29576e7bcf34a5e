"""A copy of the journal in a JetStream stream, from which a spare can take over."""
