"""Putting two sets of scores for one cohort together, and saying what that changes."""
