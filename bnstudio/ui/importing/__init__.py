"""The page that shows how a table was read, and lets every guess be changed."""
