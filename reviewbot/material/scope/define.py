"""A name's whole definition."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from reviewbot.material.scope import limits
from reviewbot.material.scope.extent import Code
from reviewbot.material.scope.languages import SQL, Strength, compiled, language_of
from reviewbot.material.scope.serving import BadLookupError, Found, Serving
from reviewbot.material.scope.shelf import HIDDEN, Matches, Page, Shelf, fold

_NOTE_BYTES = 900
_LONGEST_OPENING = 250
_MOST_IN_A_FILE = 300
_OTHERS_LISTED = 10
_NAME = re.compile(r"(?:\w+ )*[$@]?((?:[\w$-]+(?:\.|::|#|->|\\|/))*)\$?([\w$-]+[?!]?)(?:\(.*\))?")
_NAMES_A_TYPE = re.compile(r"\b(struct|type|typedef|record|class|define)\b")


class _Definition(NamedTuple):
    page: Page
    first: int
    last: int
    strength: Strength
    distance: int | None  # in blocks, from the class or module that was asked for; None outside it


def define(shelf: Shelf, names: Sequence[str], text: str, sent: Mapping[str, Collection[int]], room: int) -> Found:
    asked = _NAME.fullmatch(text.strip())
    if not asked:
        raise BadLookupError("`define` takes one name, such as `retry` or `Job.retry`.")
    name, owner = asked[2], "".join(re.findall(r"[\w$-]*[\w$]", asked[1].replace("->", "."))[-1:])
    found, has_more = _collect(_matches(shelf, names, name, owner), name, owner) if owner else ([], False)
    found = [one for one in found if one.distance is not None]
    summary = ""
    if not found:
        found, has_more = _collect(_matches(shelf, names, name, ""), name, "")
        summary = "None was found in that class or module. These have the same name. " if owner else ""
    if not found:
        return Found("No definition was recognised in the scope. That does not prove there is none: search for it.", [])

    found.sort(
        key=lambda one: (one.strength == Strength.MEMBER, shelf.tiers[one.page.name], one.distance, -one.strength)
    )
    best = found[0]
    peers = [one for one in found if (one.strength == Strength.MEMBER) == (best.strength == Strength.MEMBER)]
    shown = [one for one in peers if shelf.tiers[one.page.name] == shelf.tiers[best.page.name]]
    serving, rows, lines = Serving(sent, room, _NOTE_BYTES), [], 0
    others = []
    for one in found:
        lines += one.last - one.first + 1
        if one is best or (one in shown[: limits.MAX_DEFINITIONS] and lines <= limits.MAX_READ_LINES):
            rows.append(serving.add_range(one.page, one.first, one.last))
        else:
            others.append(f"Not shown: {one.page.name}, lines {one.first}-{one.last}.")
    summary += f"{len(found)} definition{'' if len(found) == 1 else 's'}."
    if has_more or len(others) > _OTHERS_LISTED:
        summary += ' There may be others: name the class, as in `Job.retry`, or narrow with "in".'
    return serving.found(summary, rows + others[:_OTHERS_LISTED])


def _matches(shelf: Shelf, names: Sequence[str], name: str, owner: str) -> Matches:
    def is_named(path: str, word: str) -> bool:
        return bool(word) and _squeezed(word) in map(_squeezed, re.split(r"[/.]", path))

    def score(path: str, text: str) -> int:
        if not language_of(path) or (owner not in text and not is_named(path, owner)):
            return 0
        strength = max((strength for _, strength in _openings(path, text, name)), default=0)
        has_owner = strength and owner and any(found == Strength.DECLARED for _, found in _openings(path, text, owner))
        return strength + (10 if has_owner else 0)

    return shelf.matches(
        names, fold(name), lambda path: 1.1 if is_named(path, owner) or is_named(path, name) else 1, score
    )


def _collect(matches: Matches, name: str, owner: str) -> tuple[list[_Definition], bool]:
    """The definitions in the best files, and whether other files may have more."""
    found: list[_Definition] = []
    size = 0
    for count, page in enumerate(matches, 1):
        found += _definitions(page, name, owner)
        size += len(page.text)
        is_answered = any(one.distance is not None and one.strength > Strength.MEMBER for one in found)
        if size >= (limits.ENOUGH_BYTES if is_answered else limits.MAX_MATCHED_BYTES):
            break
        if count == limits.MAX_MATCHED_FILES:
            break
    return found, matches.has_more()


def _openings(path: str, text: str, name: str) -> Iterator[tuple[int, Strength]]:
    """The lines that look like the start of a definition, by index. A mark can only take one away."""
    if (language := language_of(path)) is None:
        return
    index = position = 0
    for found in compiled(r"@@(?!\w)[^\n]*", name, language.any_case).finditer(text):
        start = text.rfind("\n", 0, found.start()) + 1
        line = f"{text[start : found.end()]}\n"[:_LONGEST_OPENING].partition(HIDDEN)[0]
        strengths = (s for s, pattern in language.openings if compiled(pattern, name, language.any_case).match(line))
        if strength := max(strengths, default=None):
            index, position = index + text.count("\n", position, start), start
            yield index, strength


def _definitions(page: Page, name: str, owner: str) -> Iterator[_Definition]:
    language = language_of(page.name)
    if language is None:
        return
    code = Code(page.text, language)
    mentions = compiled(r"(?<![\w$])@@(?![\w$])", owner, language.any_case)
    in_module = _squeezed(owner) in map(_squeezed, re.split(r"[/.]", page.name)[-3:])
    openings = [opening for opening in _openings(page.name, page.masked, name) if code.is_code(opening[0])]
    unread = 3 * len(page.lines)
    for index, strength in sorted(openings, key=lambda opening: -opening[1])[:_MOST_IN_A_FILE]:
        if unread < 0:  # where brackets never close, every definition runs to the end of the file
            return
        first, last = code.first(index), code.last(index)
        unread -= last - first
        before, *after = compiled(r"(?<!\w)@@(?!\w)", name, language.any_case).split(page.lines[index])
        is_call_like = any(re.match(r"\?? ?[(<]", rest) for rest in after) and not _NAMES_A_TYPE.search(before)
        is_weak = is_call_like and language is not SQL and code.lacks_body(index, last)
        # From the inside out: the line itself, the blocks around it, and for what stands in none, the module.
        around = list(code.around(index)) if owner else []
        owners = [not owner or bool(mentions.search(line)) for line in (before, *around)] + [in_module and not around]
        distance = owners.index(True) if True in owners else None
        yield _Definition(page, first + 1, last + 1, Strength.MEMBER if is_weak else strength, distance)


def _squeezed(word: str) -> str:
    return word.replace("_", "").replace("-", "").lower()
