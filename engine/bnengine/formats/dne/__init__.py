"""Netica's text format."""
