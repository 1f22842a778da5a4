"""What the pages share: the visitor's state, caches, and safe ways to show things."""
