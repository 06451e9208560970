"""One plugin for each kind of thing."""
