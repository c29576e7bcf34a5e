"""Two faulty readers at one table, and a croupier who never looks at the felt."""
