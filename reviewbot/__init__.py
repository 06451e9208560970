"""Models argue, code checks, people decide."""

__version__ = "0.1.0"
