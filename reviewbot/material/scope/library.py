"""An offered scope: loaded once it is approved, and then asked."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Mapping

from reviewbot.material.log import LogEntry, read_entry
from reviewbot.material.redaction import Redactor
from reviewbot.material.scope import limits
from reviewbot.material.scope.define import define
from reviewbot.material.scope.globs import comparable, inside
from reviewbot.material.scope.loading import EDITED, Loader, Offered
from reviewbot.material.scope.names import plain
from reviewbot.material.scope.outline import outline
from reviewbot.material.scope.search import search
from reviewbot.material.scope.serving import NO_ROOM, BadLookupError, Found, Lookup, Serving
from reviewbot.material.scope.shelf import Shelf
from reviewbot.model.disclosure import Scope

_NOT_IN_SCOPE = "No such file is in the scope. Use a path from the map or from a listing."
_UNASKABLE = re.compile("[\0-\x08\n-\x1f\ud800-\udfff]")
_READ_NOTE_BYTES = 250
_NAMESAKES_LISTED = 5


class Library:
    def __init__(
        self, scope: Scope, files: Mapping[str, Offered], design: Collection[str], loader: Loader, redactor: Redactor
    ) -> None:
        self.scope = scope
        self.records: list[LogEntry] = []
        self.left_out: Counter[str] = Counter()  # files that `load` found it must withhold, by reason
        self._files, self._design, self._loader, self._redactor = files, design, loader, redactor
        self._changed = {name for name, file in files.items() if file.is_changed}
        self._loaded: Shelf | None = None

    def paths(self) -> list[str]:
        """Every name in the scope. After `load`, without those that it left out."""
        return sorted(self._loaded.lengths if self._loaded else self._files)

    def load(self) -> None:
        """Call this once the scope is approved. It raises InputError for a pull request's scope that is too large."""
        if self._loaded:
            return
        self.left_out.clear()
        self._loaded = shelf = Shelf(self._loader.texts(self._files, self.left_out), self._redactor)
        pages = (shelf.page(name) for name in self.paths() if self._files[name].is_record)
        self.records = [read_entry(page.name, page.text) for page in pages if page]

    def map(self) -> str:
        shown = outline(self._shelf, self.paths(), self._changed, limits.MAP_BYTES) or "The scope holds no file."
        return f"{shown}\nLeft out, as they {EDITED}: {self.left_out[EDITED]:,}." if self.left_out[EDITED] else shown

    def answer(self, lookup: Lookup, sent: Mapping[str, Collection[int]], room: int) -> Found:
        """`sent` holds the numbers of the lines that each file has sent. The same arguments give the same answer."""
        try:
            _check(lookup)
            if room <= 0:
                return Found(NO_ROOM, [])
            if lookup.kind == "read":
                return self._read(lookup, sent, room)
            names = self._within(lookup.within.strip())
            if lookup.kind == "list":
                return self._list(names, lookup.text.strip(), room)
            return (search if lookup.kind == "search" else define)(self._shelf, names, lookup.text, sent, room)
        except BadLookupError as error:
            return Found(str(error), [])

    @property
    def _shelf(self) -> Shelf:
        if self._loaded is None:
            raise RuntimeError("The scope is not loaded. Call load() once it is approved.")
        return self._loaded

    def _within(self, glob: str) -> list[str]:
        names = inside(self._shelf.lengths, glob) if glob else list(self._shelf.lengths)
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
        listing = outline(self._shelf, names, self._changed, min(room, limits.LIST_BYTES), top)
        return Found(listing if "\n" in listing else NO_ROOM, [])

    def _read(self, lookup: Lookup, sent: Mapping[str, Collection[int]], room: int) -> Found:
        name = self._named(lookup.text)
        if name in self._design:
            return Found("That doc is part of the design, and is already in the material.", [])
        if name is None:
            base = comparable(posixpath.basename(lookup.text.strip()))
            near = [other for other in self.paths() if comparable(posixpath.basename(other)) == base]
            rows = [f"The scope has {other}" for other in near[:_NAMESAKES_LISTED]]
            return Serving(sent, room, room).found(_NOT_IN_SCOPE, rows)
        page = self._shelf.page(name)
        if page is None:
            return Found("That file could not be scanned for secrets, so it is withheld.", [])
        first, last = lookup.lines or (1, len(page.lines))
        if max(first, 1) > len(page.lines):
            return Found(f"That file ends at line {len(page.lines):,}." if page.lines else "That file is empty.", [])
        serving = Serving(sent, room, _READ_NOTE_BYTES + len(name.encode()))
        return serving.found("", [serving.add_range(page, max(first, 1), min(last, len(page.lines)))])

    def _named(self, typed: str) -> str | None:
        """The name that is meant, however it was spelled."""
        path = posixpath.normpath(typed.strip()).lstrip("/")
        for name in (typed, typed.strip(), path):
            if name in self._design or name in self._shelf.lengths:
                return name
        alike = [name for name in (*self._design, *self._shelf.lengths) if comparable(plain(name)) == comparable(path)]
        return alike[0] if len(alike) == 1 else None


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
