"""The files of a scope. They are loaded once a person has approved them, and then answer look-ups."""

import hashlib
import json
import posixpath
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from reviewbot.errors import InputError
from reviewbot.material.globs import comparable
from reviewbot.material.log.reading import LogEntry, read_entry
from reviewbot.material.notebooks import is_notebook
from reviewbot.material.redaction import Redactor
from reviewbot.material.scope import limits
from reviewbot.material.scope.answers import (
    CUT,
    NO_ROOM,
    AnswerBuilder,
    BadLookupError,
    Found,
    Lookup,
    as_staged,
    licence_length,
    shortened,
)
from reviewbot.material.scope.define import define
from reviewbot.material.scope.globs import inside
from reviewbot.material.scope.loading import EDITED, Loader, ScopeFile
from reviewbot.material.scope.mentions import look_up_mentions, look_up_surroundings
from reviewbot.material.scope.names import plain
from reviewbot.material.scope.outline import outline
from reviewbot.material.scope.search import search
from reviewbot.material.scope.texts import Texts
from reviewbot.material.stage import printable
from reviewbot.model.disclosure import ApprovedFiles, Scope, SentLines, StagedFile

_NOT_IN_SCOPE = "No such file is in the scope. Use a path from the map or from a listing."
_UNASKABLE = re.compile("[\0-\x08\n-\x1f\ud800-\udfff]")
_READ_NOTE_BYTES = 250
_SAME_NAMES_LISTED = 5


class ScopeFiles:
    def __init__(
        self,
        scope: Scope,
        files: Mapping[str, ScopeFile],
        design: Collection[str],
        loader: Loader,
        redactor: Redactor,
        settings: str,
        diff: Sequence[StagedFile] | None = None,
    ) -> None:
        """`settings` is a hash of all that the approval covers besides the files. `diff` is given for a check."""
        self.scope, self._settings, self._diff = scope, settings, diff
        self.records: list[LogEntry] = []
        self.left_out: Counter[str] = Counter()  # files that `load` found it must withhold, by reason
        self._files, self._design, self._loader, self._redactor = files, design, loader, redactor
        self._changed = {name for name, file in files.items() if file.is_changed}
        self._edited = 0
        self._loaded: Texts | None = None

    def paths(self) -> list[str]:
        """Every name in the scope. After `load`, without those that it left out."""
        return sorted(self._loaded.lengths if self._loaded else self._files)

    def load(self) -> None:
        """Call this once the scope is approved. It raises InputError for a pull request's scope that is too large."""
        if self._loaded:
            return
        self.left_out = Counter({EDITED: self._edited})
        self._loaded = texts = Texts(self._loader.texts(self._files, self.left_out), self._redactor)
        redacted = (texts.redacted(name) for name in self.paths() if self._files[name].is_record)
        self.records = [read_entry(file.name, file.text) for file in redacted if file]

    def map(self) -> str:
        shown = outline(self._texts, self.paths(), self._changed, limits.MAP_BYTES) or "The scope holds no file."
        return f"{shown}\nLeft out, as they {EDITED}: {self.left_out[EDITED]:,}." if self.left_out[EDITED] else shown

    def answer(self, lookup: Lookup, sent: Mapping[str, Collection[int]], room: int) -> Found:
        """`sent` has the line numbers already sent, by file. The same arguments give the same answer."""
        try:
            _check(lookup)
            if room <= 0:
                return Found(NO_ROOM, [])
            if lookup.kind == "read":
                return self._read(lookup, sent, room)
            names = self._within(lookup.within.strip())
            if lookup.kind == "list":
                return self._list(names, lookup.text.strip(), room)
            if lookup.kind == "define":
                return define(self._texts, names, lookup.text, sent, room)
            outputs = " The outputs of notebooks are not searched." if any(map(is_notebook, names)) else ""
            return search(self._texts, names, lookup.text, sent, room) or Found(f"No hits in the scope.{outputs}", [])
        except BadLookupError as error:
            return Found(str(error), [])

    def look_up_mentions(self, design: Sequence[StagedFile], sent: Mapping[str, Collection[int]], room: int) -> Found:
        if self._diff is not None:
            return look_up_surroundings(self._texts, self._diff, sent, room)
        return look_up_mentions(self._texts, design, self.records, sent, room)

    def sent_lines(self, file: StagedFile) -> SentLines:
        """What `again` needs to give these lines of an answer once more."""
        whole = self._texts.redacted(file.path)
        assert whole
        starts = {
            number: whole.lines[number - 1].find(text.removeprefix(f"{CUT} ").removesuffix(f" {CUT}"))
            for number, text, _ in file.lines
            if text != whole.lines[number - 1]
        }
        columns = {number: start + limits.MAX_LINE_CHARACTERS // 2 for number, start in starts.items()}
        return SentLines(path=file.path, version=_hash(whole.text), ranges=file.ranges, columns=columns)

    def again(self, sent: SentLines) -> StagedFile:
        whole = self._texts.redacted(sent.path) if sent.path in self._texts.lengths else None
        if whole is None or _hash(whole.text) != sent.version:
            cause = f"`{printable(sent.path)[:300]}` has changed since the models read it in this debate."
            raise InputError(cause, "Undo the change, or start a new debate.")
        numbers = {n for first, last in sent.ranges for n in range(max(1, first), min(last, len(whole.lines)) + 1)}
        return as_staged(whole, {n: shortened(whole.lines[n - 1], sent.columns.get(n, 0)) for n in numbers})

    def approved(self) -> ApprovedFiles | None:
        """None for a pull request, whose files cannot change."""
        if not any(file.on_disk for file in self._files.values()):
            return None
        files = " ".join(map(self._version, self._files))
        return ApprovedFiles(digest=self.scope.digest, settings=self._settings, files=files)

    def keep_only(self, approved: ApprovedFiles) -> None:
        """Before `load`: leave out every new or edited file, so that the earlier approval covers the rest."""
        if approved.settings == self._settings:
            versions = set(approved.files.split())
            kept = {name: file for name, file in self._files.items() if self._version(name) in versions}
            self._edited, self._files = len(self._files) - len(kept), kept
            self.scope.digest = approved.digest

    def _version(self, name: str) -> str:
        return _hash(json.dumps([name, self._files[name].entry.blob, self._files[name].is_record]))

    @property
    def _texts(self) -> Texts:
        if self._loaded is None:
            raise RuntimeError("The scope is not loaded. Call load() once it is approved.")
        return self._loaded

    def _within(self, glob: str) -> list[str]:
        names = inside(self._texts.lengths, glob) if glob else list(self._texts.lengths)
        if glob and not names:
            raise BadLookupError('No file in the scope matches "in", so nothing was looked at.')
        return names

    def _list(self, names: list[str], typed: str, room: int) -> Found:
        folder = posixpath.normpath(typed or ".").strip("/")
        if folder not in ("", ".", "(top)"):
            names = [name for name in names if plain(name).startswith(f"{folder}/")] or inside(names, typed)
        if not names:
            return Found("Nothing in the scope is in such a folder.", [])
        top = "" if folder in ("", ".", "(top)") else f"{folder}/"
        listing = outline(self._texts, names, self._changed, min(room, limits.LIST_BYTES), top)
        return Found(listing if "\n" in listing else NO_ROOM, [])

    def _read(self, lookup: Lookup, sent: Mapping[str, Collection[int]], room: int) -> Found:
        name = self._named(lookup.text)
        if name in self._design:
            return Found("That doc is already in the material.", [])
        if name is None:
            base = comparable(posixpath.basename(lookup.text.strip()))
            near = [other for other in self.paths() if comparable(posixpath.basename(other)) == base]
            rows = [f"The scope has {other}" for other in near[:_SAME_NAMES_LISTED]]
            return AnswerBuilder(sent, room, room).found(_NOT_IN_SCOPE, rows)
        file = self._texts.redacted(name)
        if file is None:
            return Found("That file could not be scanned for secrets, so it is withheld.", [])
        first, last = lookup.lines or (1, len(file.lines))
        if max(first, 1) > len(file.lines):
            return Found(f"That file ends at line {len(file.lines):,}." if file.lines else "That file is empty.", [])
        answer = AnswerBuilder(sent, room, _READ_NOTE_BYTES + len(name.encode()))
        first, last = max(first, 1), min(last, len(file.lines))
        summary = "This notebook is shown as its cells' source, without outputs." if is_notebook(name) else ""
        if first == 1 and not lookup.exact and 0 < (licence := licence_length(file)) < last:
            first, summary = licence + 1, f"Lines 1-{licence} are a licence header."
        return answer.found(summary, [answer.add_range(file, first, last, exact=lookup.exact)])

    def _named(self, typed: str) -> str | None:
        """The name in the scope or the design that a model means, in whatever case it was typed."""
        path = posixpath.normpath(typed.strip()).lstrip("/")
        for name in (typed, typed.strip(), path):
            if name in self._design or name in self._texts.lengths:
                return name
        alike = [name for name in (*self._design, *self._texts.lengths) if comparable(plain(name)) == comparable(path)]
        return alike[0] if len(alike) == 1 else None


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _check(lookup: Lookup) -> None:
    if lookup.kind not in ("search", "read", "define", "list"):
        raise BadLookupError("A look-up is a search, a read, a define or a list.")
    if not lookup.text.strip() and lookup.kind != "list":
        raise BadLookupError("The look-up is empty.")
    if max(len(lookup.text), len(lookup.within)) > limits.MAX_ASKED_CHARACTERS:
        raise BadLookupError(f"A look-up's text may have at most {limits.MAX_ASKED_CHARACTERS} characters.")
    if _UNASKABLE.search(lookup.text + lookup.within):
        raise BadLookupError("A look-up's text must be one line, without control characters.")
    if lookup.lines and lookup.lines[1] < max(lookup.lines[0], 1):
        raise BadLookupError('"lines" gives the first line and the last, counted from 1, as in [1, 80].')
