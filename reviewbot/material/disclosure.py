"""The one value that is shown, approved, stored and staged. Serialising it leaves every file's contents out."""

import hashlib
import json
from typing import Literal, NamedTuple

from pydantic import Field

from reviewbot.config import Role
from reviewbot.material.evidence import EarlierItem
from reviewbot.material.terms import Terms
from reviewbot.route import Route
from reviewbot.value import Value

NOTE = "note"
DESCRIPTION = "description"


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
