"""Reports to take to a meeting."""
