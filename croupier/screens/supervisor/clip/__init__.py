"""A coup's clip, in Review. Nothing here is loaded for a table that has no clips."""
