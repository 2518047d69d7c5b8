"""Saved cases: their list, what they expect, and their comparison."""
