"""Decisions in words and tables, with what they change."""
