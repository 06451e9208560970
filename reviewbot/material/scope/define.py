"""The look-up `define`, which gives the whole definition of a name."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from reviewbot.material.scope import limits
from reviewbot.material.scope.answers import AnswerBuilder, BadLookupError, Found
from reviewbot.material.scope.blocks import Code
from reviewbot.material.scope.kinds import Tier, is_migration, tier
from reviewbot.material.scope.languages import SQL, Strength, compiled, language_of
from reviewbot.material.scope.search import counted, search
from reviewbot.material.scope.texts import HIDDEN, Matches, RedactedFile, Texts, fold

_NOTE_BYTES = 900
_LONGEST_OPENING = 250
_MOST_IN_A_FILE = 300
_OTHERS_LISTED = 10
_MENTIONS_LISTED = 4
_MOST_FILES_WITHOUT_DOUBT = 2
_TEST_MODULE = re.compile(r"\s*(?:pub )?mod tests?\b")  # Rust keeps tests in the source file
_NAME = re.compile(r"(?:\w+ )*[$@]?((?:[\w$-]+(?:\.|::|#|->|\\|/))*)\$?([\w$-]+[?!]?)(?:\(.*\))?")
_NAMES_A_TYPE = re.compile(r"\b(struct|type|typedef|record|class|define)\b")


class _Definition(NamedTuple):
    file: RedactedFile
    first: int
    last: int
    strength: Strength
    distance: int | None  # in blocks, from the class or module that was asked for; None outside it
    is_fixture: bool  # it belongs to a test or an example


def define(texts: Texts, names: Sequence[str], text: str, sent: Mapping[str, Collection[int]], room: int) -> Found:
    """The definitions, with search hits from source files in languages that are not known."""
    name, owner = _split(text)
    found, has_more = _collect(_matches(texts, names, name, owner), name, owner) if owner else ([], False)
    found = [one for one in found if one.distance is not None]
    summary = ""
    if not found:
        found, has_more = _collect(_matches(texts, names, name, ""), name, "")
        summary = "None was found in that class or module. These have the same name. " if owner else ""
    if not found:
        intro = "No definition was recognised. These are search hits, which may be uses: "
        hits = search(texts, names, name, sent, room - len(intro), limits.MAX_HITS // 2)
        return Found(intro + hits.note, hits.files) if hits else Found("No definition, and no hits for that name.", [])

    unknown = [path for path in names if texts.tiers[path] == Tier.SOURCE and not language_of(path)]
    hits = search(texts, unknown, name, sent, room // 3, limits.MAX_HITS_BESIDE_DEFINITIONS)
    intro = "\nSearch hits, in files whose language `define` does not know, so they may hold the definition: "
    ending, more_files = (intro + hits.note, hits.files) if hits else ("", [])
    room -= len(ending.encode()) + sum(staged.size for staged in more_files)

    def kind(one: _Definition) -> tuple[bool, bool, Tier]:
        return one.is_fixture, one.strength == Strength.MEMBER, texts.tiers[one.file.name]

    found.sort(key=lambda one: (kind(one), one.distance, -one.strength))
    shown = [one for one in found if kind(one) == kind(found[0])][: limits.MAX_DEFINITIONS]
    answer, rows, others, lines = AnswerBuilder(sent, room, _NOTE_BYTES), [], [], 0
    for one in found:
        lines += one.last - one.first + 1
        if one is found[0] or (one in shown and lines <= limits.MAX_READ_LINES):
            warning = " This is a migration, so a later one may change it." if is_migration(one.file.name) else ""
            rows.append(answer.add_range(one.file, one.first, one.last) + warning)
        else:
            others.append(f"Not shown: {one.file.name}, lines {one.first}-{one.last}.")
    if all(one.strength == Strength.MEMBER for one in found):
        summary += f"No declaration, but {counted(len(found), 'line')} with a field, key or variable of that name."
    else:
        summary += f"{counted(len(found), 'definition')}."
    if has_more or len(others) > _OTHERS_LISTED:
        summary += ' There may be others: name the class, as in `Job.retry`, or narrow with "in".'
    listed = {one.file.name for one in found[: len(rows) + _OTHERS_LISTED]}.union(unknown)
    mentioning = _mentioning(texts, [path for path in names if path not in listed], name)
    note, files = answer.found(summary, [*rows, *others[:_OTHERS_LISTED], *mentioning])
    return Found(note + ending, files + more_files)


def only_definition(texts: Texts, names: Sequence[str], text: str) -> tuple[RedactedFile, int, int] | None:
    """The file and the lines of a name's definition, if there is no doubt about which one is meant."""
    name, owner = _split(text)
    redacted = list(islice(_matches(texts, names, name, "", Strength.VALUE), _MOST_FILES_WITHOUT_DOUBT + 1))
    if len(redacted) > _MOST_FILES_WITHOUT_DOUBT:
        return None
    found = [one for file in redacted for one in _definitions(file, name, owner) if one.strength >= Strength.VALUE]
    found = [one for one in found if not one.is_fixture and not is_migration(one.file.name)]
    # `job.retry_later` may start with a variable, but `Job.Retry` or `json.Marshal` says whose name it is.
    found = [one for one in found if one.distance is not None] or (found if "_" in name else [])
    return (found[0].file, found[0].first, found[0].last) if len(found) == 1 else None


def _split(text: str) -> tuple[str, str]:
    """The name, and the class or module that stands before it."""
    asked = _NAME.fullmatch(text.strip())
    if not asked:
        raise BadLookupError("`define` takes one name, such as `retry` or `Job.retry`.")
    return asked[2], "".join(re.findall(r"[\w$-]*[\w$]", asked[1].replace("->", "."))[-1:])


def _mentioning(texts: Texts, names: Sequence[str], name: str) -> list[str]:
    """A row that names other files with the name in them, if there are any. Short files are quickest to check."""
    matches = texts.matches(names, fold(name), lambda path: 1 / (texts.lengths[path] + 100))
    paths = [file.name for file in islice(matches, _MENTIONS_LISTED)]
    return [f"The name is also in: {', '.join(paths)}{', and more' if matches.has_more() else ''}."] if paths else []


def _matches(texts: Texts, names: Sequence[str], name: str, owner: str, least: Strength = Strength.MEMBER) -> Matches:
    def is_named(path: str, word: str) -> bool:
        return bool(word) and _letters(word) in map(_letters, re.split(r"[/.]", path))

    def score(path: str, text: str) -> int:
        if not language_of(path) or (owner not in text and not is_named(path, owner)):
            return 0
        strength = max((strength for _, strength in _openings(path, text, name) if strength >= least), default=0)
        has_owner = strength and owner and any(found == Strength.DECLARED for _, found in _openings(path, text, owner))
        return strength + (10 if has_owner else 0)

    return texts.matches(
        names, fold(name), lambda path: 1.1 if is_named(path, owner) or is_named(path, name) else 1, score
    )


def _collect(matches: Matches, name: str, owner: str) -> tuple[list[_Definition], bool]:
    """The definitions in the best files, and whether other files may have more."""
    found: list[_Definition] = []
    size = 0
    for count, file in enumerate(matches, 1):
        found += _definitions(file, name, owner)
        size += len(file.text)
        is_answered = any(one.distance is not None and one.strength > Strength.MEMBER for one in found)
        if size >= (limits.ENOUGH_BYTES if is_answered else limits.MAX_MATCHED_BYTES):
            break
        if count == limits.MAX_MATCHED_FILES:
            break
    return found, matches.has_more()


def _openings(path: str, text: str, name: str) -> Iterator[tuple[int, Strength]]:
    """The lines that look like the start of a definition, by index. Redaction can hide one, but never add one."""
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


def _definitions(file: RedactedFile, name: str, owner: str) -> Iterator[_Definition]:
    language = language_of(file.name)
    if language is None:
        return
    code = Code(file.text, language)
    mentions = compiled(r"(?<![\w$])@@(?![\w$])", owner, language.any_case)
    in_module = _letters(owner) in map(_letters, re.split(r"[/.]", file.name)[-3:])
    openings = [opening for opening in _openings(file.name, file.masked, name) if code.is_code(opening[0])]
    unread = 3 * len(file.lines)
    for index, strength in sorted(openings, key=lambda opening: -opening[1])[:_MOST_IN_A_FILE]:
        if unread < 0:  # where brackets never close, every definition runs to the end of the file
            return
        first, last = code.first(index), code.last(index)
        unread -= last - first
        before, *after = compiled(r"(?<!\w)@@(?!\w)", name, language.any_case).split(file.lines[index])
        is_call_like = any(re.match(r"\?? ?[(<]", rest) for rest in after) and not _NAMES_A_TYPE.search(before)
        is_weak = is_call_like and language is not SQL and code.lacks_body(index, last)
        # From the inside out: the line itself, the blocks around it, and the module if there is no such block.
        around = list(code.around(index)) if owner or file.name.endswith(".rs") else []
        owners = [not owner or bool(mentions.search(line)) for line in (before, *around)] + [in_module and not around]
        distance = owners.index(True) if True in owners else None
        is_fixture = tier(file.name) in (Tier.TEST, Tier.DOC) or any(map(_TEST_MODULE.match, around))
        yield _Definition(file, first + 1, last + 1, Strength.MEMBER if is_weak else strength, distance, is_fixture)


def _letters(word: str) -> str:
    return word.replace("_", "").replace("-", "").lower()
