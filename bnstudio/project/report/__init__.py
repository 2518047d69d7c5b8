"""Reports: sections made of blocks, which become one HTML page or pages of shapes."""
