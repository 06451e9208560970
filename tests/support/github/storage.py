"""The bare git repository behind the hub."""

import os
import subprocess
from typing import NamedTuple


class Entry(NamedTuple):
    """A file with another mode than 100644: Entry("120000", "../target") is a symlink."""

    mode: str
    content: str | bytes


class Storage:
    def __init__(self, folder):
        self.folder = folder
        self.environment = {"PATH": os.environ["PATH"], "GIT_DIR": str(folder), "GIT_CONFIG_NOSYSTEM": "1"}
        self.git("init", "--bare", "--template=")
        with (folder / "config").open("a") as config:
            config.write("[uploadpack]\nallowFilter = true\nallowAnySHA1InWant = true\n")

    def git(self, *arguments, input=b"", check=True, **environment):
        """What git printed, or None if it failed and `check` is off."""
        done = subprocess.run(
            ["git", *arguments], input=input, capture_output=True, env={**self.environment, **environment}
        )
        assert not (check and done.returncode), done.stderr
        return None if done.returncode else done.stdout

    def resolve(self, name):
        found = self.git("rev-parse", "--verify", "--quiet", "--end-of-options", name, check=False)
        return found and found.decode().strip()

    def branch(self, name):
        return self.resolve(f"refs/heads/{name}")

    def merge_base(self, one, other):
        return (self.git("merge-base", one, other, check=False) or b"").decode().strip()

    def read(self, commit, path):
        return self.git("cat-file", "blob", f"{commit}:{path}", check=False)

    def branches(self):
        return self.git("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads").decode().split()

    def entries(self, commit, folder):
        """The kind, id and name of each thing in it."""
        return [
            row.split(None, 3)[1:] for row in self.git("ls-tree", "-z", f"{commit}:{folder}").decode().split("\0")[:-1]
        ]

    def point(self, ref, commit):
        self.git("update-ref", ref, commit)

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
        return (
            self.git("fast-import", "--quiet", "--force", input=b"".join(script) + b"\nget-mark :1\n").decode().strip()
        )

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
