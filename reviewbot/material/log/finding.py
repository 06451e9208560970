"""Finds a repository's decision logs and their records from file names, and picks the log for a new record."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from reviewbot.config import Config, folder_in_repository
from reviewbot.encoding import decode
from reviewbot.material.design.prose import dialect

# In order of preference. The first is where a repository's first record goes.
USUAL_FOLDERS = (
    "docs/decisions",
    "docs/adr",
    "docs/adrs",
    "docs/architecture/decisions",
    "docs/architecture/adr",
    "docs/architecture-decisions",
    "doc/decisions",
    "doc/adr",
    "doc/architecture/decisions",
    "architecture/decisions",
    "decisions",
    "adr",
    "adrs",
)
ADR_DIR, LOG4BRAINS = ".adr-dir", ".log4brains.yml"  # the files in which adr-tools and log4brains name their folders
CONSTITUTION = ".specify/memory/constitution.md"  # Spec Kit's rules for a whole project
MAX_TOOL_FILE_CHARACTERS = 100_000

_LOG_NAME = re.compile(
    r"(?:.*[-_. ])?m?adrs?(?:[-_ ](?:library|log|records|docs))?"
    r"|[\W\d_]*(?:(?:architecture|architectural|arch|design|technical|tech|engineering|project)[-_ ]?)?"
    r"(?:d[eé]cisions|decisions?[-_ ]?(?:records?|logs?)"
    r"|decisiones|decis[oõ]es|decisioni|(?:architektur)?entscheidungen)"
)
_ADR_NAME = re.compile(r"(?:[a-z]+[-_])?adr[-_ ]?(?:[a-z]+[-_]){0,2}\d|\d+[-_]adr[-_.]|decision[-_]\d{3}")
_FIRST_RECORD = re.compile(r"\d+[-_](?:record|use)[-_].*(?:decisions|decision[-_]records|adrs?)\.")
_BESIDE_RECORDS = re.compile(rf"\d{{3}}|adr[-_]|{_ADR_NAME.pattern}")  # too weak to make a log, but enough in one
# What these folders hold was copied from elsewhere, or is an example for tests, or instructs a tool.
_NOT_OUR_DECISIONS = re.compile(
    r"(?:^|/)(?:node_modules|vendor|vendored|third[-_]?party|site-packages|versioned_docs|templates?"
    r"|testdata|_*fixtures_*|(?:_*|integration-|e2e-)tests?_*|\.\w+/(?:skills|commands|prompts|agents))/"
)
_MANIFESTS = {"package.json", "Cargo.toml", "pyproject.toml", "go.mod", "pom.xml", "SKILL.md"}
_ABOUT_THE_LOG = re.compile(
    r"(readme|index|overview|backlog|toc|summary|contributing|changelog|license|sidebar|agents|claude|process)(\..*)?"
)
_TEMPLATE_WORDS = {"template", "adr", "madr", "decision", "record", "bare", "minimal", "short", "long", "full"}
_TEMPLATE_NAME = re.compile(r"^adr[-_]template|(?<!\d)0+[-_]template\.")
_DOCS_FOLDERS = {"docs", "doc", "documentation", "architecture", "design"}

Reader = Callable[[str], bytes | None]


class Log(NamedTuple):
    folder: str
    serves: str  # the folder of the project or package that the log belongs to; empty for the whole repository
    holds_other_docs: bool = False  # it was found by its files' names, so only files named that way are records


@dataclass(frozen=True)
class Logs:
    """Every log of one repository."""

    logs: Sequence[Log]  # in order of preference
    records: Sequence[str]  # the path of every record, sorted

    @property
    def folders(self) -> list[str]:
        return [log.folder for log in self.logs]

    def nearest(self, design_paths: Iterable[str] = ()) -> str:
        """The folder for a new record: the log of the innermost package that holds the whole design."""
        design = posixpath.commonpath([posixpath.dirname(path).lstrip("/") for path in design_paths] or [""])

        def closeness(log: Log) -> tuple[int, bool, int]:
            depth = len(log.serves) if _is_within(design, log.serves) else -1
            is_in_top_docs = log.folder.lower().partition("/")[0] in _DOCS_FOLDERS
            shared = len(posixpath.commonpath([design, log.folder]))
            return depth, depth < 0 and is_in_top_docs, shared if depth < 0 or _is_within(design, log.folder) else 0

        return max(self.logs, key=closeness).folder if self.logs else USUAL_FOLDERS[0]


def find_logs(config: Config, paths: Collection[str], read: Reader) -> Logs:
    """`paths` are the repository's files. `read` is only asked for `.adr-dir` and `.log4brains.yml` files.

    With `decisions` in the configuration, no other folder is a log.
    """
    own = sorted(path for path in paths if not _NOT_OUR_DECISIONS.search(path.lower()))
    found = [_log_at(folder) for folder in config.decisions]
    found = found or [*_named_by_tools(own, read), *_found_by_name(own)]
    logs = {log.folder: log for log in reversed(found)}  # the first way in which a folder was found counts
    records = {path for path in paths if _is_in_a_log(path, logs)}
    records |= {path for path in own if f"/{path}".endswith(f"/{CONSTITUTION}")}
    # The top folder can hold records, but a new one is never put there.
    return Logs([logs[folder] for folder in dict.fromkeys(log.folder for log in found) if folder], sorted(records))


def folders_named(tool_file: str, data: bytes | None) -> list[str]:
    """The folders that the `.adr-dir` or `.log4brains.yml` at this path names. The project's own comes first."""
    text = (decode(data or b"") or "")[:MAX_TOOL_FILE_CHARACTERS]
    above, name = posixpath.split(tool_file)
    folders = []
    for typed in _log4brains_folders(text) if name == LOG4BRAINS else [text]:
        if typed := typed.strip().replace("\\", "/"):
            with suppress(ValueError):
                folders.append(folder_in_repository(posixpath.normpath(posixpath.join(above, typed))))
    return folders


def is_record_name(name: str) -> bool:
    """Whether the file at this path inside a log is a record, and not a template, an index, a picture or a note."""
    markup = dialect(name)
    *folders, name = name.lower().split("/")
    if not markup or "node_modules" in folders or (markup == "text" and not re.search(r"\d", name)):
        return False
    if any(part.startswith(".") for part in (*folders, name)) or {"template", "templates"} & set(folders):
        return False
    stem = name.rsplit(".", 1)[0].lstrip("_0-")
    if folders and re.search(r"\d", folders[-1]) and stem in ("readme", "index"):  # a record with a folder of its own
        return True
    words = set(re.findall(r"[^\W\d_]+", re.sub(r"\b(?:x{3,}|n{3,}|y{4}|mm|dd)\b", "", stem)))
    is_template = ("template" in words and words <= _TEMPLATE_WORDS) or _TEMPLATE_NAME.search(name)
    return not _ABOUT_THE_LOG.fullmatch(stem) and not is_template


def folders_within_log(record_path: str) -> Iterator[str]:
    """The names of the folders that a log sorts this record into, such as `superseded`, innermost first."""
    names = reversed(record_path.lower().split("/")[:-1])
    return takewhile(lambda name: name not in _DOCS_FOLDERS and not _LOG_NAME.fullmatch(name), names)


def _log4brains_folders(text: str) -> list[str]:
    import yaml

    try:
        project = yaml.load(text, yaml.BaseLoader)["project"]
        folders = [part.get("adrFolder") for part in (project, *(project.get("packages") or ()))]
    except (yaml.YAMLError, RecursionError, LookupError, TypeError, AttributeError):  # log4brains refuses these too
        return []
    return [folder for folder in folders if isinstance(folder, str)]


def _named_by_tools(paths: Iterable[str], read: Reader) -> Iterator[Log]:
    tool_files = [path for path in paths if path.rpartition("/")[2] in (ADR_DIR, LOG4BRAINS)]
    for path in sorted(tool_files, key=lambda path: path.count("/")):
        for index, folder in enumerate(folders_named(path, read(path))):
            log = _log_at(folder)
            yield log if index else log._replace(serves=min(posixpath.dirname(path), log.serves, key=len))


def _found_by_name(paths: Collection[str]) -> list[Log]:
    """The folders that are named like a log, those with files named like records, then usual ones still empty."""
    named, shared, usual = set(), set(), set()
    packages = {path.rpartition("/")[0] for path in paths if path.rpartition("/")[2] in _MANIFESTS}

    @cache
    def log_around(folder: str) -> str:
        """The outermost folder that is named like a log. A program called `adr-tools` or `adrs` is none."""
        above, _, name = folder.rpartition("/")
        is_log = _LOG_NAME.fullmatch(name.lower()) and (folder not in packages or folder.lower() in USUAL_FOLDERS)
        return (above and log_around(above)) or (folder if is_log else "")

    for path in paths:
        parent, _, name = path.rpartition("/")
        if folder := log_around(parent):
            if folder not in named and is_record_name(path[len(folder) + 1 :]):
                named.add(folder)
            elif folder.lower() in USUAL_FOLDERS:
                usual.add(folder)
        elif _is_named_like_a_record(name.lower(), parent.rpartition("/")[2].lower()) and is_record_name(name):
            shared.add(parent)
    outermost = (folder for folder in shared if not shared.intersection(filter(None, folders_above(folder))))
    in_order = [(folder, False) for folder in sorted(named, key=_preference)]
    in_order += [(folder, True) for folder in sorted(outermost, key=_preference)]
    in_order += [(folder, False) for folder in sorted(usual - named, key=_preference)]
    return [_log_at(folder)._replace(holds_other_docs=is_shared) for folder, is_shared in in_order]


def _is_named_like_a_record(name: str, folder_name: str) -> bool:
    """A number alone is not enough, since tutorials, proposals and release notes are numbered too."""
    return bool(
        _ADR_NAME.match(name) or _FIRST_RECORD.match(name) or (folder_name == "architecture" and name[:2] == "00")
    )


def _is_in_a_log(path: str, logs: dict[str, Log]) -> bool:
    for folder in folders_above(path):
        if log := logs.get(folder):
            inside = path[len(folder) :].lstrip("/")
            *below, name = inside.lower().split("/")
            is_named_so = (folder and _ADR_NAME.match(name)) or (not below and _BESIDE_RECORDS.match(name))
            if is_named_so or not log.holds_other_docs:
                return is_record_name(inside)
    return False


def _log_at(folder: str) -> Log:
    above = folder.split("/")[:-1]
    while above and above[-1].lower() in _DOCS_FOLDERS:
        above.pop()
    return Log(folder, serves="/".join(above))


def _preference(folder: str) -> tuple[int, int, str]:
    rank = USUAL_FOLDERS.index(folder.lower()) if folder.lower() in USUAL_FOLDERS else len(USUAL_FOLDERS)
    return rank, folder.count("/"), folder


def folders_above(path: str) -> Iterator[str]:
    """From the innermost to the top folder, which is the empty string."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def _is_within(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")
