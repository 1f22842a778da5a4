"""Sentences, tables and figures, each made once for page, terminal and report alike."""
