"""Ways to reach a model, and the ladder that chooses among them."""
