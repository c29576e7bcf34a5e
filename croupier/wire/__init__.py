"""The messages of the player feed and of the links to a table."""
