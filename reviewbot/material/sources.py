"""Where material comes from: two commits of a pull request, or the user's own working tree."""

import os
import posixpath
import stat
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Protocol

from reviewbot.errors import InputError, suggest
from reviewbot.material.filters import LARGE_FILE_FILTERS, filters_of, unedited
from reviewbot.material.git import (
    LIST_CHANGES,
    Change,
    Entry,
    EntryKind,
    Git,
    GitError,
    Remote,
    parse_changes,
    parse_index,
    parse_tree,
    project_root,
)
from reviewbot.material.limits import MAX_FILE_BYTES

_MOST_NEARBY = 5_000
_KINDS: dict[int, EntryKind] = {stat.S_IFREG: "file", stat.S_IFLNK: "symlink", stat.S_IFDIR: "folder"}


class Source(Protocol):
    """Paths are relative to the project's top folder, except for a doc outside it, whose path is absolute."""

    is_pull_request: bool
    url: str  # the repository's web address, or nothing at a terminal

    @property
    def commit(self) -> str: ...

    def locate(self, typed: str) -> str:
        """The path or glob that a person means. Raises InputError for one that leaves the project."""

    def as_typed(self, path: str) -> str:
        """What a person would type to mean `path`."""

    def find(self, path: str) -> Entry | None: ...

    def paths(self) -> Iterable[str]:
        """Files that a mistyped name may have meant."""

    def changes(self, *, required: bool) -> list[Change]:
        """Every changed file. Where that cannot be known there are none, unless they are `required`."""

    def filtered(self, paths: Collection[str]) -> set[str]:
        """Those of `paths` that must be withheld because git may store them encrypted. Ask once for all of them."""

    def sizes(self, entries: Collection[Entry]) -> dict[Entry, int]:
        """Call this once, with everything that may be read, since on a pull request it fetches the files."""

    def read(self, entries: Collection[Entry]) -> dict[Entry, bytes]: ...

    def read_base(self, paths: Collection[str]) -> dict[str, bytes]:
        """Those files as the merge base has them, in one fetch. Missing and oversized ones are left out."""

    def listing(self) -> dict[str, Entry]:
        """All that the project holds, without folders and what git ignores. It fetches no file."""

    def log_tree(self) -> tuple[str, dict[str, Entry]]:
        """The commit whose decisions bind this change, if there is one, and what it holds."""

    def base_tree(self) -> tuple[str, dict[str, Entry]]:
        """The tip of the branch that this change is measured from, if there is one, and what it holds."""

    def record_as_it_stands(self, path: str, text: str) -> str:
        """A record's text, with the status that it would have if the merge of its pull request had started a run."""


class Commits:
    """A pull request: its merge base and its head. Decisions are read at `log_commit`, or else at the merge base."""

    is_pull_request, url = True, ""

    def __init__(
        self,
        remote: Remote,
        base: str,
        head: str,
        log_commit: str = "",
        settle: Callable[[str, str], str] | None = None,
    ) -> None:
        self._settle = settle
        self._remote, self._base, self.commit = remote, base, head
        self._log_commit, self.url = log_commit or base, remote.web_address

    def locate(self, typed: str) -> str:
        path = posixpath.normpath(typed.lstrip("/"))
        if path.split("/")[0] == "..":
            raise InputError(f"`{typed}` is outside the repository.", "Give a path from the repository's top folder.")
        return path

    def as_typed(self, path: str) -> str:
        return path

    def find(self, path: str) -> Entry | None:
        return self._remote.tree(self.commit).get(path)

    def paths(self) -> Iterable[str]:
        return (path for path, entry in self._remote.tree(self.commit).items() if entry.kind == "file")

    def changes(self, *, required: bool) -> list[Change]:
        self._remote.fetch([self._base, self.commit], "--depth=1")
        return parse_changes(self._remote.git.run("diff-tree", "-r", *LIST_CHANGES, self._base, self.commit))

    def filtered(self, paths: Collection[str]) -> set[str]:
        return set()  # a commit's files are read as git stores them, so an encrypted one stays encrypted

    def sizes(self, entries: Collection[Entry]) -> dict[Entry, int]:
        sizes = self._remote.sizes([entry.blob for entry in entries])
        return {entry: sizes[entry.blob] for entry in entries}

    def read(self, entries: Collection[Entry]) -> dict[Entry, bytes]:
        blobs = self._remote.git.blobs([entry.blob for entry in entries])
        return {entry: blobs[entry.blob] for entry in entries}

    def read_base(self, paths: Collection[str]) -> dict[str, bytes]:
        return _read_files(self, self._remote.tree(self._base), paths) if paths else {}

    def listing(self) -> dict[str, Entry]:
        return {path: entry for path, entry in self._remote.tree(self.commit).items() if entry.kind != "folder"}

    def log_tree(self) -> tuple[str, dict[str, Entry]]:
        return self._log_commit, self._remote.tree(self._log_commit)

    def base_tree(self) -> tuple[str, dict[str, Entry]]:
        return self.log_tree()

    def record_as_it_stands(self, path: str, text: str) -> str:
        return self._settle(path, text) if self._settle else text


class WorkingTree:
    """The files around `folder` as they are now, committed or not. Only listing changes needs git.

    A resumed debate passes the files that were untracked, and those that had changed, when it began. Any other
    untracked file is then left out of the changes and the listing, and any other edit is left out of the changes.
    """

    is_pull_request, url = False, ""

    def __init__(
        self,
        folder: Path,
        base: str | None = None,
        only_untracked: Collection[str] | None = None,
        only_changed: Collection[str] | None = None,
    ) -> None:
        self.folder, self.base = folder.resolve(), base
        self._only_untracked = None if only_untracked is None else set(only_untracked)
        self._only_changed = None if only_changed is None else set(only_changed)
        self.untracked_are_approved = False  # for resuming a debate from when every scope held the untracked files
        self.root = project_root(folder)

    @cached_property
    def commit(self) -> str:
        try:
            return self._resolve("HEAD")
        except (GitError, InputError):
            return ""

    def locate(self, typed: str) -> str:
        named = Path(os.path.normpath(self.folder / typed))
        real = Path(os.path.realpath(self.folder / typed))
        if real.is_relative_to(self.root):
            return real.relative_to(self.root).as_posix()
        if named.is_relative_to(self.root):
            raise InputError(f"`{typed}` leaves the project through a symlink.", "Copy the file into the project.")
        if not Path(typed).is_absolute():
            raise InputError(f"`{typed}` is outside the project.", "Run reviewbot from a folder that holds it.")
        return real.as_posix()

    def as_typed(self, path: str) -> str:
        return os.path.relpath(self.root / path, self.folder)

    def find(self, path: str) -> Entry | None:
        try:
            mode = (self.root / path).lstat().st_mode
        except PermissionError as error:
            raise _unreadable(path, error) from None
        except OSError:
            return None
        return Entry(path, _KINDS.get(stat.S_IFMT(mode), "special file"))

    def paths(self) -> Iterable[str]:
        try:
            return self._listed("--cached", "--others")
        except (GitError, InputError):
            nearby = islice(chain.from_iterable(map(self.root.glob, ("*", "*/*", "*/*/*"))), _MOST_NEARBY)
            return [path.relative_to(self.root).as_posix() for path in nearby if path.is_file()]

    def changes(self, *, required: bool) -> list[Change]:
        try:
            tracked = parse_changes(self._git.run("diff", *LIST_CHANGES, self._merge_base(), "--"))
            tracked = self._without_false_edits([self._as_on_disk(change) for change in tracked])
            untracked = self._untracked()
        except (GitError, InputError) as error:
            if required or self.base:
                raise InputError(error.cause, error.next_step or "Fix that, or share files with `--file`.") from None
            return []
        changes = {change.path: change for change in tracked}
        for name in untracked:
            path = name.removesuffix("/")  # git lists a repository inside this one as a folder
            old = changes[path].old if path in changes else None
            changes[path] = Change(path, old, self.find(path) if path == name else Entry(path, "submodule"))
        return [changes[path] for path in sorted(changes) if self._only_changed is None or path in self._only_changed]

    def filtered(self, paths: Collection[str]) -> set[str]:
        inside = [path for path in paths if not posixpath.isabs(path)]
        try:
            return {path for path, name in filters_of(self._git, inside).items() if name not in LARGE_FILE_FILTERS}
        except InputError:  # this is no repository
            return set()
        except GitError:  # a doc can be debated without git, unless only git can say whether it is private
            if any((self.root / above / ".gitattributes").exists() for path in inside for above in Path(path).parents):
                raise
            return set()

    def sizes(self, entries: Collection[Entry]) -> dict[Entry, int]:
        blobs = [entry.blob for entry in entries if entry.blob]
        stored = self._git.sizes(blobs) if blobs else {}
        if lost := next((entry for entry in entries if entry.blob and entry.blob not in stored), None):
            raise InputError(f"git has lost a version of `{lost.path}`.", "Run `git fsck`, or clone again.")
        return {e: stored[e.blob] if e.blob else (self.root / e.path).lstat().st_size for e in entries}

    def read(self, entries: Collection[Entry]) -> dict[Entry, bytes]:
        blobs = [entry.blob for entry in entries if entry.blob]
        stored = self._git.blobs(blobs) if blobs else {}
        return {entry: stored[entry.blob] if entry.blob else self._on_disk(entry.path) for entry in entries}

    def read_base(self, paths: Collection[str]) -> dict[str, bytes]:
        inside = [f"./{path}" for path in paths if not posixpath.isabs(path)]  # git reads a leading colon as an option
        try:
            listing = self._git.run("ls-tree", "-z", self._merge_base(), "--", *inside) if inside else b""
            return _read_files(self, parse_tree(listing), paths)
        except (GitError, InputError):
            return {}

    def untracked(self) -> list[str]:
        """The files that git neither tracks nor ignores. Outside a repository there are none."""
        try:
            return self._untracked()
        except (GitError, InputError):
            return []

    def listing(self) -> dict[str, Entry]:
        """What git lists, which may be gone from the disk. A file has a blob id only if it is as in the index."""
        entries = parse_index(self._git.run("ls-files", "-z", "--stage", "-v"))
        for path in self._listed("--modified"):
            if path in entries and entries[path].kind != "submodule":
                entries[path] = Entry(path)
        for name in self._untracked():
            path = name.removesuffix("/")
            entries[path] = Entry(path, "file" if path == name else "submodule")
        return entries

    def log_tree(self) -> tuple[str, dict[str, Entry]]:
        commit = self._git.default_branch()
        return commit, parse_tree(self._git.run("ls-tree", "-r", "-z", commit)) if commit else {}

    def base_tree(self) -> tuple[str, dict[str, Entry]]:
        commit = self._resolve(self.base) if self.base else self._git.default_branch() or self.commit
        return commit, parse_tree(self._git.run("ls-tree", "-r", "-z", commit)) if commit else {}

    def record_as_it_stands(self, path: str, text: str) -> str:
        return text  # only GitHub knows what became of a pull request

    def blob_id(self, data: bytes) -> str:
        return self._git.blob_id(data)

    def _untracked(self) -> list[str]:
        shown = self._only_untracked
        return [name for name in self._listed("--others") if shown is None or name in shown]

    def _as_on_disk(self, change: Change) -> Change:
        """git reports a pipe that stands where a file stood as that file, and reading it would never end."""
        is_unsaved = change.new and change.new.kind == "file" and not change.new.blob
        return change._replace(new=self.find(change.path)) if is_unsaved else change

    def _without_false_edits(self, changes: list[Change]) -> list[Change]:
        """With its filter switched off, git takes a filtered file for edited as soon as its timestamp changes."""
        on_disk = [change.path for change in changes if change.new == Entry(change.path)]
        if not (filtered := filters_of(self._git, on_disk)):
            return changes
        index = parse_index(self._git.run("ls-files", "-z", "--stage", "-v"))
        same = unedited(self._git, self.root, {path: index[path] for path in filtered if path in index})
        corrected = (change._replace(new=index[change.path]) if change.path in same else change for change in changes)
        return [change for change in corrected if change.path not in same or change.old != change.new]

    def _on_disk(self, path: str) -> bytes:
        try:
            return (self.root / path).read_bytes()
        except OSError as error:
            raise _unreadable(path, error) from None

    @cached_property
    def _git(self) -> Git:
        if not os.path.lexists(self.root / ".git"):
            raise InputError("This is no git repository, so no changes can be listed.", "Use `DOC` and `--file` alone.")
        # Comparing the working tree would run the clean filters that the repository's configuration names.
        keys = Git(self.root).ask("config", "--null", "--name-only", "--get-regexp", r"^filter\.")
        settings = dict.fromkeys(filter(None, keys.split("\0")), "")
        return Git(self.root, settings | {"diff.autoRefreshIndex": "true"})

    def _listed(self, *which: str) -> list[str]:
        return os.fsdecode(self._git.run("ls-files", "-z", "--exclude-standard", *which)).split("\0")[:-1]

    def _resolve(self, name: str) -> str:
        return self._git.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")

    def _merge_base(self) -> str:
        if self.base:
            base = self._resolve(self.base)
            if not base:
                names = self._git.ask("for-each-ref", "--format=%(refname:short)").split()
                advice = suggest(self.base, names) or "Name a branch, tag or commit that this clone has."
                raise InputError(f"`--base {self.base}` names no commit.", advice)
        else:
            base = self._git.default_branch()
        if not self.commit:
            return base or self._git.ask("hash-object", "-t", "tree", "--stdin")  # the empty tree
        shared = base and self._git.ask("merge-base", base, self.commit)
        return shared or (base if self.base else self.commit)


def _read_files(source: Source, tree: Mapping[str, Entry], paths: Iterable[str]) -> dict[str, bytes]:
    sizes = source.sizes([tree[path] for path in paths if path in tree and tree[path].kind == "file"])
    contents = source.read([entry for entry, size in sizes.items() if size <= MAX_FILE_BYTES])
    return {entry.path: data for entry, data in contents.items()}


def _unreadable(path: str, error: OSError) -> InputError:
    return InputError(f"`{path}` cannot be read ({error.strerror}).", "Check its permissions.")
