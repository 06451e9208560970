"""The files that models may ask about. Code looks, and every answer follows from redacted text alone."""

from reviewbot.material.scope.library import Library
from reviewbot.material.scope.offer import open_scope
from reviewbot.material.scope.serving import Found, Lookup

__all__ = ["Found", "Library", "Lookup", "open_scope"]
