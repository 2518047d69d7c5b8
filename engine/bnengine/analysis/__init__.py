"""What to make of a network's beliefs: diagnosis, reasons, sensitivity and checks."""
