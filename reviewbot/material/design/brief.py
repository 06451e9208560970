"""Which docs are debated. Where the design cannot be read, nothing is debated in its place."""

import contextlib
import os
import posixpath
import re
import shlex
import unicodedata
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from reviewbot.config import Config
from reviewbot.encoding import decode
from reviewbot.errors import InputError
from reviewbot.material.design import names
from reviewbot.material.design.description import count_words, has_design_section, own_words
from reviewbot.material.design.hidden import is_own_record
from reviewbot.material.git import Change, Entry
from reviewbot.material.limits import MAX_DESIGN_BYTES, MAX_DESIGN_DOCS, MAX_OFFERED_FILES, some_of
from reviewbot.material.paths import Matcher, deny_list, matcher, named
from reviewbot.material.selection import Selection
from reviewbot.material.sources import Source, WorkingTree
from reviewbot.model.disclosure import DESCRIPTION

_MOST_LISTED = 10
_WORDS_OF_A_DESIGN = 25  # in a description that has no heading to say that it is one
_MAY_BE_A_RECORD = re.compile(r"(?i)(\d[^/]*|(adr|decision).*)\.mdx?$")
_CONVERT = "Save it as Markdown or other plain text"


class Design(NamedTuple):
    """With no docs, the description is the design."""

    docs: Sequence[Entry] = ()
    caveats: Sequence[str] = ()


class _Candidates(NamedTuple):
    """The edited files that may hold the design, likeliest first."""

    designs: list[Entry]  # whether or not they can be read
    unknown: list[Entry]  # pictures and unknown formats in a design folder
    overviews: list[Entry]  # indexes and pages on the architecture, which are often edited beside the real design
    prose: list[Entry]


def changes_a_design(changes: Sequence[Change], config: Config) -> bool:
    """Whether a design doc that can be read was edited, going by names alone."""
    denied = deny_list(config.deny)
    return any(not _obstacle(entry, denied) for entry in _candidates(changes, config, denied).designs)


@dataclass
class Chooser:
    source: Source
    selection: Selection
    changes: Sequence[Change]
    config: Config
    denied: Matcher
    optional: bool = False
    description: str = ""
    command_for: Callable[[Selection], str] | None = None

    def design(self) -> Design:
        """The docs that were named, else those that the changes point to."""
        if self.selection.doc is not None:
            parts = [self._named(typed) for typed in dict.fromkeys((self.selection.doc, *self.selection.more_docs))]
            docs = list(dict.fromkeys(doc for part in parts for doc in part.docs))
            if docs and not all(part.docs for part in parts):
                raise InputError("The description cannot be debated together with a doc.", "Name one or the other.")
            design = Design(docs, [caveat for part in parts for caveat in part.caveats])
        elif self.optional and not self.source.is_pull_request:
            design = Design()  # a topic at a terminal need have nothing to do with the changes
        else:
            design = self._changed()
        _check_count(design.docs)
        return design

    def _named(self, typed: str) -> Design:
        if typed == DESCRIPTION and self.source.is_pull_request:
            return Design()
        if (folder := self._folder_at(typed)) is not None:
            return self._whole_folder(typed, folder)
        entry = named(self.source, typed)
        if entry.kind != "file":
            raise InputError(f"`{typed}` is a {entry.kind}.", "Name the doc itself, as a regular file.")
        if names.is_office_file(entry.path):
            raise InputError(f"`{typed}` is not plain text, so it cannot be the doc.", f"{_CONVERT}.")
        if not names.is_doc(entry.path):
            raise InputError(
                f"`{typed}` is not named as Markdown or other prose is, so it cannot be the doc.",
                "Name a doc, or give this one the suffix `.txt`. Offer source with `--file` or `--diff`.",
            )
        return Design([entry])

    def _folder_at(self, typed: str) -> str | None:
        with contextlib.suppress(ValueError):  # no file system takes the name, and `named` says so
            path = self.source.locate(typed)
            for spelling in (path, *(unicodedata.normalize(form, path) for form in ("NFC", "NFD"))):
                if typed and (path == "." or ((entry := self.source.find(spelling)) and entry.kind == "folder")):
                    return spelling
        return None

    def _whole_folder(self, typed: str, folder: str) -> Design:
        files = self._files_in(folder)
        documents = [entry for entry in files if _is_document(entry.path, folder)]
        docs = [entry for entry in documents if not _obstacle(entry, self.denied)]
        _check_count(docs)
        docs = self._without_records(docs)
        self._refuse_unreadable([entry for entry in documents if names.is_office_file(entry.path)], docs)
        if not docs:
            raise InputError(f"`{typed}` is a folder with no doc that can be debated.", "Name a doc.")
        rest = [entry.path for entry in files if entry not in docs]
        return Design(docs, [f"Not read as part of the design: {some_of(rest)}."] if rest else [])

    def _files_in(self, folder: str) -> list[Entry]:
        """Without what git ignores, unless it ignores the whole folder."""
        source, inside = self.source, "" if folder == "." else f"{folder}/"
        paths = [path for path in source.paths() if path.startswith(inside)]
        if isinstance(source, WorkingTree) and not (paths and os.path.lexists(source.root / ".git")):
            top = source.root / folder
            paths = [inside + path.relative_to(top).as_posix() for path in islice(top.rglob("*"), MAX_OFFERED_FILES)]
            if len(paths) == MAX_OFFERED_FILES:
                raise InputError(f"`{folder}` holds {MAX_OFFERED_FILES:,} files or more.", "Name the docs themselves.")
        entries = map(source.find, names.main_first(set(paths)))
        return [entry for entry in entries if entry and entry.kind != "folder"]

    def _changed(self) -> Design:
        found = _candidates(self.changes, self.config, self.denied)
        docs = self._without_records([entry for entry in found.designs if not _obstacle(entry, self.denied)])
        unreadable = [entry for entry in found.designs if _obstacle(entry, self.denied)]
        self._refuse_unreadable(unreadable, docs)
        if not docs and not has_design_section(self.description):
            self._refuse_unreadable(found.unknown, docs)
        unread = [entry.path for entry in (*unreadable, *found.unknown)]
        caveats = [f"Changed beside the design, but not read: {some_of(unread)}."] if unread else []
        design = self._one_design(docs) if docs else self._guess(found)
        return Design(design.docs, [*design.caveats, *caveats])

    def _guess(self, found: _Candidates) -> Design:
        """No changed doc is plainly a design. An overview comes before other prose, unless that is new."""
        added = {change.new for change in self.changes if not change.old}
        others = [e for e in found.prose if not found.overviews or (e in added and not names.is_readme(e.path))]
        prose = self._without_records(found.overviews + others)
        if not prose:
            return Design()
        if self._description_outweighs(prose):
            passed_over = some_of([entry.path for entry in prose])
            return Design((), [f"The description was taken for the design, rather than {passed_over}."])
        design = self._one_design(prose)
        if not design.docs:
            return design
        caveat = f"`{design.docs[0].path}` was taken for the design, as no likelier doc has changed."
        return Design(design.docs, [caveat, *design.caveats])

    def _description_outweighs(self, prose: list[Entry]) -> bool:
        """Whether it says more than each of these docs gained. An edited README also yields to a design section."""
        said, is_headed = own_words(self.description), has_design_section(self.description)
        if not is_headed and said < _WORDS_OF_A_DESIGN:
            return False
        old = {change.new: change.old for change in self.changes if change.old and change.old.kind == "file"}
        rivals = [entry for entry in prose if not (is_headed and entry in old and names.is_readme(entry.path))]
        if len(rivals) > MAX_DESIGN_DOCS or (not is_headed and any(entry not in old for entry in rivals)):
            return False
        texts = self._peek([*rivals, *(old[entry] for entry in rivals if entry in old)])

        def words_added(entry: Entry) -> int:
            before = set(texts.get(old[entry], "").split("\n")) if entry in old else set()
            return sum(count_words(line) for line in texts[entry].split("\n") if line not in before)

        return all(entry in texts and words_added(entry) < said for entry in rivals)

    def _one_design(self, docs: list[Entry]) -> Design:
        designs = _grouped(docs)
        if len(designs) > 1 and self.optional:
            return Design((), [f"No doc was read, as several have changed: {some_of([doc.path for doc in docs])}."])
        if len(designs) > 1:
            what = "docs" if len(designs) == len(docs) else "designs"
            cause = f"{len(designs):,} changed {what} could be the one to debate."
            raise InputError(cause, f"Name one: {self._commands(designs)}.")
        folder = names.spec_folder(docs[0].path)
        files = self._files_in(folder) if folder else []
        unchanged = [e.path for e in files if _is_document(e.path, folder) and not _obstacle(e, self.denied)]
        if rest := [path for path in unchanged if path not in {doc.path for doc in docs}]:
            return Design(
                designs[0], [f"Not changed, so not read: {some_of(rest)}. Name `{folder}` to offer it whole."]
            )
        return Design(designs[0])

    def _refuse_unreadable(self, unreadable: Sequence[Entry], docs: Sequence[Entry]) -> None:
        """Stop at a file that may be the design itself, rather than something that goes with one of `docs`."""
        for entry in unreadable:
            is_attachment = any(names.is_attachment(entry.path, doc.path) for doc in docs)
            if is_attachment or (self.denied(entry.path) and docs):
                continue
            obstacle = _obstacle(entry, self.denied)
            mend = _CONVERT if entry.kind == "file" and not self.denied(entry.path) else "Put it in a doc of its own"
            if docs:
                other = f"name another: {self._commands(_grouped(docs))}"
            elif self.source.is_pull_request:
                other = f"debate the description: `{self._command([DESCRIPTION])}`"
            else:
                other = "name another doc"
            raise InputError(f"`{entry.path}` looks like the design, but it is {obstacle}.", f"{mend}, or {other}.")

    def _without_records(self, docs: list[Entry]) -> list[Entry]:
        """Our own records are named as the log that they join is, so only their text tells them from a design."""
        log = tuple(f"{folder}/" for folder in self.config.decisions)
        suspects = [doc for doc in docs if _MAY_BE_A_RECORD.search(doc.path) or doc.path.startswith(log)]
        texts = self._peek(suspects[:MAX_DESIGN_DOCS])
        return [doc for doc in docs if not is_own_record(texts.get(doc, ""))]

    def _peek(self, entries: Collection[Entry]) -> dict[Entry, str]:
        """Read to choose by, and never sent from here."""
        sizes = self.source.sizes(entries) if entries else {}
        stored = self.source.read([entry for entry in sizes if sizes[entry] <= MAX_DESIGN_BYTES // 3]) if sizes else {}
        return {entry: text for entry, data in stored.items() if (text := decode(data)) is not None}

    def _commands(self, designs: list[list[Entry]]) -> str:
        listed = (self._command([self.source.as_typed(doc.path) for doc in docs]) for docs in designs[:_MOST_LISTED])
        more = f", or one of {len(designs) - _MOST_LISTED:,} more" if len(designs) > _MOST_LISTED else ""
        return ", ".join(f"`{command}`" for command in listed) + more

    def _command(self, docs: list[str]) -> str:
        words = [posixpath.join(".", doc) if doc.startswith("-") else doc for doc in docs]
        selection = self.selection._replace(doc=words[0], more_docs=tuple(words[1:]))
        if self.command_for:
            return self.command_for(selection)
        for file in selection.files:
            words += ["--file", file.as_typed]
        for flag, globs in (("--diff", selection.diff), ("--lookup", selection.lookup)):
            words += [] if globs is None else [flag, *globs]
        return f"{'/debate' if self.source.is_pull_request else 'reviewbot debate'} {shlex.join(words)}"


def _candidates(changes: Sequence[Change], config: Config, denied: Matcher) -> _Candidates:
    found = _Candidates([], [], [], [])
    is_configured = None if config.docs is None else matcher(config.docs, "docs")
    for entry in (change.new for change in changes if change.new and change.edited):
        path = entry.path
        if names.is_never_the_design(path):
            continue
        is_ordinary = not names.is_boilerplate(path)
        is_placed = is_configured(path) if is_configured else is_ordinary and names.is_design_path(path)
        is_readable = not _obstacle(entry, denied)
        is_architecture = is_ordinary and not is_configured and "architecture" in path.lower()
        if is_readable and (names.is_index(path) if is_placed else is_architecture):
            found.overviews.append(entry)
        elif is_placed and (names.is_doc(path) or names.is_office_file(path)):
            found.designs.append(entry)
        elif is_placed and (is_configured or names.is_in_design_folder(path)) and names.is_unknown_format(path):
            found.unknown.extend([] if denied(path) else [entry])
        elif is_readable and is_ordinary:
            found.prose.append(entry)
    return found


def _obstacle(entry: Entry, denied: Matcher) -> str:
    """Why a file cannot be a doc, going by its name and kind, or nothing."""
    if not names.is_doc(entry.path):
        return "not in a format that can be read"
    if entry.kind != "file":
        return f"a {entry.kind}"
    return "on the deny list" if denied(entry.path) else ""


def _is_document(path: str, folder: str) -> bool:
    below = "/" + path.removeprefix(f"{folder}/")
    is_document = names.is_doc(path) or names.is_office_file(path)
    return is_document and not (names.is_never_the_design(below) or names.is_boilerplate(below))


def _grouped(docs: Sequence[Entry]) -> list[list[Entry]]:
    """The docs of each design, its main one first."""
    designs: dict[str, dict[str, Entry]] = {}
    for doc in docs:
        designs.setdefault(names.spec_folder(doc.path) or doc.path, {})[doc.path] = doc
    return [[design[path] for path in names.main_first(design)] for design in designs.values()]


def _check_count(docs: Sequence[Entry]) -> None:
    if len(docs) > MAX_DESIGN_DOCS:
        cause = f"The design has {len(docs):,} docs, over the limit of {MAX_DESIGN_DOCS}."
        raise InputError(cause, "Name the docs that matter, or a smaller folder.")
