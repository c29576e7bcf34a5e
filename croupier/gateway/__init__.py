"""The players' side of a table: the feed, and the page that uses it. It holds no truth."""
