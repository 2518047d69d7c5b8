"""BN Studio, the application: its documents, controller, window and commands."""
