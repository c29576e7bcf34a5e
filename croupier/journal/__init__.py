"""The journal: SQLite, append-only, hash-chained and versioned."""
