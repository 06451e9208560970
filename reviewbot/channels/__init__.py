"""Ways to reach a model, and the choice of one for each role."""
