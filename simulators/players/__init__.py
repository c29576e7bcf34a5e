"""Seeded players who bet through the real feed and check their own money."""
