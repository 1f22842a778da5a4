"""The `mdds` command."""
