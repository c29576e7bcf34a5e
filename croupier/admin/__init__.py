"""Looking after a table's folder: making it, checking it, backing it up and restoring it."""
