"""The design itself: which docs hold it, and how their text is read."""
