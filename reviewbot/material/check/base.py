"""The designs and records of a change's base. They are read there, so that a change cannot rewrite its own rules."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property

from reviewbot.config import Config
from reviewbot.errors import InputError, suggest
from reviewbot.material.design import names
from reviewbot.material.design.candidates import is_document, obstacle
from reviewbot.material.design.links import Link, find_links
from reviewbot.material.git import Change, Entry
from reviewbot.material.limits import MAX_FILE_BYTES, some_of
from reviewbot.material.log.changes import Match, decisions_for
from reviewbot.material.log.finding import find_logs
from reviewbot.material.log.reading import LogEntry, read_entry
from reviewbot.material.paths import deny_list, named
from reviewbot.material.reading import Reader
from reviewbot.material.sources import Source

_NOT_YET_DECIDED = re.compile(r"(?i)draft|propos|pending|wip|(in |under )?review")
_TICKET = re.compile(r"#\d+$|/(issues?|pulls?|discussions|commits?|compare|browse|actions)/")


class Base:
    """The texts that it holds are not redacted, and must not be sent."""

    def __init__(self, source: Source, config: Config, changes: Sequence[Change]) -> None:
        self._source, self._changes, self.denied = source, changes, deny_list(config.deny)
        self.commit, tree = source.base_tree()
        self.files = {path: entry for path, entry in tree.items() if entry.kind != "folder"}
        self.logs = find_logs(config, self.files, self._read)
        self.changed = {entry.path for change in changes for entry in (change.old, change.new) if entry}

    @cached_property
    def record_texts(self) -> dict[str, str]:
        """Of every record that may be sent."""
        entries = (self.files[path] for path in self.logs.records if path not in self.withheld_records)
        return {e.path: self._source.record_as_it_stands(e.path, self._records.texts[e]) for e in entries}

    @cached_property
    def withheld_records(self) -> dict[str, str]:
        """Why each of the other records may not be."""
        return {path: why for path in self.logs.records if (why := self._records.refusal(self.files[path]))}

    @cached_property
    def entries(self) -> dict[str, LogEntry]:
        return {path: read_entry(path, text) for path, text in self.record_texts.items()}

    @cached_property
    def touched(self) -> list[Match]:
        """The binding records that name a changed file, with their amendments."""
        return decisions_for(self.changed, self.record_texts, self.files)

    def links_in(self, description: str) -> list[Link]:
        """The designs that a description points to, whether or not the base has them."""
        paths = {*self.files, *self.changed}
        links = find_links(description, paths, self._source.url) if description else []
        return [link for link in links if link.is_design or link.target in self.logs.records]

    def is_worth_a_check(self, description: str) -> bool:
        """Whether the description links a design that the base has, or a binding record names a changed file."""
        linked = (link.target for link in self.links_in(description) if self.has(link.target))
        return any(path not in self.entries or self.is_current(path) for path in linked) or bool(self.touched)

    def is_current(self, record: str) -> bool:
        """It binds, or is a merged proposal that a change may be building. It has not been rejected or replaced."""
        return self.entries[record].binds or bool(_NOT_YET_DECIDED.match(self.entries[record].status))

    def has(self, path: str) -> bool:
        return path in self.files or any(other.startswith(f"{path}/") for other in self.files)

    def named_docs(self, typed: str) -> list[Entry]:
        """The doc that a person typed, or the docs of that folder."""
        located = self._source.locate(typed) if "\0" not in typed and "://" not in typed else ""
        spellings = (located, *(unicodedata.normalize(form, located) for form in ("NFC", "NFD")))
        if path := next(filter(self.has, spellings), ""):
            return self.docs_at(path)
        if "://" in typed:
            raise self.not_here([typed], "The command names")
        if located == "." or located.startswith("/"):
            raise InputError(f"`{typed}` is not a doc or a spec's folder in this repository.", "Name one that is.")
        if not self._source.find(located):
            named(self._source, typed)  # raises, with the nearest name
        raise InputError(
            f"`{typed}` is not in the base of this change. Code is checked only against what has been merged.",
            f"Merge the design first, or debate it together with the code: `{self.command} {typed} --diff`.",
        )

    def docs_at(self, path: str) -> list[Entry]:
        """A log's folder gives no docs, as its records are read anyway."""
        if path in self.logs.folders:
            return []
        if path in self.files:
            docs = [self.files[path]]
        else:
            inside = (other for other in self.files if other.startswith(f"{path}/") and is_document(other, path))
            docs = [self.files[other] for other in names.main_first(inside)]
        readable = [doc for doc in docs if not obstacle(doc, self.denied)]
        for doc in (doc for doc in docs if doc not in readable):
            if not any(names.is_attachment(doc.path, other.path) for other in readable):
                cause = f"The design `{doc.path}` cannot be used: it is {obstacle(doc, self.denied)}."
                raise InputError(cause, f"Merge a plain-text copy that may be sent, or {self._name_another}.")
        if not readable:
            raise InputError(f"`{path}` is a folder with no doc in it.", "Name a doc.")
        return readable

    def linked_docs(self, description: str) -> tuple[list[Entry], list[str]]:
        """The docs that a description points to, and a sentence for each kind of link that was not followed."""
        links = self.links_in(description)
        docs = [doc for link in links if self.has(link.target) for doc in self.docs_at(link.target)]
        added = [link.target for link in links if link.in_repository and not self.has(link.target)]
        outside = [link.target for link in links if not link.in_repository]
        own = f"{self._source.url.lower()}/"
        pages = [target for target in outside if not _TICKET.search(target)]
        if missing := [t for t in pages if "://" not in t or (self._source.url and t.lower().startswith(own))]:
            advice = suggest(missing[0], filter(names.is_doc, self.files))
            cause = f"The description points to {some_of(missing)}, which this repository does not have."
            raise InputError(cause, f"{advice} Correct the description, or {self._name_another}.".strip())
        if pages and not docs:
            raise self.not_here(pages, "The description points to")
        unread = [
            (added, "which this change adds. Code is checked only against what has been merged."),
            (outside, "which reviewbot cannot read, so the code was not checked against it."),
        ]
        return docs, [f"The description points to {some_of(targets)}, {why}" for targets, why in unread if targets]

    def not_here(self, addresses: Sequence[str], who_says: str) -> InputError:
        cause = f"{who_says} {some_of(addresses)}, but reviewbot reads only the files of this repository, by path."
        return InputError(cause, f"Merge a copy of the design into this repository, or {self._name_another}.")

    def nothing_binds(self) -> InputError:
        count, folders = len(self.logs.records), some_of([f"{folder}/" for folder in self.logs.folders])
        if self.withheld_records and not self.record_texts:
            log = f"no record may be sent ({'; '.join(sorted(set(self.withheld_records.values())))})"
        elif count:
            log = f"no record in {folders or 'the log'} is in force, as none has a status such as Accepted"
        else:
            log = "its base has no decision record"
        link = ", or link it in the description" if self._source.is_pull_request else ""
        return InputError(
            f"There is nothing to check this change against: it names no merged design, and {log}.",
            f"Name a merged design with `{self.command} --mode check DOC`{link}. "
            "`reviewbot decisions` lists the records and their statuses.",
        )

    @property
    def command(self) -> str:
        return "/debate" if self._source.is_pull_request else "reviewbot debate"

    @property
    def _name_another(self) -> str:
        advice = f"name the design: `{self.command} --mode check DOC`"
        if not (self.logs.records and self.logs.folders):
            return advice
        log = self._source.as_typed(self.logs.folders[0])
        return f"{advice}. To check against the recorded decisions alone: `{self.command} --mode check {log}`"

    @cached_property
    def _records(self) -> Reader:
        return Reader(self._source, (), [self.files[path] for path in self.logs.records], (), self.denied)

    def _read(self, path: str) -> bytes | None:
        entry = self.files[path]
        if entry.kind != "file" or self._source.sizes([entry])[entry] > MAX_FILE_BYTES:
            return None
        return self._source.read([entry])[entry]
