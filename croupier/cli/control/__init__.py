"""The parts of `croupier ctl`: its commands, their parsing, and its link to the table."""
