"""Dialogs that lead through long work."""
