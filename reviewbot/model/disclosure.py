"""The one value that is shown, approved, stored and staged. Serialising it leaves every file's contents out."""

import hashlib
import json
from collections.abc import Collection, Iterable
from typing import Any, Literal, NamedTuple

from pydantic import Field

from reviewbot.config import Role
from reviewbot.model.item import EarlierItem
from reviewbot.model.quote import Quote
from reviewbot.route import Route
from reviewbot.value import Value

NOTE = "note"
DESCRIPTION = "description"
ANSWERS = "answers"
WHOLE_REPOSITORY = "--lookup"  # the name of a scope with no globs


class Line(NamedTuple):
    number: int  # in the head file; for a removed line, in the old one
    text: str
    mark: Literal[" ", "+", "-"] = " "


class Redaction(Value):
    kind: str
    line: int


class StagedFile(Value):
    """A redacted copy. `path` is what models cite: a repository path, NOTE, ANSWERS or DESCRIPTION."""

    path: str
    kind: Literal["brief", "excerpt", "whole", "note", "lookup", "record"]
    in_repository: bool = True
    from_agent: bool = False  # the user's own agent quoted these lines
    commit: str = ""  # if it was read from another than the material's, as a looked-up decision is
    ranges: list[tuple[int, int]] = []
    changed: list[tuple[int, int]] = []  # of an edited design: the lines that were added, or that touch a removal
    redactions: list[Redaction] = []
    size: int = 0
    lines: list[Line] = Field([], exclude=True, repr=False)
    original: bytes = Field(b"", exclude=True, repr=False)  # the brief as stored, for patches; never sent

    @property
    def current_lines(self) -> list[Line]:
        """`lines` without the removed ones."""
        return [line for line in self.lines if line.mark != "-"]


class Withheld(Value):
    path: str
    reason: str


class Scope(Value):
    """The files that models may ask for parts of. `material/scope/` holds the files themselves."""

    globs: list[str] = []  # as typed; empty for the whole repository
    file_count: int = 0
    folders: dict[str, int] = {}  # a few folders that together hold every file, with how many each has
    withheld: dict[str, int] = {}  # how many matching files are left out, by reason
    untracked: list[str] = []  # the files in it that git does not track, which the request lists
    narrower: list[str] = []  # fewer folders that still hold the code under debate, if there are such
    log_folder: str = ""  # the log nearest to the design
    log_folders: list[str] = []  # every folder from which it has records
    log_commit: str = ""  # where the decisions are read, if that is a commit
    record_count: int = 0
    byte_limit: int = 0
    digest: str = ""  # changes with the globs, the deny list, the byte limit, and any file's name or contents

    @property
    def name(self) -> str:
        """What stands for it in a list of paths."""
        return " ".join([WHOLE_REPOSITORY, *self.globs])


class SentLines(Value):
    """Lines that a look-up gave, without their text."""

    path: str
    version: str  # a hash of the whole redacted file
    commit: str = ""  # if it was read from another than the material's, as a looked-up decision is
    ranges: list[tuple[int, int]]
    columns: dict[int, int] = {}  # for a line that was cut, the column around which it was


class ApprovedFiles(Value):
    """What a scope on disk held when it was approved, so that a resumed debate can leave out what has changed."""

    digest: str  # the scope's
    settings: str  # a hash of the globs, the deny list, the redaction settings and the byte limit
    files: str  # a short hash of each file's name and contents, with spaces between them


class HeldRecord(Value):
    path: str
    amends: list[str] = []
    names: list[str] = []  # the first few changed files that it names


class HeldTo(Value):
    """What a check holds a change to, besides `Material.design`."""

    commit: str = ""  # the base, where the designs and records were read
    records: list[HeldRecord] = []  # the binding records that are sent whole
    titles: dict[str, str] = {}  # of those and of the designs, by path
    more_records: int = 0  # binding records that did not fit, and that the models may look up
    not_binding: int = 0  # records that are proposed, replaced or the like
    edited: list[str] = []  # designs and records that the change edits; the edit is sent as a diff


class Material(Value):
    title: str = ""
    commit: str = ""
    files: list[StagedFile] = []  # the docs of the design first, if there are any
    withheld: list[Withheld] = []
    unshared: list[str] = []  # the first few changed files that nobody offered
    unshared_count: int = 0
    needs_approval: bool = False
    caveats: list[str] = []  # a sentence for each thing that was left out or blanked
    unread: list[str] = []  # a sentence for what the design includes or points to, and that was not read
    design_was_chosen: bool = False  # reviewbot picked the docs from the changes, and nobody named them
    scope: Scope | None = None
    held_to: HeldTo | None = None  # only in a check

    @property
    def main_doc(self) -> StagedFile | None:
        return next((file for file in self.files if file.kind == "brief"), None)

    @property
    def design(self) -> list[StagedFile]:
        return [file for file in self.files if file.kind == "brief"]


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
    max_objections: int = 12


class Disclosure(Value):
    material: Material
    terms: Terms
    candidates: dict[Role, list[Route]]  # for each role, in order of preference
    most_calls: int
    earlier: list[EarlierItem] = []
    held_back: dict[str, str] = {}  # why each earlier item that is not sent again is not, by id
    flags: str = ""  # as typed after `/debate`, redacted, for advice that repeats them

    @property
    def routes(self) -> list[Route]:
        return list({route.name: route for routes in self.candidates.values() for route in routes}.values())

    def limited_to(self, approved: Collection[Route]) -> "Disclosure":
        candidates = {role: [r for r in routes if r in approved] for role, routes in self.candidates.items()}
        return self.model_copy(update={"candidates": candidates})

    def digest(self, routes: Iterable[Route] | None = None) -> str:
        """A hash of everything that would be sent. Of `routes`, by default all, only the hosts count.

        Requests and journals store it, so it must stay the same for the same material in every release.
        """
        usual_cap = {"max_objections"} if self.terms.max_objections in (6, 12) else set()
        not_sent: Any = {"evidence": {"__all__": set(Quote.model_fields) - {"path", "line", "sentence"}}}
        hosts = sorted({route.host for route in (self.routes if routes is None else routes) if route.host})
        sent = [
            self.material.title,
            [(file.path, file.lines) for file in self.material.files],
            self.terms.model_dump(exclude_defaults=True, exclude=usual_cap),
            [item.model_dump(exclude_defaults=True, exclude=not_sent) for item in self.earlier],
            *([self.material.scope.digest] if self.material.scope else []),
            *hosts,
        ]
        return hashlib.sha256(json.dumps(sent, sort_keys=True).encode()).hexdigest()
