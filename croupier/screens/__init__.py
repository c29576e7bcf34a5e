"""The staff's Qt screens. They draw the table's state and send commands, and hold no rule."""
