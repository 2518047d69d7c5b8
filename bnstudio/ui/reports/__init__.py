"""Reports in Qt: the PDF, printing, and the dialog with its preview."""
