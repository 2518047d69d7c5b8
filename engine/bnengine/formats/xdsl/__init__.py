"""GeNIe and SMILE."""
