"""Copula Bayesian networks (Elidan): continuous nodes, with no bins.

Everything is computed on normal scores, z = Φ⁻¹(F(x)), which keep their precision far into the tails.
"""
