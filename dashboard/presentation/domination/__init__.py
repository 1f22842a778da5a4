"""Which component dominates, and whether to believe it."""
