"""Groups of students: how they are formed, what they are like, and how good they are."""
