"""Finding a quote in what was sent."""
