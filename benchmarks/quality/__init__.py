"""How well a pair of vendors finds planted flaws, and leaves sound designs alone: docs/review-quality.md"""
