"""The `croupier` command: one small module for each subcommand."""
