"""What a debate is and what is stored of it. Nothing here reads a file or calls a model."""
