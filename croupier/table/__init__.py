"""The table as a pure state machine: `decide` turns an input into events, `apply` folds them in."""
