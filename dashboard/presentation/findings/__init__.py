"""What needs attention, and its evidence."""
