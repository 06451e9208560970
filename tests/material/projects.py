"""A project with a change in it, behind either front door. Files map a path to text, bytes, an Entry or None."""

import hashlib
import subprocess

from reviewbot.config import Config
from reviewbot.material import git
from reviewbot.material.gather import gather
from reviewbot.material.git import Remote
from reviewbot.material.redaction import Redactor
from reviewbot.material.selection import FileRange, Selection
from reviewbot.material.sources import Commits, WorkingTree
from reviewbot.material.stage import numbered
from tests.support.github.storage import Entry

DOC = "docs/design/cache.md"
DESIGN = "# Cache\n\nEntries never expire.\n"


def lines(count, word="line"):
    return "".join(f"{word} {number}\n" for number in range(1, count + 1))


def sent(material):
    """What vendors would read, by path."""
    return {file.path: numbered(file) for file in material.files}


def withheld(material):
    return {item.path: item.reason for item in material.withheld}


class _Project:
    def gather(self, doc=None, *more_docs, diff=None, files=(), config=None, source=None, **texts):
        config = Config(**config or {})
        ranges = tuple(FileRange(file) if isinstance(file, str) else FileRange(*file) for file in files)
        selection = Selection(doc, diff, ranges, more_docs=more_docs)
        return gather(source or self.source(), selection, config, Redactor(config.redaction), **texts)


class PullRequest(_Project):
    def __init__(self, hub, folder):
        self.hub, self.folder = hub, folder
        self.remote = Remote(f"{hub.repository_url}.git", hub.token, folder)

    def change(self, before, after):
        self.base = self.hub.commit(before)
        self.head = self.hub.open_pull(after, fork=True).head

    def source(self):
        return Commits(self.remote, self.base, self.head)


class InMemory(_Project, Commits):
    """A pull request of regular files without git, for tables of names and texts that would each cost a fetch."""

    def __init__(self, before, after):
        self.commit, self._blobs, self.url = "f" * 40, {}, "https://github.com/acme/shop"
        self._old, self._new = self._tree(before), self._tree(before | after)

    def _tree(self, files):
        tree = {}
        for path, content in ((path, content) for path, content in files.items() if content is not None):
            data = content.encode() if isinstance(content, str) else content
            tree[path] = git.Entry(path, blob=hashlib.sha1(data).hexdigest())
            self._blobs[tree[path].blob] = data
        return tree

    def source(self):
        return self

    def find(self, path):
        is_folder = any(other.startswith(f"{path}/") for other in self._new)
        return git.Entry(path, "folder") if is_folder else self._new.get(path)

    def paths(self):
        return list(self._new)

    def listing(self):
        return dict(self._new)

    def changes(self, *, required):
        changes = (git.Change(path, self._old.get(path), self._new.get(path)) for path in sorted(self._old | self._new))
        return [change for change in changes if change.old != change.new]

    def sizes(self, entries):
        return {entry: len(data) for entry, data in self.read(entries).items()}

    def read(self, entries):
        return {entry: self._blobs[entry.blob] for entry in entries}

    def read_base(self, paths):
        return {path: self._blobs[self._old[path].blob] for path in paths if path in self._old}


class Checkout(_Project):
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        self.git("init", "--initial-branch=main")

    def git(self, *arguments, check=True):
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *arguments]
        return subprocess.run(command, cwd=self.folder, check=check, capture_output=True, text=True).stdout.strip()

    def write(self, files):
        for name, content in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True)
            entry = content if isinstance(content, Entry) else Entry("100644", content)
            if entry.mode == "120000":
                path.symlink_to(entry.content)
            elif entry.mode == "160000":
                path.mkdir()
                self.git("update-index", "--add", "--cacheinfo", f"160000,{entry.content},{name}")
            elif content is not None:
                path.write_bytes(entry.content.encode() if isinstance(entry.content, str) else entry.content)
                path.chmod(int(entry.mode[3:], 8))

    def commit(self, files):
        self.write(files)
        self.git("add", "--all", "--force")
        self.git("commit", "--allow-empty", "--message=Change files")

    def change(self, before, after):
        self.commit(before)
        self.git("switch", "--create", "proposal")
        self.commit(after)

    def source(self, base=None, inside="."):
        return WorkingTree(self.folder / inside, base)
