"""What may be sent: git, the design, excerpts, look-ups, the decisions log and redaction."""
