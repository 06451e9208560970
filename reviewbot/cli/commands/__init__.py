"""One file for each command. `rule.py` has `decide` and `dismiss`."""
