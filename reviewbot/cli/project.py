"""The project around the working directory: its configuration, and a setting to debate in."""

import getpass
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from reviewbot.channels.host import Host
from reviewbot.cli.output import load_outcome
from reviewbot.cli.terminal import Terminal
from reviewbot.config import CONFIG_PATH, MAX_CONFIG_BYTES, Config, parse_config
from reviewbot.errors import ConfigError, UsageError
from reviewbot.material.branch import Branch
from reviewbot.material.design.prose import dialect
from reviewbot.material.git import Git, GitError
from reviewbot.material.sources import WorkingTree
from reviewbot.planning import Setting
from reviewbot.request import Request


def load_config(branch: Branch, named: Path | None, terminal: Terminal) -> Config:
    """A checked-out pull request may withhold more. It must not withhold less, or choose the programs that run."""
    config = _read_config(branch.root, named)
    if named or not branch.changes(CONFIG_PATH):
        return config
    terminal.note(
        f"This branch changes {CONFIG_PATH}, so the default branch's is used, with this one's `deny` and "
        f"`redaction.patterns` added. `--config {CONFIG_PATH}` trusts all of it."
    )
    trusted = parse_config(branch.original(CONFIG_PATH))
    deny = [*trusted.deny, *(glob for glob in config.deny if not glob.startswith("!") and glob not in trusted.deny)]
    patterns = list(dict.fromkeys([*trusted.redaction.patterns, *config.redaction.patterns]))
    redaction = trusted.redaction.model_copy(update={"patterns": patterns})
    return trusted.model_copy(update={"deny": deny, "redaction": redaction})


def _read_config(root: Path, named: Path | None) -> Config:
    try:
        with (named or root / CONFIG_PATH).open("rb") as file:
            return parse_config(file.read(MAX_CONFIG_BYTES + 1), str(named or CONFIG_PATH))
    except OSError as error:
        if named is None and isinstance(error, FileNotFoundError | NotADirectoryError):
            return Config()
        raise ConfigError(f"`{named or CONFIG_PATH}` cannot be read: {error.strerror}.", "Check the path.") from None


@contextmanager
def open_setting(
    config_file: Path | None, terminal: Terminal, base: str | None = None, tree: WorkingTree | None = None
) -> Iterator[Setting]:
    tree = tree or WorkingTree(Path.cwd(), base)
    branch = Branch(tree.root)
    config = load_config(branch, config_file, terminal)
    words = (word for channel in config.channels.values() for word in channel.command)
    trusted_root = tree.root if config_file or not any(map(branch.changes, words)) else None
    with tempfile.TemporaryDirectory(prefix="reviewbot-", ignore_cleanup_errors=True) as folder:
        host = Host(os.environ, Path(folder), trusted_root=trusted_root, read_trusted=branch.original)
        yield Setting(config, tree, host)


def follow_on(after: Path | None, request: Request, setting: Setting) -> Request:
    """`--after DIR`: that debate's items carry over, and so does its design if none is named."""
    if after is None:
        last = (request.selection.lookup or ("",))[-1]
        if not (request.selection.doc or request.topic) and dialect(f"./{last}") and Path(last).is_file():
            raise UsageError(
                f"`{last}` was read as a file for `--lookup`, and not as the doc.", "Name the doc before `--lookup`."
            )
        return request
    earlier = load_outcome(after)
    setting.history = earlier.history()
    paths = [file.path for file in earlier.disclosure.material.design if file.in_repository]
    if request.mode == "check":  # it reads a design from the base, which may not have one that was only debated
        paths = [path for path in paths if path in setting.source.base_tree()[1]]
    docs = [setting.source.as_typed(path) for path in paths]
    if request.selection.doc or request.topic or not docs:
        return request
    return request._replace(selection=request.selection._replace(doc=docs[0], more_docs=tuple(docs[1:])))


def user_name(root: Path) -> str:
    try:
        return Git(root).ask("config", "user.name") or getpass.getuser()
    except (GitError, KeyError, OSError):
        return "the user at the terminal"
