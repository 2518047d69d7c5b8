"""Algorithms on graphs alone."""
