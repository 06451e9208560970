"""The vendors' CLIs: one file for each, what they share, and their pinned packages."""
