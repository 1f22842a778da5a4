"""Bytes → grids of cells → a proposed layout → validated cohorts. `files.read_files` is the way in."""
