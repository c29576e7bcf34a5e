"""Coverage-guided fuzzing of everything that Croupier parses."""
