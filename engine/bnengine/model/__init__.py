"""Immutable values: tables, nodes, networks, evidence and diagrams."""
