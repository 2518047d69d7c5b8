"""The panels and commands of a continuous network."""
