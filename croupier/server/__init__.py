"""The processes of a table."""
