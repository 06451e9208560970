"""What may be sent: git, the brief, excerpts, redaction and the stage."""
