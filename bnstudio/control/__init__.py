"""Undo, files and background work behind the window. No widgets."""
