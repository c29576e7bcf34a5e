"""Staff and player blocks, shared between tables through a bucket in NATS."""
