"""The docs, spec folders and pages that a pull request's description names or links."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from reviewbot.material.design import names
from reviewbot.material.design.description import (
    FEWEST_WORDS,
    WORDS_OF_A_DESIGN,
    as_shown,
    has_design_section,
    own_words,
)
from reviewbot.material.pattern import LazyPattern
from reviewbot.text import UNSPACED

MAX_LINKS = 200
_LONGEST_TARGET = 500
_SENTENCE_END = LazyPattern(r"(?<=[.!?])(?<!\.\.)\s+|(?<=[。！？])|\n")
_IMAGE = LazyPattern(r"!\[[^\[\]\n]*\]\([^()\n]*\)|<img\b[^<>]*>")
_MENTION = LazyPattern(
    r"(?P<url>https?://[^\s<>`\"\[\]()，。]+)"
    r"|`(?P<quoted>[^`\s]+(?: [^`\s]+){1,9}\.\w+)`|\]\(<(?P<bracketed>[^<>\n]+)>"  # paths with spaces
    r"|(?<![\w/.-])(?P<ticket>(?:[\w.-]+/[\w.-]+)?#\d+)"
    r"|\b(?P<series>ADR|RFC|RFD|[A-Z]{1,3}[EI]P)[- ]?0*(?P<number>\d{1,6})\b(?![\w/-]|\.\w)"
    r"|(?<![\w.%+@/-])(?P<path>[\w%+@-]*[./][\w.%+@/-]*)"
)
_FILE_VIEW = LazyPattern(r"(?:^|/)(?:blob|tree|raw|blame|edit)/(.+)")
_TICKET = LazyPattern(r"/(issues|pull|pulls|discussions|commit|commits|compare|browse|issue|actions)/")
_TEMPLATE_LINE = LazyPattern(r"(?i) *[-*+] +\[[ x]\]|\W*(generated|created|made) (with|by) ")
_SAYS_DESIGN = LazyPattern(r"(?i)\b(designs?|specs?|specifications?|proposals?|rfcs?|adrs?|plan)\b|设计|方案|設計|설계")
_SAYS_BUILDS = LazyPattern(r"(?i)\b(implement|build|phase|step|part|milestone|describe|per\b|follow)")
_DOCUMENT_HOST = LazyPattern(
    r"(?i)://([\w.-]*\.)?(docs\.google|drive\.google|notion|hackmd|quip|coda|sharepoint|paper\.dropbox|confluence"
    r"|gist\.github)\.|\.atlassian\.net/wiki/|github\.com/[^/]+/[^/]+/wiki/"
)


class Link(NamedTuple):
    target: str  # the path of a doc or folder of this repository; otherwise the address or name as it was written
    in_repository: bool
    is_design: bool  # by its name, its place or the sentence that mentions it
    sentence: str


def find_links(description: str, paths: Collection[str], repository_url: str = "") -> list[Link]:
    """What `description` points to, in order, each once. `paths` are the repository's files, in any one commit.

    Source files and pictures are left out, and so are tickets unless their sentence speaks of a design.
    """
    repository = _Repository(paths, repository_url)
    links: dict[str, Link] = {}
    for sentence in _SENTENCE_END.split(as_shown(description)):
        text = _IMAGE.sub(" ", sentence)
        said = _MENTION.sub(" ", text)
        for mention in _MENTION.finditer(text):
            link = _link(mention, said, sentence, repository) if len(mention[0]) <= _LONGEST_TARGET else None
            if link and len(links) < MAX_LINKS and (link.is_design or link.target not in links):
                links[link.target] = link
    return list(links.values())


def only_points(description: str, links: Sequence[Link]) -> bool:
    """Whether the description says too little to be a design, apart from short sentences that point elsewhere."""
    if not links:
        return False
    rest = as_shown(description)
    for sentence in {link.sentence for link in links if link.is_design or link.in_repository}:
        if own_words(sentence) < WORDS_OF_A_DESIGN:
            rest = rest.replace(sentence, "")
    if any(link.is_design for link in links):
        return own_words(rest) < WORDS_OF_A_DESIGN and not has_design_section(rest)
    return own_words(rest) < FEWEST_WORDS


def _link(mention: re.Match[str], said: str, sentence: str, repository: "_Repository") -> Link | None:
    """`said` is the sentence without its paths and addresses."""
    written = (mention["quoted"] or mention["bracketed"] or mention[0]).rstrip(".,:;!?*_'")
    says_design = bool(_SAYS_DESIGN.search(said))
    if mention["series"]:
        path = repository.numbered(mention["series"].lower(), mention["number"])
        return Link(path, True, True, sentence) if path else None
    if path := repository.resolve(written) or repository.resolve(_without_unspaced_words(written)):
        is_design = names.is_design_path(f"{path}/") or says_design or bool(_SAYS_BUILDS.search(said))
        return Link(path, True, is_design, sentence) if repository.may_hold_a_design(path, says_design) else None
    place = unquote(re.sub(r"^https?://[^/]*/?|[?#].*", "", written))
    looks_like_design = names.is_design_path(place) and (names.is_doc(place) or names.is_office_file(place))
    if mention["ticket"] or (mention["url"] and _TICKET.search(written)):
        return Link(written, False, True, sentence) if says_design or _SAYS_DESIGN.search(written) else None
    if mention["url"] and (looks_like_design or not _TEMPLATE_LINE.match(sentence)):
        is_design = looks_like_design or says_design or bool(_DOCUMENT_HOST.search(written))
        return Link(written, False, is_design, sentence)
    return Link(written, False, True, sentence) if looks_like_design and "." in posixpath.basename(place) else None


def _without_unspaced_words(written: str) -> str:
    """Chinese and Japanese put no space between a path and the words around it."""
    return written if written.isascii() else re.sub(f"^[{UNSPACED}]+|[{UNSPACED}]+$", "", written)


class _Repository:
    def __init__(self, paths: Collection[str], url: str) -> None:
        self._paths, self._url = paths, url.lower().rstrip("/")

    def resolve(self, written: str) -> str:
        """The file or folder of this repository that is meant, or nothing."""
        for path in self._readings(unquote(re.sub(r"[?#].*", "", written))):
            if path in self._files or path in self._folders:
                return path
        # People often leave out the folders above a doc.
        ending = f"/{written.removeprefix('./')}"
        matches = [doc for doc in self._docs if doc.endswith(ending)] if names.is_doc(written) else []
        return matches[0] if len(matches) == 1 else ""

    def numbered(self, series: str, number: str) -> str:
        """The one doc that a name such as ADR-7 means, or nothing."""
        pattern = re.compile(rf"(^|/)({series}[-_]?)?0*{number}([-_.][^/]*)?(/(readme|index)\.\w+)?$")
        folders = (series, "decision") if series == "adr" else (series, "text/") if series == "rfc" else (series,)
        docs = (doc for doc in self._docs if any(folder in doc.lower() for folder in folders))
        matches = [doc for doc in docs if pattern.search(doc.lower())]
        return matches[0] if len(matches) == 1 else ""

    def may_hold_a_design(self, path: str, says_design: bool) -> bool:
        if path in self._folders:  # one design's own folder, and not one that holds many designs
            is_one_design = bool(names.spec_folder(f"{path}/spec.md")) or not names.is_index(f"{path}/readme.md")
            has_docs = any(doc.startswith(f"{path}/") for doc in self._docs)
            return has_docs and is_one_design and names.is_design_path(f"{path}/")
        if names.is_office_file(path):  # it cannot be read, and people must be told so
            return says_design or names.is_in_design_folder(path)
        if names.is_readme(path) and not (says_design or names.is_design_path(path)):
            return False
        return names.is_doc(path) and not (names.is_boilerplate(path) or "contributing" in path.lower())

    def _readings(self, written: str) -> Iterator[str]:
        if "://" not in written:
            if "/" in written or "." in written:
                yield posixpath.normpath(written).lstrip("/")
            # On a pull request's page, `../blob/main/a.md` and `/owner/name/blob/main/a.md` lead to a file.
            own_path = "/" + self._url.split("/", 3)[-1]
            view = _FILE_VIEW.match(re.sub(rf"(?i)^(\.\./|{re.escape(own_path)}/)", "", written))
        else:
            address = re.sub(r"(?i)://raw\.githubusercontent\.com/([^/]+/[^/]+)/", r"://github.com/\1/raw/", written)
            address = re.sub(r"(?i)^http://|^https://(www\.)?", "", address)
            own = re.sub(r"^https?://", "", self._url)
            view = _FILE_VIEW.match(address[len(own) :]) if own and address.lower().startswith(f"{own}/") else None
        parts = view[1].strip("/").split("/") if view else []
        yield from ("/".join(parts[start:]) for start in range(1, len(parts)))  # a branch's name may have slashes

    @cached_property
    def _files(self) -> set[str]:
        return set(self._paths)

    @cached_property
    def _docs(self) -> list[str]:
        return [path for path in self._paths if names.is_doc(path)]

    @cached_property
    def _folders(self) -> set[str]:
        parents = {path.rpartition("/")[0] for path in self._paths}
        return {path[: slash.start()] for path in parents for slash in re.finditer("/|$", path)} - {""}
