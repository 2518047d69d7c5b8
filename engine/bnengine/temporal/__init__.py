"""Dynamic networks through time."""
