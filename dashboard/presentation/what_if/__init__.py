"""Settings, and what changing them does."""
