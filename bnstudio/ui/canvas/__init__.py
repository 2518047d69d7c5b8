"""The diagram that is drawn on and clicked."""
