"""Whole nights at a table, on a simulated clock. A seed decides everything."""
