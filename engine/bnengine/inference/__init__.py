"""Posteriors from a network and its evidence."""
