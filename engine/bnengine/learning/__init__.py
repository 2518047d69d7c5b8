"""Graphs and tables from data."""
