"""How well a pair of vendors finds planted flaws, and leaves sound designs alone. README.md has the method."""
