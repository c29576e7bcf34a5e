"""The way to a table, for screens, gateways and tools."""
