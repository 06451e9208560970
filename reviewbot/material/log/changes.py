"""Which binding records a change touches: those that name one of its files. No model is asked."""

import posixpath
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from reviewbot.material.globs import compile_globs
from reviewbot.material.log.finding import folders_above
from reviewbot.material.log.markup import MAX_READ_CHARACTERS
from reviewbot.material.log.reading import LogEntry, linked_path, read_entry

MAX_PATH_CHARACTERS = 500

# Brackets belong to a path only around a whole part, as in `app/[id]/(shop)/`, and commas only in `*.{js,ts}`.
_WORD = re.compile(r"(?:https?://)?(?:[\w.*/@+%$~-]|(?<=/)\[[\w.-]+\]|(?<=/)\([\w-]+\)|\{[\w.,/-]+\})+")
_IN_CODE = re.compile(r"`([^`\n]+)`")
_EMPHASIS = re.compile(r"^\*\*(?=\w)|(?<=[\w.])\*\*$")
_COMMON_NAME = re.compile(
    r"(?i)(?:index|main|app|mod|lib|src|pkg|__init__|__main__|utils?|helpers?|common|core|types|config|settings"
    r"|constants|readme|changelog|package|setup|tests?|docs?|internal|cmd|bin|api|models?|scripts)(?:\..*)?"
)
_FILE_WITHOUT_SUFFIX = re.compile(r"[A-Z][a-z]+file|CODEOWNERS")


class Match(NamedTuple):
    entry: LogEntry
    files: list[str]  # the changed files that it names; none if it is listed only because it amends another


def decisions_for(changed: Collection[str], records: Mapping[str, str], repository: Collection[str]) -> list[Match]:
    """The binding records that name a changed file, in the order of `records`, each followed by its amendments.

    `records` has each record's text by its path. `repository` has every file's path, and tells which names are unique.
    """
    index = _ChangedFiles(changed, repository)
    named = {path: index.named_in(path, text) for path, text in records.items()}
    entries = [read_entry(path, text) for path, text in records.items() if named[path] or "amends" in text.lower()]
    amended_by = amendments(entries)
    touched = [entry for entry in entries if entry.binds and named[entry.path]]
    touched_paths = {entry.path for entry in touched}
    # Amendments wait for their turn behind what they amend. The list is used from its end.
    waiting = sorted(touched, key=lambda entry: not touched_paths.isdisjoint(entry.amends))[::-1]
    matches: dict[str, Match] = {}
    while waiting:
        entry = waiting.pop()
        if entry.path not in matches:
            matches[entry.path] = Match(entry, sorted(named[entry.path]))
            waiting += reversed(amended_by.get(entry.path, []))
    return list(matches.values())


def amendments(entries: Iterable[LogEntry]) -> dict[str, list[LogEntry]]:
    """For the path of each amended record or design, the binding records that amend it."""
    amended_by = defaultdict(list)
    for entry in entries:
        for path in entry.amends if entry.binds else ():
            amended_by[path].append(entry)
    return dict(amended_by)


class _ChangedFiles:
    """Every way to name a changed file is listed once, so that a word of a record costs only a look-up."""

    def __init__(self, changed: Collection[str], repository: Collection[str]) -> None:
        self._changed = changed
        self._all_names = _composed("\n".join(changed)).lower()
        self._by_glob: dict[str, set[str]] = {}
        self._by_path: dict[str, set[str]] = defaultdict(set)  # a folder's path ends with a slash here
        for path in changed:
            for name in _with_folders([path]):
                self._by_path[name].add(path)
        self._by_ending = {
            ending: files
            for name, files in self._by_path.items()
            for ending in _endings(name)
            if not all(map(_COMMON_NAME.fullmatch, ending.rstrip("/").split("/")))
        }
        uses = Counter(ending for name in _with_folders({*changed, *repository}) for ending in _endings(name))
        self._by_ending = {ending: files for ending, files in self._by_ending.items() if uses[ending] == 1}
        self._parts = {part for name in self._by_path for part in name.split("/")}

    def named_in(self, record_path: str, text: str) -> set[str]:
        files: set[str] = set()
        for word in _possible_paths(text):
            if "*" in word or "{" in word:
                files |= self._matching(word, record_path)
            elif "%" in word or word.rstrip("/").rpartition("/")[2] in self._parts:
                files |= self._at(word, record_path)
        return files

    def _at(self, word: str, record_path: str) -> set[str]:
        """A path counts from the repository's top, from any folder above the record, or as the end of just one path."""
        if word.startswith(("http:", "https:", "/", "../")):
            names, endings = [linked_path(record_path, word)], []
        else:
            endings = [word.removeprefix("./").rstrip("/").replace("%20", " ")]
            names = [posixpath.join(above, endings[0]) for above in folders_above(record_path)]
        suffixes = ("", "/") if "/" in word else ("",)
        found = [self._by_path.get(name + suffix) for name in names for suffix in suffixes]
        found += [self._by_ending.get(ending + suffix) for ending in endings for suffix in suffixes]
        return set().union(*filter(None, found))

    def _matching(self, glob: str, record_path: str) -> set[str]:
        literals = re.findall(r"[\w-]+", re.sub(r"\{.*?\}", "", glob).lower())
        if not re.search(r"\w", glob) or "//" in glob or any(part not in self._all_names for part in literals):
            return set()
        files: set[str] = set()
        for above in folders_above(record_path) if "/" in glob.rstrip("/") else [""]:
            whole = posixpath.join(above, glob.removeprefix("./"))
            if not above or f"{above}/" in self._by_path:
                if whole not in self._by_glob:
                    self._by_glob[whole] = self._glob_matches(whole)
                files |= self._by_glob[whole]
        return files

    def _glob_matches(self, glob: str) -> set[str]:
        start = re.split(r"[*{\[]", glob)[0].rpartition("/")[0].lstrip("/")
        candidates = self._by_path.get(f"{start}/", ()) if start else self._changed
        try:
            return set(filter(compile_globs([glob]), candidates)) if candidates else set()
        except ValueError:  # a record is prose, so this was never meant as a glob
            return set()


def _possible_paths(text: str) -> set[str]:
    """The words that have a slash or a dot, and all that is in backticks, since a path there may hold spaces."""
    text = _composed(re.sub(r"\\(?=[_*.\[\]()-])", "", text[:MAX_READ_CHARACTERS])).replace("\\", "/")
    words = {
        word
        for chunk in set(text.split())
        if not chunk.islower() or not chunk.isalpha()
        for word in _WORD.findall(chunk)
    }
    words = {_EMPHASIS.sub("", word.rstrip(".")).rstrip(".") for word in words}
    words = {word for word in words if "/" in word or "." in word or _FILE_WITHOUT_SUFFIX.fullmatch(word)}
    words.update(code for code in _IN_CODE.findall(text) if " " in code and "*" not in code and "{" not in code)
    return {word for word in words if len(word) <= MAX_PATH_CHARACTERS and word.count("*") <= 6}


def _with_folders(paths: Iterable[str]) -> set[str]:
    files = set(map(_composed, paths))
    parents = {path.rpartition("/")[0] for path in files}
    return files | {f"{folder}/" for parent in parents for folder in folders_above(f"{parent}/") if folder}


def _endings(name: str) -> Iterator[str]:
    """`b/c.py` and `c.py` for `a/b/c.py`, after the name itself."""
    while name:
        yield name
        name = name.partition("/")[2]


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)
