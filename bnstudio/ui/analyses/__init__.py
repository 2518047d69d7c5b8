"""Docks that answer one question each, and follow the evidence."""
