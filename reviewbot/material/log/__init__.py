"""Decision logs: where they are, what each record says of itself, and which records a change touches."""
