"""Starting the server, and deciding who gets in."""
