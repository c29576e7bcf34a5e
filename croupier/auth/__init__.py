"""Who is who: the staff and their PINs, and players' tokens."""
