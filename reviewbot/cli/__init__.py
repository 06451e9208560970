"""The terminal front door: commands and the display."""
