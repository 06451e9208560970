"""What any reviewer would look up first: the binding decisions, and the files and definitions that the design names."""

import math
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from reviewbot.material.log.finding import folders_above
from reviewbot.material.log.reading import LogEntry
from reviewbot.material.scope.answers import AnswerBuilder, Found, licence_length
from reviewbot.material.scope.define import only_definition
from reviewbot.material.scope.kinds import Tier
from reviewbot.material.scope.names import plain
from reviewbot.material.scope.texts import RedactedFile, Texts
from reviewbot.model.disclosure import StagedFile

_MOST_SCANNED_CHARACTERS = 200_000  # of the design
_LONGEST_WORD = 300
_MOST_PATHS, _MOST_IDENTIFIERS, _MOST_RECORDS = 20, 24, 200
_SHARE_FOR_RECORDS = 0.4
# Short files and definitions come first. A long one is only named, so that a model can choose the part that it needs.
_SHARES_FOR_ONE = (0.15, 0.5)
_LINES_AROUND = 15  # a line that the design points to
_NOTE_BYTES = 1_500
_CHANGED_LINE_WEIGHT = 4

_WORD = re.compile(r"[\w./:#@$-]+")
_PATH = re.compile(r"(.*\.[A-Za-z]\w*|.*/\w+)(?:(?::|#L)(\d{1,7})(?:-L?(\d{1,7}))?|#.*)?")
_IDENTIFIER = re.compile(r"(?:[A-Za-z_]\w*(?:\.|::|#))*([A-Za-z_]\w{3,})")
_COMPOUND = re.compile(r"[a-z\d][A-Z]|[A-Za-z\d]_[A-Za-z\d]")
_CODE_SPAN = re.compile(r"`([^`\n]+)`")
_TOPIC_WORD = re.compile(r"[^\W\d_]{4,}")


def look_up_mentions(
    texts: Texts,
    design: Sequence[StagedFile],
    records: Sequence[LogEntry],
    sent: Mapping[str, Collection[int]],
    room: int,
) -> Found:
    """Whole records, files and definitions, as many as fit. The same arguments always give the same answer."""
    answer = AnswerBuilder(sent, room, _NOTE_BYTES)
    words, in_code = _words(design)
    paths = list(_paths(texts.lengths, words, design))[:_MOST_PATHS]

    for file in _binding_records(texts, records, design, {name for name, _ in paths}):
        if answer.size + len(file.text.encode()) <= room * _SHARE_FOR_RECORDS:
            answer.add(file, range(1, len(file.lines) + 1))

    wanted: dict[tuple[RedactedFile, int, int], str] = {}  # each range of lines, with how the note calls it
    source = [name for name in texts.lengths if texts.tiers[name] == Tier.SOURCE]
    for identifier in _identifiers(words, in_code):
        if definition := only_definition(texts, source, identifier):
            wanted.setdefault(definition, f"{identifier}: {definition[0].name}")
    for name, lines in paths:
        if named := texts.redacted(name):
            first, last = lines or (licence_length(named) + 1, len(named.lines))
            if first <= len(named.lines):
                wanted.setdefault((named, first, min(last, len(named.lines))), name)
    given = set()
    for share in _SHARES_FOR_ONE:
        for file, first, last in wanted:
            size = sum(len(line.encode()) + 1 for line in file.lines[first - 1 : last])
            if size <= room * share and answer.add(file, range(first, last + 1)):
                given.add((file, first, last))
    answer.is_full = False  # the rows say what was not shown
    rows = [
        f"{label}, lines {key[1]}-{key[2]}{'' if key in given else ' (not shown whole)'}"
        for key, label in wanted.items()
    ]
    return answer.found("", rows)


def look_up_surroundings(
    texts: Texts, diff: Sequence[StagedFile], sent: Mapping[str, Collection[int]], room: int
) -> Found:
    """For a check: the lines around each change to source, and then the rest of those files, as many as fit."""
    answer = AnswerBuilder(sent, room, _NOTE_BYTES)
    changed = [file for file in diff if file.path in texts.lengths and texts.tiers[file.path] == Tier.SOURCE]
    changed.sort(key=lambda file: texts.lengths[file.path])
    files = [(file, whole) for file in changed[:_MOST_PATHS] if (whole := texts.redacted(file.path))]
    for file, whole in files:
        for first, last in file.ranges:
            answer.add(whole, range(max(1, first - _LINES_AROUND), min(len(whole.lines), last + _LINES_AROUND) + 1))
    is_whole = {whole: answer.add(whole, range(licence_length(whole) + 1, len(whole.lines) + 1)) for _, whole in files}
    answer.is_full = False  # the rows say what was not shown
    rows = [f"{f.name}, {len(f.lines)} lines: {'whole' if fits else 'in part'}" for f, fits in is_whole.items()]
    return answer.found("", rows)


def named_folders(paths: Collection[str], design: Sequence[StagedFile]) -> list[str]:
    """The folders among `paths` that the design names, and those of the files that it names. It reads no file."""
    words, in_code = _words(design)
    folders = {above for folder in set(map(posixpath.dirname, paths)) for above in folders_above(f"{folder}/")}
    found = [posixpath.dirname(name) or name for name, _ in _paths(paths, words, design)]
    found += [word.removeprefix("./").strip("/") for word in words if "/" in word or word in in_code]
    return [path for path in dict.fromkeys(found) if path and (path in folders or path in paths)]


def _words(design: Sequence[StagedFile]) -> tuple[Counter[str], set[str]]:
    """How often the design has each word, and the words that it sets as code. Lines that changed count for more."""
    words: Counter[str] = Counter()
    in_code: set[str] = set()
    left = _MOST_SCANNED_CHARACTERS
    lines = [line for file in design for line in file.lines if line.mark != "-"]
    for line in sorted(lines, key=lambda line: line.mark != "+"):
        text, left = line.text[:left], max(0, left - len(line.text))
        for word in _WORD.findall(text):
            if len(word) <= _LONGEST_WORD:
                words[word.rstrip(".:#-")] += _CHANGED_LINE_WEIGHT if line.mark == "+" else 1
        in_code.update(_WORD.findall(" ".join(_CODE_SPAN.findall(text))))
    return words, in_code


def _paths(
    paths: Collection[str], words: Counter[str], design: Sequence[StagedFile]
) -> Iterator[tuple[str, tuple[int, int] | None]]:
    """Each file that a word names without doubt, as a path, the end of one or a link, and any lines that it gives."""
    by_base: defaultdict[str, list[str]] = defaultdict(list)
    for name in paths:
        by_base[name.rpartition("/")[2]].append(name)
    folders = {posixpath.dirname(file.path) for file in design}
    seen = set()
    for word, _ in words.most_common():
        if not (found := _PATH.fullmatch(word)):
            continue
        path, candidates = found[1], by_base.get(found[1].rpartition("/")[2], [])
        exact = {posixpath.normpath(posixpath.join(folder, path)).lstrip("/") for folder in ("", *folders)}
        is_link = "/blob/" in path
        names = [name for name in candidates if plain(name) in exact] or [
            name for name in candidates if f"/{name}".endswith(f"/{path}") or (is_link and path.endswith(f"/{name}"))
        ]
        first, last = int(found[2] or 0), int(found[3] or found[2] or 0)
        lines = (max(1, first - _LINES_AROUND), max(first, last) + _LINES_AROUND) if first else None
        if len(names) == 1 and (names[0], lines) not in seen:
            seen.add((names[0], lines))
            yield names[0], lines


def _identifiers(words: Counter[str], in_code: Collection[str]) -> list[str]:
    """Names that no sentence would hold by chance, the most mentioned first."""

    def is_identifier(word: str) -> bool:
        found = _IDENTIFIER.fullmatch(word)
        return bool(found and (_COMPOUND.search(found[1]) or (word in in_code and not word.islower())))

    ranked = sorted(words, key=lambda word: -words[word] * (2 if word in in_code else 1))
    return list(filter(is_identifier, ranked))[:_MOST_IDENTIFIERS]


def _binding_records(
    texts: Texts, records: Sequence[LogEntry], design: Sequence[StagedFile], named: Collection[str]
) -> list[RedactedFile]:
    """Those that the design names come first, and then those that share the most unusual words with it."""
    binding = [record for record in records if record.binds]
    latest = [record for index, record in enumerate(binding[::-1]) if index < _MOST_RECORDS or record.path in named]
    files = {record: file for record in latest if (file := texts.redacted(record.path))}
    topics = _topics("\n".join(line.text for file in design for line in file.lines))
    words = {record: _topics(file.text) for record, file in files.items()}
    spread = Counter(word for found in words.values() for word in found)

    def closeness(record: LogEntry) -> float:
        shared = [*(words[record] & topics), *[*(_topics(record.title) & words[record] & topics)] * 4]
        weight = math.fsum(math.log(1 + len(files) / spread[word]) for word in shared)
        return weight / math.sqrt(len(words[record]) + 1)

    return [files[record] for record in sorted(files, key=lambda r: (r.path not in named, -closeness(r), r.path))]


def _topics(text: str) -> set[str]:
    return set(_TOPIC_WORD.findall(text[:_MOST_SCANNED_CHARACTERS].lower()))
