"""The bare git repository behind the hub."""

import os
import re
import subprocess
from functools import cache, partial
from typing import NamedTuple

_CONFIG = """\
[core]
bare = true
[uploadpack]
allowFilter = true
allowAnySHA1InWant = true
[fastimport]
unpackLimit = 0
[pack]
threads = 1
"""
_STATUSES = {"A": "added", "D": "removed", "M": "modified", "R": "renamed", "T": "changed"}


class Entry(NamedTuple):
    """A file with another mode than 100644: Entry("120000", "../target") is a symlink."""

    mode: str
    content: str | bytes


class Change(NamedTuple):
    """A file that differs between two commits. A binary file, and one that was only renamed, has no patch."""

    path: str
    status: str  # added, removed, modified, renamed or changed
    blob: str
    patch: str | None
    previous_path: str | None = None


class Storage:
    """Starting git is most of what a test costs. So refs are plain files, and what cannot change is asked once."""

    def __init__(self, folder, default_branch="main"):
        self.folder = folder
        self.environment = {"PATH": os.environ["PATH"], "GIT_DIR": str(folder), "GIT_CONFIG_NOSYSTEM": "1"}
        self._ask = cache(partial(self.git, check=False))  # only about objects that are named by id
        self._commits = set()
        for name in ("objects/pack", "refs/heads"):
            (folder / name).mkdir(parents=True)
        (folder / "HEAD").write_text(f"ref: refs/heads/{default_branch}\n")
        (folder / "config").write_text(_CONFIG)

    def git(self, *arguments, input=b"", check=True, **environment):
        """What git printed, or None if it failed and `check` is off."""
        done = subprocess.run(
            ["git", *arguments], input=input, capture_output=True, env={**self.environment, **environment}
        )
        assert not (check and done.returncode), done.stderr
        return None if done.returncode else done.stdout

    def upload_pack(self, protocol, *options, input=b""):
        arguments = ("upload-pack", "--stateless-rpc", *options, str(self.folder))
        return self.git(*arguments, input=input, check=False, GIT_PROTOCOL=protocol)

    def resolve(self, name):
        """The id of a ref, a branch or an object, with any `^{kind}` or `:path` after it. None if there is none."""
        start, rest = re.fullmatch(r"(?s)([^:^]*)(.*)", name).groups()
        id = start if re.fullmatch(r"[0-9a-f]{40}", start) else self._ref(start) or self.branch(start)
        if id is None or (id in self._commits and rest in ("", "^{commit}")):
            return id
        found = self._ask("rev-parse", "--verify", "--quiet", id + rest)
        return found and found.decode().strip()

    def branch(self, name):
        return self._ref(f"refs/heads/{name}")

    def _ref(self, name):
        file = self.folder / name
        return file.read_text().strip() if name.startswith("refs/") and file.is_file() else None

    def merge_base(self, one, other):
        return (self._ask("merge-base", self._id(one), self._id(other)) or b"").decode().strip()

    def distance(self, base, head):
        """How many commits only `base` has, and how many only `head` has."""
        return map(int, self._ask("rev-list", "--left-right", "--count", f"{base}...{head}").split())

    def changes(self, base, head):
        """From one commit id to another, with renames detected."""
        printed = self._ask("diff-tree", "-r", "-z", "-M", "--raw", "--patch", base, head)
        listing, _, diff = printed.partition(b"\0\0")
        fields = iter(listing.decode(errors="replace").split("\0"))
        diffs = iter(re.split(r"(?m)^diff --git ", diff.decode(errors="replace"))[1:])
        changes = []
        for row in filter(None, fields):
            *_, blob, letter = row.split()
            previous_path = next(fields) if letter[0] == "R" else None
            if letter == "T":  # git shows a change of type as a removal and then an addition
                next(diffs)
            _, start, hunks = next(diffs).partition("\n@@")
            patch = (start + hunks)[1:-1] or None
            changes.append(Change(next(fields), _STATUSES[letter[0]], blob, patch, previous_path))
        return changes

    def read(self, commit, path):
        return self._ask("cat-file", "blob", f"{self._id(commit)}:{path}")

    def paths(self, commit):
        return self._ask("ls-tree", "-rz", "--name-only", self._id(commit)).decode().split("\0")[:-1]

    def branches(self):
        heads = self.folder / "refs/heads"
        return sorted(str(file.relative_to(heads)) for file in heads.rglob("*") if file.is_file())

    def entries(self, commit, folder):
        """The kind, id and name of each thing in it."""
        listing = self._ask("ls-tree", "-z", f"{self._id(commit)}:{folder}").decode()
        return [row.split(None, 3)[1:] for row in listing.split("\0")[:-1]]

    def point(self, ref, commit):
        (self.folder / ref).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / ref).write_text(f"{commit}\n")

    def _id(self, name):
        return self._ref(name) or self.branch(name) or name

    def commit(self, ref, parent, files, message, author, time):
        """Move `ref` to a new commit. `files` maps a path to text, bytes, an Entry, or None to delete it."""
        script = [
            f"commit {ref}\nmark :1\ncommitter {author} <git@example.com> {int(time.timestamp())} +0000\n".encode()
        ]
        script.append(_data(message))
        if parent:
            script.append(f"from {parent}\n".encode())
        for path, content in files.items():
            quoted = '"' + "".join(f"\\{byte:03o}" for byte in os.fsencode(path)) + '"'
            entry = content if isinstance(content, Entry) else Entry("100644", content)
            if content is None:
                script.append(f"D {quoted}\n".encode())
            elif entry.mode == "160000":
                script.append(f"M 160000 {entry.content} {quoted}\n".encode())
            else:
                script += [f"M {entry.mode} inline {quoted}\n".encode(), _data(entry.content)]
        made = (
            self.git("fast-import", "--quiet", "--force", input=b"".join(script) + b"\nget-mark :1\n").decode().strip()
        )
        self._commits.add(made)
        return made

    def merge(self, ref, base, head, time):
        tree = self.git("merge-tree", "--write-tree", base, head).decode().strip()
        who = {"NAME": "maintainer", "EMAIL": "git@example.com", "DATE": time.isoformat()}
        identity = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in who.items()}
        self.point(
            ref, self.git("commit-tree", tree, "-p", base, "-p", head, "-m", "Merge", **identity).decode().strip()
        )


def _data(content):
    data = content.encode() if isinstance(content, str) else content
    return b"data %d\n%b\n" % (len(data), data)
