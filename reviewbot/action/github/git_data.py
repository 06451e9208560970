"""Commits files only if the branch has not moved. The contents API checks only the one file that it writes."""

from collections.abc import Mapping
from urllib.parse import quote

from reviewbot.action.github.client import Api


def commit_files(api: Api, branch: str, parent: str, files: Mapping[str, str | None], message: str) -> None:
    """None deletes a file. GitHub answers 422 if `parent` is no longer the branch's head."""
    entries = [
        {"path": path, "mode": "100644", "type": "blob"} | ({"sha": None} if text is None else {"content": text})
        for path, text in files.items()
    ]
    base = api.call("GET", f"/git/commits/{parent}")["tree"]["sha"]
    tree = api.call("POST", "/git/trees", base_tree=base, tree=entries)["sha"]
    commit = api.call("POST", "/git/commits", message=message, tree=tree, parents=[parent])["sha"]
    api.call("PATCH", f"/git/refs/heads/{quote(branch)}", sha=commit, force=False)
