"""Chooses the files that `--lookup GLOB...` offers for approval. On a pull request it needs only their names."""

import hashlib
import json
import os
import posixpath
from collections import Counter
from collections.abc import Collection, Sequence

from reviewbot.config import Config
from reviewbot.errors import InputError
from reviewbot.material.filters import FILTERED
from reviewbot.material.git import Change, Entry
from reviewbot.material.limits import MAX_FILE_BYTES
from reviewbot.material.log.finding import find_logs
from reviewbot.material.paths import deny_list, excluded, literal_path, matching
from reviewbot.material.reading import RENAMED, UNREADABLE
from reviewbot.material.redaction import Redactor
from reviewbot.material.scope.disk import Disk
from reviewbot.material.scope.files import ScopeFiles
from reviewbot.material.scope.kinds import looks_binary
from reviewbot.material.scope.limits import check_scope
from reviewbot.material.scope.loading import TOO_LARGE, Loader, ScopeFile, renamed_from_denied
from reviewbot.material.scope.names import distinct, reserved, safe_names, shared_names
from reviewbot.material.scope.summary import folder_counts, log_folders, narrower
from reviewbot.material.sources import Source, WorkingTree
from reviewbot.material.stage import printable
from reviewbot.model.disclosure import Scope, StagedFile

MAX_UNTRACKED_RECORDS = 20
UNTRACKED = "not tracked by git: add it, or name it after `--lookup`"
DEBATE_OUTPUT = "in the folder of an earlier debate"
_SAME_NAME = "named like another file once redacted"


def open_scope(
    source: Source,
    globs: Sequence[str],
    config: Config,
    redactor: Redactor,
    *,
    staged: Sequence[StagedFile],
    for_check: bool = False,
) -> ScopeFiles:
    """Sends nothing, and raises InputError for what a person must put right. `staged` is the other material.

    The scope of a check has only the base's records, without those that are staged.
    """
    if isinstance(source, WorkingTree) and not os.path.lexists(source.root / ".git"):
        cause = "This is no git repository, so `--lookup` cannot tell the project's files from those to ignore."
        raise InputError(cause, "Run `git init` first, or share files with `--file`.")
    chooser = _Chooser(source, globs, config, redactor, staged, for_check)
    files = dict(sorted(chooser.files().items()))
    if globs and not chooser.has_match:
        reasons = "; ".join(sorted(chooser.withheld)) or "part of the design, or taken out with `!`"
        cause = f"Every file that `--lookup {' '.join(globs)}` matches is left out ({reasons})."
        raise InputError(cause, "Name other files, or use `--lookup` alone to share the whole repository.")
    terms = [list(globs), config.deny, config.redaction.model_dump(), config.budget.lookup_bytes]
    versions = [(name, file.entry.blob, file.is_record) for name, file in files.items()]
    scope = Scope(
        globs=[redactor.redact(printable(glob)).text for glob in globs],
        file_count=len(files),
        folders=folder_counts(files),
        withheld=dict(sorted(chooser.withheld.items())),
        log_folder=redactor.redact(printable(chooser.log_folder)).text,
        log_folders=log_folders(files, chooser.logs.folders),
        untracked=[name for name, file in files.items() if file.entry.path in chooser.untracked and file.on_disk],
        narrower=narrower(files, [file for file in staged if file.kind == "brief"]),
        log_commit=chooser.log_commit,
        record_count=sum(file.is_record for file in files.values()),
        byte_limit=config.budget.lookup_bytes,
        digest=_digest([terms, versions]),
    )
    loader = Loader(source, chooser.disk, chooser.changes, chooser.denied, chooser.candidates)
    diff = [file for file in staged if file.kind == "excerpt"] if for_check else None
    return ScopeFiles(scope, files, chooser.design, loader, redactor, _digest(terms), diff)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


class _Chooser:
    def __init__(
        self,
        source: Source,
        globs: Sequence[str],
        config: Config,
        redactor: Redactor,
        staged: Sequence[StagedFile],
        for_check: bool,
    ) -> None:
        self._for_check = for_check
        self._source, self._globs, self._config, self._redactor, self._staged = source, globs, config, redactor, staged
        self.denied = deny_list(config.deny)
        self.disk = Disk(source) if isinstance(source, WorkingTree) else None
        self.changes = source.changes(required=True)
        self._renamed = {c.path for c in self.changes if c.old and c.old.path != c.path and self.denied(c.old.path)}
        self._listing = self.disk.listing() if self.disk else source.listing()
        self._filtered = source.filtered(self._listing)
        self.untracked = {path.rstrip("/") for path in source.untracked()} if isinstance(source, WorkingTree) else set()
        self.log_commit, self._log_tree = source.base_tree() if for_check else source.log_tree()
        self.logs = find_logs(config, self._log_paths(), self._read_pointer)
        self.design = {file.path for file in staged if file.kind in ("brief", "record")}
        self.log_folder = self.logs.nearest(file.path for file in staged if file.kind == "brief")
        self._records = set(self.logs.records) - excluded(source, self.logs.records, globs)
        self._untracked_refusals = self._refuse_untracked()
        self._refusals = {path: self._refusal(entry) for path, entry in self._listing.items()}
        self.candidates = [path for path, reason in self._refusals.items() if not reason]
        self.withheld: Counter[str] = Counter()
        self.has_match = False

    def files(self) -> dict[str, ScopeFile]:
        """The files of the scope, by the redacted names that models see."""
        everything = [Change(path, None, entry) for path, entry in self._listing.items()]
        matched = {change.path for change in matching(self._source, everything, self._globs, "--lookup")}
        stored = {path for path in self._records if path in self._log_tree and not self._refusal(self._log_tree[path])}
        unstored = self._records - self._log_tree.keys()
        entries = self._allowed((matched | unstored) - (self.untracked & self.design))

        # A staged file whose name was redacted may share that name with any file, in the scope or not.
        is_ambiguous = any("[REDACTED" in file.path or "\ufffd" in file.path for file in self._staged)
        names = safe_names({*(self._listing if is_ambiguous else entries), *stored}, self._redactor)
        shared, taken = shared_names(names.values()), reserved(self._staged)
        in_use = taken | {file.path for file in self._staged}
        changed = {change.path for change in self.changes}
        files = {}
        for path in entries.keys() | stored:
            name, entry = distinct(names[path], taken), entries.get(path)
            if names[path] in shared:
                self.withheld[_SAME_NAME] += 1
                continue
            self.has_match |= path in matched and name not in self.design
            if entry and name not in self.design:
                files[name] = ScopeFile(entry, self.disk is not None, path in unstored, path in changed)
            # A record that this change leaves as it is, and that is being debated, is the design itself.
            head = self._listing.get(path)
            if path in stored and not (name in self.design and (self._for_check or head == self._log_tree[path])):
                files[distinct(name, in_use)] = ScopeFile(self._log_tree[path], is_record=True)
        return files

    def _allowed(self, paths: Collection[str]) -> dict[str, Entry]:
        """Those of `paths` that may be sent, each with the id of its contents. The others are counted in `withheld`."""
        found: dict[str, Entry | str] = {path: self._refusals[path] or self._listing[path] for path in paths}
        wanted = [path for path in paths if not self._refusals[path]]
        sizes = {path: self.disk.size(path) for path in self.candidates} if self.disk else {}
        check_scope(self._source, wanted, self.candidates, sizes)
        if self.disk:
            found |= {path: self.disk.with_id(self._listing[path]) for path in wanted}
            found |= dict.fromkeys(renamed_from_denied(self._source, set(wanted), self.changes, self.denied), RENAMED)
        self.withheld.update(reason for reason in found.values() if isinstance(reason, str))
        return {path: entry for path, entry in found.items() if isinstance(entry, Entry)}

    def _refusal(self, entry: Entry) -> str:
        if self.denied(entry.path):
            return "on the deny list"
        if entry.kind != "file":
            return entry.kind
        if entry.path in self._filtered:
            return FILTERED
        if looks_binary(entry.path):
            return UNREADABLE
        if entry is not self._listing.get(entry.path):  # the base's version of a record
            return ""
        if entry.path in self._renamed:
            return RENAMED
        if entry.path in self._untracked_refusals:
            return self._untracked_refusals[entry.path]
        return TOO_LARGE if self.disk and self.disk.size(entry.path) > MAX_FILE_BYTES else ""

    def _refuse_untracked(self) -> dict[str, str]:
        """Why each untracked file is left out. Named files and new records stay, and the request lists them."""
        tree = self._source
        if not isinstance(tree, WorkingTree):
            return {}
        folders = set(map(posixpath.dirname, self.untracked))
        debates = {
            f for f in folders if any((tree.root / f / name).exists() for name in ("debate.json", "journal.jsonl"))
        }
        outputs = {path for path in self.untracked if posixpath.dirname(path) in debates}
        named = {literal_path(tree, glob) for glob in self._globs}
        named.update(sorted(self._records & self.untracked - outputs)[-MAX_UNTRACKED_RECORDS:])
        unnamed = () if tree.untracked_are_approved else self.untracked - named
        return dict.fromkeys(unnamed, UNTRACKED) | dict.fromkeys(outputs, DEBATE_OUTPUT)

    def _log_paths(self) -> set[str]:
        """Where to look for records: the base branch's files, and at a terminal those not yet merged too."""
        stored = {path for path, entry in self._log_tree.items() if entry.kind != "folder"}
        return stored | self._listing.keys() if self.disk and not self._for_check else stored

    def _read_pointer(self, path: str) -> bytes | None:
        entry = self._log_tree.get(path) or self._listing[path]._replace(blob="")
        if entry.kind != "file" or self._source.sizes([entry])[entry] > MAX_FILE_BYTES:
            return None
        return self._source.read([entry])[entry]
