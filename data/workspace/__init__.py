"""What the department keeps from year to year. `store.Workspace` is the way in."""
