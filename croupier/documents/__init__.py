"""Records and reports as they are put on paper: gathered over any link, and laid out with no Qt."""
