"""How a model is asked: the prompt, the budget, and the reading and checking of its reply."""
