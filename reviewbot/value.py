"""The base of all that is stored as JSON."""

from pydantic import BaseModel, ConfigDict


class Value(BaseModel):
    """Stored data. Unknown fields are skipped, and schemas are built on first use to keep start-up short."""

    model_config = ConfigDict(defer_build=True)
