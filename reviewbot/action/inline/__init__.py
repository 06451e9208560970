"""Comments on the lines: one thread for each finding, and the replies in those threads."""
