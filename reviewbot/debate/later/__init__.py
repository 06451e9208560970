"""A later debate on the same design: what it is told of the earlier ones, and what becomes of their items."""
