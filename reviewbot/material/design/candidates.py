"""Which of the changed files may hold a design, going by their names alone."""

from collections.abc import Sequence
from typing import NamedTuple

from reviewbot.config import Config
from reviewbot.material.design import names
from reviewbot.material.git import Change, Entry
from reviewbot.material.paths import Matcher, matcher


class Candidates(NamedTuple):
    """The edited files that may hold the design, likeliest first."""

    designs: list[Entry]  # whether or not they can be read
    unknown: list[Entry]  # pictures and unknown formats in a design folder
    overviews: list[Entry]  # indexes and pages on the architecture, which are often edited beside the real design
    prose: list[Entry]


def find_candidates(changes: Sequence[Change], config: Config, denied: Matcher) -> Candidates:
    found = Candidates([], [], [], [])
    is_configured = None if config.docs is None else matcher(config.docs, "docs")
    for entry in (change.new for change in changes if change.new and change.edited):
        path = entry.path
        if names.is_never_the_design(path):
            continue
        is_ordinary = not names.is_boilerplate(path)
        is_placed = is_configured(path) if is_configured else is_ordinary and names.is_design_path(path)
        is_readable = not obstacle(entry, denied)
        is_architecture = is_ordinary and not is_configured and "architecture" in path.lower()
        if is_readable and (names.is_index(path) if is_placed else is_architecture):
            found.overviews.append(entry)
        elif is_placed and (names.is_doc(path) or names.is_office_file(path)):
            found.designs.append(entry)
        elif is_placed and (is_configured or names.is_in_design_folder(path)) and names.is_unknown_format(path):
            found.unknown.extend([] if denied(path) else [entry])
        elif is_readable and is_ordinary:
            found.prose.append(entry)
    return found


def obstacle(entry: Entry, denied: Matcher) -> str:
    """Why a file cannot be a doc, going by its name and kind, or nothing."""
    if not names.is_doc(entry.path):
        return "not in a format that can be read"
    if entry.kind != "file":
        return f"a {entry.kind}"
    return "on the deny list" if denied(entry.path) else ""


def is_document(path: str, folder: str) -> bool:
    below = "/" + path.removeprefix(f"{folder}/")
    is_document = names.is_doc(path) or names.is_office_file(path)
    return is_document and not (names.is_never_the_design(below) or names.is_boilerplate(below))


def grouped(docs: Sequence[Entry]) -> list[list[Entry]]:
    """The docs of each design, its main one first."""
    designs: dict[str, dict[str, Entry]] = {}
    for doc in docs:
        designs.setdefault(names.spec_folder(doc.path) or doc.path, {})[doc.path] = doc
    return [[design[path] for path in names.main_first(design)] for design in designs.values()]
