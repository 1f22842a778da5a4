"""Which component dominates: soft sets, MDDS, its evidence and rivals, separation and scenarios."""
