"""Changed files that no person wrote, and that `--diff` therefore leaves out."""

import os
import posixpath
import tempfile
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from reviewbot.material.git import Git
from reviewbot.material.pattern import LazyPattern
from reviewbot.material.sources import Source

_LOCKFILE = LazyPattern(
    r"(?i)(\.lock[b]?|\.lockfile|[.-]lock\.(json|ya?ml|hcl)|(^|/)(npm-shrinkwrap\.json|shrinkwrap\.yaml|go(\.work)?\.sum"
    r"|(package|cartfile)\.resolved|pylock\.([^/]*\.)?toml|cabal\.project\.freeze|\.pnp\.(loader\.)?[cm]?js))$"
)
_BUILT = LazyPattern(r"(?i)[.-]min\.(m?js|css)$|\.(m?js|css)\.map$")
_ATTRIBUTE = "linguist-generated"


def generated(source: Source, paths: Sequence[str]) -> dict[str, str]:
    """The reason to withhold each generated file in `paths`. git's attribute decides if it is set, or else the name."""
    marked = _attributes(source, paths)
    reasons = {}
    for path in paths:
        if marked.get(path) in ("set", "true"):
            reasons[path] = f"marked {_ATTRIBUTE}"
        elif marked.get(path) not in ("unset", "false") and (_LOCKFILE.search(path) or _BUILT.search(path)):
            reasons[path] = "a lockfile" if _LOCKFILE.search(path) else "generated"
    return reasons


def _attributes(source: Source, paths: Sequence[str]) -> dict[str, str]:
    """Read from the base, so that a change cannot hide its own files. git evaluates them in an empty repository."""
    paths = [path for path in paths if not {"", "..", ".git"} & set(path.lower().split("/"))]
    folders = {str(folder) for path in paths for folder in PurePosixPath(path).parents}
    stored = source.read_base([posixpath.normpath(f"{folder}/.gitattributes") for folder in sorted(folders)])
    if not any(_ATTRIBUTE.encode() in data for data in stored.values()):
        return {}
    with tempfile.TemporaryDirectory(prefix="reviewbot-attributes-") as name:
        alone = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1"}
        git = Git(Path(name), {"core.attributesFile": os.devnull}, alone)
        git.run("init", "--quiet", "--template=")
        for path, data in stored.items():
            Path(name, path).parent.mkdir(parents=True, exist_ok=True)
            Path(name, path).write_bytes(data)
        asked = "".join(f"./{path}\0" for path in paths).encode(errors="replace").decode()
        answers = git.run("check-attr", "-z", "--stdin", _ATTRIBUTE, feed=[asked]).decode(errors="replace")
    return dict(zip(paths, answers.split("\0")[2::3], strict=False))
