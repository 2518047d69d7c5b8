"""The probability table editor."""
