"""Scores in and out: spreadsheet readers, the workspace and the sample cohorts."""
