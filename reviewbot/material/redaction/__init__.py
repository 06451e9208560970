"""Secrets and personal data become `[REDACTED:kind]`, offline and without moving a line."""

from reviewbot.material.redaction.redactor import Redacted, Redactor

__all__ = ["Redacted", "Redactor"]
