"""The one value that is shown, approved, stored and staged. Serialising it leaves every file's contents out."""

import hashlib
import json
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from reviewbot.config import Role

NOTE = "note"
DESCRIPTION = "description"


class Value(BaseModel):
    """Stored data. Unknown fields are skipped, and schemas are built on first use to keep start-up short."""

    model_config = ConfigDict(defer_build=True)


class Line(NamedTuple):
    number: int  # in the head file; for a removed line, in the old one
    text: str
    mark: Literal[" ", "+", "-"] = " "


class Redaction(Value):
    kind: str
    line: int


class StagedFile(Value):
    """A redacted copy. `path` is what models cite: a repository path, NOTE or DESCRIPTION."""

    path: str
    kind: Literal["brief", "excerpt", "whole", "note"]
    in_repository: bool = True
    ranges: list[tuple[int, int]] = []
    redactions: list[Redaction] = []
    size: int = 0
    lines: list[Line] = Field([], exclude=True, repr=False)
    original: bytes = Field(b"", exclude=True, repr=False)  # the brief as stored, for patches; never sent


class Withheld(Value):
    path: str
    reason: str


class Material(Value):
    title: str = ""
    commit: str = ""
    files: list[StagedFile] = []  # the brief first, if there is one
    withheld: list[Withheld] = []
    unshared: list[str] = []  # the first few changed files that nobody offered
    unshared_count: int = 0
    needs_approval: bool = False

    @property
    def brief(self) -> StagedFile | None:
        return next((file for file in self.files if file.kind == "brief"), None)


class Route(Value):
    """A channel that may be used, and the maker of the model behind it."""

    name: str
    vendor: str
    model: str = ""  # empty for the channel's own default
    confined: bool = True


class Terms(Value):
    """The mode and everything a person typed for it, redacted."""

    mode: str = "review"
    topic: str = ""
    options: list[str] = []
    prefer: str = ""
    rounds: int | None = None
    one_vendor: bool = False
    language: str = ""
    guidance: str = ""
    max_objections: int = 6


class Evidence(Value):
    """A quote that code found, as the source's own whole sentence."""

    path: str
    line: int
    sentence: str


class EarlierItem(Value):
    """An item of an earlier debate on the same pull request."""

    id: str
    title: str
    decision: str = ""
    category: str
    recorded: bool = False
    dismissed: bool = False  # both sides agreed that it needs no action
    evidence: list[Evidence] = []
    saw: list[str] = []  # the files that needed approval in that debate, and that its wording may come from


class Disclosure(Value):
    material: Material
    terms: Terms
    ladders: dict[Role, list[Route]]
    most_calls: int
    earlier: list[EarlierItem] = []
    held_back: list[str] = []  # ids of earlier items that rest on files not shared this time

    @property
    def routes(self) -> list[Route]:
        return list({route.name: route for ladder in self.ladders.values() for route in ladder}.values())

    def digest(self) -> str:
        """A hash of everything that would be sent. Vendors are compared by name, not through this."""
        sent = [
            self.material.title,
            [(file.path, file.lines) for file in self.material.files],
            self.terms.model_dump(exclude_defaults=True),
            [item.model_dump(exclude_defaults=True) for item in self.earlier],
        ]
        return hashlib.sha256(json.dumps(sent, sort_keys=True).encode()).hexdigest()
