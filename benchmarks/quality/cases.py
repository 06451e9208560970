"""The sound designs, the answer key, and the flawed twins that the key makes of them."""

import re
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

HERE = Path(__file__).parent
DOC = "docs/design.md"

Kind = Literal["contradiction", "arithmetic", "migration", "retry", "authorisation", "diff"]
RepositoryKind = Literal["premise", "conflict", "breach"]
Files = dict[str, str]
CHANGED_REPOSITORY = {"locker-extension": "parcel-lockers", "hold-pause": "library-holds"}


class Edit(BaseModel):
    model_config = ConfigDict(extra="forbid")

    path: str = DOC
    sound: str
    flawed: str


class Passage(BaseModel):
    model_config = ConfigDict(extra="forbid")

    path: str
    text: str


class Flaw(BaseModel):
    model_config = ConfigDict(extra="forbid")

    kind: Kind | RepositoryKind
    why: str
    edits: list[Edit]
    also: list[str] = []
    shown: Passage | None = None
    cues: list[str] = []

    def lines(self, files: Files) -> set[tuple[str, int]]:
        """The paths and line numbers of the twin at which this flaw shows."""
        passages = [(edit.path, edit.flawed) for edit in self.edits] + [(DOC, text) for text in self.also]
        passages += [(self.shown.path, self.shown.text)] if self.shown else []
        return {(path, number) for path, text in passages for number in _lines_of(text, files[path])}

    def is_named_in(self, text: str) -> bool:
        words = " ".join(text.split())
        return any(re.search(rf"\b(?:{cue})", words, re.IGNORECASE) for cue in self.cues)


@dataclass(frozen=True)
class Copy:
    """One version of a design. Only `files` is ever staged."""

    case: str
    files: Files
    flaws: list[Flaw]
    lookup: bool | None = None  # for a design with a repository: whether the rest of `files` may be looked up
    mode: str = "review"
    base: Files | None = None  # for a check: what was merged before `files`

    @property
    def name(self) -> str:
        name = f"{self.case}-{'flawed' if self.flaws else 'sound'}{'-lookup' if self.lookup else ''}"
        return name if self.mode == "review" else f"{name}-{self.mode}"


def load_copies() -> list[Copy]:
    """Each case's sound copy, followed by its twin."""
    return _load("key.toml", "cases")


def load_repository_copies() -> list[Copy]:
    """Each repository's sound copy and its twin, first without look-ups and then with them."""
    copies = _load("repositories.toml", "repositories")
    return [replace(copy, lookup=lookup) for lookup in (False, True) for copy in copies]


def load_change_copies() -> list[Copy]:
    """Each change that keeps to its repository's design and records, followed by its twin."""
    copies = []
    for change in _load("changes.toml", "changes"):
        base = _read(HERE / "repositories" / CHANGED_REPOSITORY[change.case])
        copies.append(replace(change, files=base | change.files, mode="check", base=base))
    return copies


def _load(key: str, folder: str) -> list[Copy]:
    copies = []
    for case, entries in tomllib.loads((HERE / key).read_text(encoding="utf-8")).items():
        files = _read(HERE / folder / case)
        flaws = [Flaw.model_validate(entry) for entry in entries]
        copies += [Copy(case, files, []), Copy(case, _planted(files, flaws), flaws)]
    return copies


def _read(folder: Path) -> Files:
    paths = sorted(path for path in folder.rglob("*") if path.suffix in (".md", ".py", ".js", ".go"))
    return {path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8") for path in paths}


def _planted(sound: Files, flaws: list[Flaw]) -> Files:
    files = dict(sound)
    for edit in (edit for flaw in flaws for edit in flaw.edits):
        before, after = _around(edit.sound, files[edit.path])
        files[edit.path] = before + edit.flawed + after
    return files


def _lines_of(passage: str, text: str) -> range:
    first = _around(passage, text)[0].count("\n") + 1
    return range(first, first + passage.count("\n") + 1)


def _around(passage: str, text: str) -> list[str]:
    parts = text.split(passage)
    if len(parts) != 2:
        raise ValueError(f"The key's passage {passage!r} must stand in its file once, not {len(parts) - 1} times.")
    return parts
