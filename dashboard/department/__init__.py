"""Every action that a user can take, for pages and command alike. Each takes the `Desk` of who acts."""
