"""A casino that keeps its players' money, and holds a studio strictly to the protocol."""
