"""The document, its files and its reports. No Qt."""
