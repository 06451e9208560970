"""Running git so that no program named in a repository's configuration runs, and reading a remote lazily."""

import base64
import contextlib
import hashlib
import os
import re
import signal
import subprocess
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from reviewbot.errors import DebateError, InputError
from reviewbot.material.limits import MAX_FILE_BYTES, amount

TIMEOUT_SECONDS = 300
LIST_CHANGES = ("--raw", "-z", "--no-abbrev", "-M100%", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty")
_DEFAULT_BRANCHES = ("origin/HEAD", "origin/main", "origin/master", "main", "master", "trunk")
_SAFE_SETTINGS = {"core.hooksPath": os.devnull, "core.fsmonitor": "false", "gc.auto": "0", "maintenance.auto": "false"}
# Other GIT_ variables point at another repository, change diffs, or trace requests with their headers.
_KEPT_VARIABLES = re.compile(r"(?!GIT_)|GIT_(SSL_|EXEC_PATH|CEILING_|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM))")

EntryKind = Literal["file", "symlink", "submodule", "folder", "special file"]
_OBJECT_FORMATS = {40: "sha1", 64: "sha256"}  # by the length of an id
_KINDS: dict[str, EntryKind] = {"100": "file", "120": "symlink", "160": "submodule", "040": "folder"}


class GitError(DebateError):
    """git failed, or took too long."""


class Entry(NamedTuple):
    """One version of a path. Without a blob id it is the copy on disk."""

    path: str
    kind: EntryKind = "file"
    blob: str = ""


class Change(NamedTuple):
    path: str
    old: Entry | None
    new: Entry | None

    @property
    def edited(self) -> bool:
        """Whether it brings new contents, unlike a deletion, a plain rename or a change of mode."""
        return self.new is not None and (self.old is None or self.old.blob != self.new.blob)


class Git:
    """git in one folder. Settings travel in the environment, where other users of the machine cannot see them."""

    def __init__(self, folder: Path, settings: Mapping[str, str] = {}, variables: Mapping[str, str] = {}) -> None:
        self._folder = folder
        self._environment = {name: value for name, value in os.environ.items() if _KEPT_VARIABLES.match(name)}
        configured = {**_SAFE_SETTINGS, **settings}
        for index, (key, value) in enumerate(configured.items()):
            self._environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
        self._environment |= {"GIT_CONFIG_COUNT": str(len(configured)), "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
        self._environment |= variables

    def run(
        self,
        *arguments: str,
        feed: Iterable[str] = (),
        end: str = "\n",
        ok: Sequence[int] = (0,),
        timeout: float = TIMEOUT_SECONDS,
    ) -> bytes:
        """What git printed. It reads `feed`, with `end` after each entry."""
        pipe = subprocess.PIPE
        try:
            process = subprocess.Popen(
                ["git", *arguments],
                cwd=self._folder,
                env=self._environment,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                start_new_session=True,
            )
        except OSError as error:
            raise GitError(f"git could not be started ({error.strerror}).", "Install git 2.31 or newer.") from None
        with process:
            try:
                output, complaint = process.communicate(os.fsencode("".join(line + end for line in feed)), timeout)
            except subprocess.TimeoutExpired:
                raise GitError(f"`git {arguments[0]}` took more than {timeout:g} seconds.", "Try again.") from None
            finally:
                if process.returncode is None:  # the whole group, or a transport helper would live on
                    with contextlib.suppress(ProcessLookupError):
                        os.killpg(process.pid, signal.SIGKILL)
        if process.returncode not in ok:
            said = " ".join(complaint.decode(errors="replace").split())
            raise GitError(f"`git {arguments[0]}` failed: {said.rstrip('.')}.")
        return output

    def ask(self, *arguments: str) -> str:
        """What git printed, for a command whose exit code 1 only means that it found nothing."""
        return os.fsdecode(self.run(*arguments, ok=(0, 1))).removesuffix("\n")

    def default_branch(self) -> str:
        """The default branch's commit, found by its usual names, or an empty string."""
        found = self.run("cat-file", "--batch-check=%(objectname)", feed=_DEFAULT_BRANCHES).decode()
        return next((line for line in found.splitlines() if line.isalnum()), "")

    def blob_id(self, data: bytes) -> str:
        """The id that these contents would have here."""
        return hashlib.new(self._object_format, b"blob %d\0%b" % (len(data), data)).hexdigest()

    @cached_property
    def _object_format(self) -> str:
        return self.ask("rev-parse", "--show-object-format")

    def sizes(self, objects: Iterable[str]) -> dict[str, int]:
        """The size of each object that the repository holds."""
        wanted = list(objects)
        listing = self.run("cat-file", "--batch-check", feed=wanted).decode() if wanted else ""
        return {name: int(size) for name, size in re.findall(r"(?m)^(\w+) \w+ (\d+)$", listing)}

    def blobs(self, blobs: Sequence[str]) -> dict[str, bytes]:
        output = self.run("cat-file", "--batch", feed=blobs) if blobs else b""
        contents, position = {}, 0
        for blob in blobs:
            start = output.index(b"\n", position) + 1
            end = start + int(output[position:start].split()[2])
            contents[blob], position = output[start:end], end + 1
        return contents


def project_root(folder: Path) -> Path:
    """The top of the repository that holds `folder`, or `folder` itself outside one."""
    folder = folder.resolve()
    return next((above for above in (folder, *folder.parents) if os.path.lexists(above / ".git")), folder)


def parse_tree(listing: bytes) -> dict[str, Entry]:
    """What `ls-tree -z` printed."""
    rows = re.findall(r"(\d{3})\d{3} \w+ (\w+)\t([^\0]*)\0", os.fsdecode(listing))
    return {path: Entry(path, _KINDS[mode], blob) for mode, blob, path in rows}


def parse_index(listing: bytes) -> dict[str, Entry]:
    """What `ls-files -z --stage -v` printed. A file that git was told not to watch gets no blob id."""
    rows = re.findall(r"(.) (\d{3})\d{3} (\w+) \d\t([^\0]*)\0", os.fsdecode(listing))
    return {path: Entry(path, _KINDS[mode], blob if tag == "H" else "") for tag, mode, blob, path in rows}


def parse_changes(listing: bytes) -> list[Change]:
    """What a diff with LIST_CHANGES printed."""

    def entry(path: str, mode: str, blob: str) -> Entry | None:
        return Entry(path, _KINDS[mode[:3]], blob if blob.strip("0") else "") if int(mode) else None

    changes = []
    fields = iter(os.fsdecode(listing).split("\0")[:-1])
    for header in fields:
        old_mode, new_mode, old_blob, new_blob, status = header[1:].split()
        old_path = next(fields)
        path = next(fields) if status[0] in "RC" else old_path
        changes.append(Change(path, entry(old_path, old_mode, old_blob), entry(path, new_mode, new_blob)))
    return changes


class Remote:
    """A bare, shallow, blobless copy of a repository in `folder`, which fetches only what is asked for."""

    def __init__(self, url: str, token: str, folder: Path, timeout: float = TIMEOUT_SECONDS) -> None:
        self._folder, self._timeout = folder, timeout
        self.web_address = re.sub(r"(?<=://)[^/]*@", "", url).removesuffix(".git")
        self._trees: dict[str, dict[str, Entry]] = {}
        self._fetched: set[str] = set()
        credentials = base64.b64encode(f"x-access-token:{token}".encode()).decode()
        self._secrets = [credentials, token] if token else []
        here = {"GIT_DIR": str(folder.absolute())}
        self.git = Git(folder, variables=here)
        # Only this git knows the remote, so no other command can start fetching objects one by one.
        settings = {
            "remote.origin.url": url,
            "remote.origin.promisor": "true",
            "remote.origin.partialCloneFilter": "blob:none",
            "protocol.version": "2",
            "fetch.negotiationAlgorithm": "noop",
            "core.bigFileThreshold": str(MAX_FILE_BYTES),
            "credential.helper": "",
            "http.followRedirects": "false",  # git would take the header along to the new host
            "http.extraHeader": f"Authorization: Basic {credentials}" if token else "",
        }
        self._fetcher = Git(folder, settings, here | {"GIT_ALLOW_PROTOCOL": "http:https:file", "GIT_ASKPASS": ""})

    def read(self, commit: str, path: str) -> bytes | None:
        """The contents of a regular file, or None if there is none."""
        entry = self.tree(commit).get(path)
        if entry is None or entry.kind != "file":
            return None
        if self.sizes([entry.blob])[entry.blob] > MAX_FILE_BYTES:
            raise InputError(f"`{path}` is larger than {amount(MAX_FILE_BYTES)}.", "Shorten it.")
        return self.git.blobs([entry.blob])[entry.blob]

    def folders(self, commit: str) -> set[str]:
        return {path for path, entry in self.tree(commit).items() if entry.kind == "folder"}

    def tree(self, commit: str) -> dict[str, Entry]:
        if commit not in self._trees:
            self.fetch([commit], "--depth=1")
            self._trees[commit] = parse_tree(self.git.run("ls-tree", "-r", "-t", "-z", commit))
        return self._trees[commit]

    def sizes(self, blobs: Collection[str]) -> dict[str, int]:
        self.fetch(blobs)
        return self.git.sizes(blobs)

    def fetch(self, objects: Iterable[str], *options: str) -> None:
        """Bring whichever of `objects` are missing, in one fetch."""
        missing = sorted(set(objects) - self._fetched)
        if not missing:
            return
        if wrong := [name for name in missing if not re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", name)]:
            raise GitError(f"`{wrong[0]}` is not a full commit id.")
        if not (self._folder / "HEAD").exists():
            self._folder.mkdir(parents=True, exist_ok=True)
            object_format = _OBJECT_FORMATS[len(missing[0])]  # the remote's, whatever this machine's git prefers
            self.git.run("init", "--quiet", "--bare", "--template=", f"--object-format={object_format}")
        flags = ("--quiet", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--filter=blob:none")
        try:
            self._fetcher.run("fetch", *flags, *options, "--stdin", "origin", feed=missing, timeout=self._timeout)
        except GitError as error:
            cause = error.cause
            for secret in self._secrets:
                cause = cause.replace(secret, "***")
            raise GitError(cause, "Check that the workflow grants `contents: read`, then try again.") from None
        self._fetched.update(missing)
