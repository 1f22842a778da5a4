"""From a grid to what each row and column is. `proposal.propose_layout` is the way in."""
