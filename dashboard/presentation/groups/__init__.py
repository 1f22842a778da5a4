"""Groups and lists of students."""
