"""Choosing the docs to debate. If the design cannot be read, that is an error, and no other text stands in for it."""

import contextlib
import os
import re
import shlex
import unicodedata
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from reviewbot.config import Config
from reviewbot.encoding import decode
from reviewbot.errors import InputError
from reviewbot.material.design import names
from reviewbot.material.design.candidates import Candidates, find_candidates, grouped, is_document, obstacle
from reviewbot.material.design.description import (
    WORDS_OF_A_DESIGN,
    count_words,
    has_design_section,
    own_words,
)
from reviewbot.material.design.hidden import is_own_record
from reviewbot.material.design.includes import included_parts
from reviewbot.material.design.links import Link, find_links, only_points
from reviewbot.material.design.unread import as_argument, pointer_refusal
from reviewbot.material.git import Change, Entry
from reviewbot.material.limits import MAX_DESIGN_BYTES, MAX_DESIGN_DOCS, MAX_OFFERED_FILES, some_of
from reviewbot.material.paths import Matcher, deny_list, named
from reviewbot.material.selection import FileRange, Selection
from reviewbot.material.sources import Source, WorkingTree
from reviewbot.model.disclosure import DESCRIPTION

_MOST_LISTED = 10
_MAY_BE_A_RECORD = re.compile(r"(?i)(\d[^/]*|(adr|decision).*)\.mdx?$")
_CONVERT = "Save it as Markdown or other plain text"


class Design(NamedTuple):
    """With no docs, the description is the design."""

    docs: Sequence[Entry] = ()
    caveats: Sequence[str] = ()


def changes_a_design(changes: Sequence[Change], config: Config) -> bool:
    """Whether a design doc that can be read was edited, going by names alone."""
    denied = deny_list(config.deny)
    return any(not obstacle(entry, denied) for entry in find_candidates(changes, config, denied).designs)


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
            if self._only_points and not design.docs:
                raise pointer_refusal(self.description, self.links, self.denied, self.command)
        _check_count(design.docs)
        return design

    @cached_property
    def links(self) -> list[Link]:
        return find_links(self.description, list(self.source.paths()), self.source.url) if self.description else []

    @cached_property
    def _only_points(self) -> bool:
        """Whether the description must not be debated, as it only says where the design is. A topic needs no design."""
        return not self.optional and only_points(self.description, self.links)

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
                "Name a doc, or give this one the suffix `.txt`. Add source files with `--file` or `--diff`.",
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
        documents = [entry for entry in files if is_document(entry.path, folder)]
        docs = [entry for entry in documents if not obstacle(entry, self.denied)]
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
        found = find_candidates(self.changes, self.config, self.denied)
        docs = self._without_records([entry for entry in found.designs if not obstacle(entry, self.denied)])
        unreadable = [entry for entry in found.designs if obstacle(entry, self.denied)]
        self._refuse_unreadable(unreadable, docs)
        if not docs and not has_design_section(self.description):
            self._refuse_unreadable(found.unknown, docs)
        unread = [entry.path for entry in (*unreadable, *found.unknown)]
        caveats = [f"Changed beside the design, but not read: {some_of(unread)}."] if unread else []
        design = self._one_design(docs) if docs else self._guess(found)
        return Design(design.docs, [*design.caveats, *caveats])

    def _guess(self, found: Candidates) -> Design:
        """No changed doc is plainly a design. An overview comes before other prose, unless that is new."""
        added = {change.new for change in self.changes if not change.old}
        others = [e for e in found.prose if not found.overviews or (e in added and not names.is_readme(e.path))]
        prose = self._without_records(found.overviews + others)
        if prose and self._only_points:  # then a small edit to some other doc is not the design either
            linked = {link.target for link in self.links}
            is_elsewhere = any(link.is_design for link in self.links)
            prose = [e for e in prose if e.path in linked] or [e for e in prose if e in added or not is_elsewhere]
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
        if not is_headed and said < WORDS_OF_A_DESIGN:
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
        designs = self._with_changed_parts(grouped(docs))
        if len(designs) > 1 and self.optional:
            return Design((), [f"No doc was read, as several have changed: {some_of([doc.path for doc in docs])}."])
        if len(designs) > 1:
            what = "docs" if len(designs) == len(docs) else "designs"
            cause = f"{len(designs):,} changed {what} could be the one to debate."
            raise InputError(cause, f"Name one: {self._commands(designs)}.")
        docs = designs[0]
        folder = names.spec_folder(docs[0].path)
        files = self._files_in(folder) if folder else []
        unchanged = [e.path for e in files if is_document(e.path, folder) and not obstacle(e, self.denied)]
        if rest := [path for path in unchanged if path not in {doc.path for doc in docs}]:
            return Design(docs, [f"Not changed, so not read: {some_of(rest)}. Name `{folder}` to debate it whole."])
        return Design(docs)

    def _with_changed_parts(self, designs: list[list[Entry]]) -> list[list[Entry]]:
        """A changed doc that a design includes is part of that design, and no design of its own."""
        edited = {c.path: c.new for c in self.changes if c.new and c.edited and not obstacle(c.new, self.denied)}
        docs = [doc for design in designs for doc in design]
        if len(edited) == 1 or len(docs) > MAX_DESIGN_DOCS:
            return designs
        parts: dict[Entry, list[Entry]] = {}
        while docs and len(parts) <= MAX_DESIGN_DOCS:
            texts = self._peek(docs)
            for doc in docs:
                included = included_parts(texts.get(doc, ""), doc.path, self.source)
                parts[doc] = [edited[part.name] for part in included if part.name in edited]
            docs = list({part for doc in docs for part in parts[doc]} - parts.keys())
        whole: list[list[Entry]] = []
        for design in map(list, designs):
            for doc in design:  # it grows, so that the parts of parts are added too
                design.extend(part for part in parts.get(doc, ()) if part not in design)
            if not any(set(design) <= set(other) for other in whole):
                whole = [*(other for other in whole if not set(other) <= set(design)), design]
        return whole

    def _refuse_unreadable(self, unreadable: Sequence[Entry], docs: Sequence[Entry]) -> None:
        """Stop at a file that may be the design itself, rather than something that goes with one of `docs`."""
        for entry in unreadable:
            is_attachment = any(names.is_attachment(entry.path, doc.path) for doc in docs)
            if is_attachment or (self.denied(entry.path) and docs):
                continue
            why = obstacle(entry, self.denied)
            mend = _CONVERT if entry.kind == "file" and not self.denied(entry.path) else "Put it in a doc of its own"
            if docs:
                other = f"name another: {self._commands(grouped(docs))}"
            elif self.source.is_pull_request:
                other = f"debate the description: `{self.command([DESCRIPTION])}`"
            else:
                other = "name another doc"
            raise InputError(f"`{entry.path}` looks like the design, but it is {why}.", f"{mend}, or {other}.")

    def _without_records(self, docs: list[Entry]) -> list[Entry]:
        """Without reviewbot's own decision records. They are named like any other, so their text must be read."""
        log = tuple(f"{folder}/" for folder in self.config.decisions)
        suspects = [doc for doc in docs if _MAY_BE_A_RECORD.search(doc.path) or doc.path.startswith(log)]
        texts = self._peek(suspects[:MAX_DESIGN_DOCS])
        return [doc for doc in docs if not is_own_record(texts.get(doc, ""))]

    def _peek(self, entries: Collection[Entry]) -> dict[Entry, str]:
        """The texts, only to choose between the docs. They are not redacted, and must not be sent."""
        sizes = self.source.sizes(entries) if entries else {}
        stored = self.source.read([entry for entry in sizes if sizes[entry] <= MAX_DESIGN_BYTES // 3]) if sizes else {}
        return {entry: text for entry, data in stored.items() if (text := decode(data)) is not None}

    def _commands(self, designs: list[list[Entry]]) -> str:
        listed = (self.command([self.source.as_typed(doc.path) for doc in docs]) for docs in designs[:_MOST_LISTED])
        more = f", or one of {len(designs) - _MOST_LISTED:,} more" if len(designs) > _MOST_LISTED else ""
        return ", ".join(f"`{command}`" for command in listed) + more

    def command(self, docs: Sequence[str], more_files: Sequence[FileRange] = ()) -> str:
        """The command that was typed, with these docs in place of its own."""
        words, files = [as_argument(doc) for doc in docs], (*self.selection.files, *more_files)
        selection = self.selection._replace(doc=words[0], more_docs=tuple(words[1:]), files=files)
        if self.command_for:
            return self.command_for(selection)
        for file in selection.files:
            words += ["--file", file.as_typed]
        for flag, globs in (("--diff", selection.diff), ("--lookup", selection.lookup)):
            words += [] if globs is None else [flag, *globs]
        return f"{'/debate' if self.source.is_pull_request else 'reviewbot debate'} {shlex.join(words)}"


def _check_count(docs: Sequence[Entry]) -> None:
    if len(docs) > MAX_DESIGN_DOCS:
        cause = f"The design has {len(docs):,} docs, over the limit of {MAX_DESIGN_DOCS}."
        raise InputError(cause, "Name the docs that matter, or a smaller folder.")
