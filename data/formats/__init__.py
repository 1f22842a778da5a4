"""From bytes to grids of cells. `readers.read_grids` is the way in."""
