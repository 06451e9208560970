"""The files that models may ask about. Code does the looking, and every answer depends on redacted text alone."""

from reviewbot.material.scope.answers import Found, Lookup
from reviewbot.material.scope.choosing import open_scope
from reviewbot.material.scope.files import ScopeFiles

__all__ = ["Found", "Lookup", "ScopeFiles", "open_scope"]
