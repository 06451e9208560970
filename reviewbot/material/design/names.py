"""What a file's path says about whether it holds a design."""

import posixpath
import re
from collections.abc import Iterable

from reviewbot.material.design.prose import dialect
from reviewbot.material.pattern import LazyPattern

_WORDS = (
    r"(design([-_ ]?doc)?|rfc|rfd|adr|proposal|specification|kep|pep|jep|eip|erc|bip)s?"
    r"|decisions|decision[-_ ](record|log)s?"
)
_FOLDERS = r"decision|enhancements|blueprints|(?!tips|steps)[a-z]{1,2}[ei]ps"  # as in NIPs and CEPs
_NUMBERED_PROPOSAL = r"(?!step)[a-z]{1,3}[ei]p[-_]?\d+"  # as in CIP-0030
_DESIGN_PATH = LazyPattern(
    rf"(?<![a-z])({_WORDS}|specs?)(?![a-z])|^text/|(^|/)(({_FOLDERS})/|{_NUMBERED_PROPOSAL}(?![a-z]))"
)
# Source trees have folders called `design` too, so for a file that is not prose the place must be beyond doubt.
_DESIGN_FOLDER = LazyPattern(rf"(^|(^|/)(docs?|documentation)/([^/]+/)*)({_WORDS}|{_FOLDERS}|specs)/")
_INDEX = LazyPattern(rf"(^|/)({_WORDS}|{_FOLDERS}|specs?|text)/(readme|_?index|summary|toc)(\.\w+)?$")
_TEMPLATE = LazyPattern(
    r"(^|/)((adr|rfc|rfd|[a-z]{1,3}[ei]p|erc|decision|design|proposal|spec|doc|[\dnxy]+)?[-_. ])*templates?(/|\.\w+$)"
)
_BOILERPLATE = LazyPattern(
    r"(^|/)((change(log|s)|history|news|licen[cs]e|copying|notice|authors|code_of_conduct)\.\w+$|\.changeset/)"
    r"|(issue|pull_request)_template"
)
_TEST_DATA = LazyPattern(r"(^|/)(_*(fixtures?|snapshots)_*|test[-_]?data|node_modules)/")
_RECORD_BY_NAME = LazyPattern(r"/\d{4}-\d\d-\d\d-(pr\d+-([^/]*-)?\d+|([^/]*-)?[0-9a-f]{8})\.md$")
_SPEC_FOLDER = LazyPattern(
    r"(?i)(.*?/)??(openspec/changes/(archive/)?[^/]+|\.[\w-]+/specs/[^/]+"
    rf"|({_WORDS}|specs?|text)/([^/]+/)*?((?!(19|20)\d\d(-\d\d|-[qh]\d)?/)\d+([-_][^/]+)?|{_NUMBERED_PROPOSAL}))(?=/)"
)
_PARTS = ("proposal", "spec", "design", "requirements", "readme", "index", "plan")  # the main doc is the earliest
_OFFICE = LazyPattern(r"\.(pdf|doc[xm]?|f?od[tp]|rtf|pages|pptx?|epub|gdoc|gslides|one|wpd|xps|ipynb)$")
_SOURCE = LazyPattern(
    r"(^|/)(\.[^/]*|makefile|dockerfile|codeowners|owners)$|\.(c|cc|cpp|cs|css|scss|csv|go|h|ini|java|[jt]sx?|json|kt"
    r"|lock|php|proto|py|rb|rs|sh|sol|sql|swift|toml|txt|vue|ya?ml)$"
)
_ATTACHMENTS = LazyPattern(r"(^|/)(assets|attachments|diagrams|figures|images|img|media|static)/")


def is_doc(path: str) -> bool:
    """HTML is source, unless it lies in a design folder."""
    path = path.lower()
    return bool(dialect(f"./{path}") or (path.endswith((".html", ".htm")) and is_in_design_folder(path)))


def is_office_file(path: str) -> bool:
    """A document that is not plain text."""
    return bool(_OFFICE.search(path.lower()))


def is_unknown_format(path: str) -> bool:
    """Neither prose nor source: a picture, a diagram, or a markup that we have not heard of."""
    return not (is_doc(path) or _SOURCE.search(path.lower()))


def is_in_design_folder(path: str) -> bool:
    return bool(_DESIGN_FOLDER.search(path.lower()))


def is_design_path(path: str) -> bool:
    path = path.lower()
    return bool(_DESIGN_PATH.search(path) or spec_folder(path)) and not _TEST_DATA.search(path)


def is_design_doc(path: str) -> bool:
    return is_doc(path) and is_design_path(path)


def is_index(path: str) -> bool:
    """The front page of a folder of designs."""
    return bool(_INDEX.search(path.lower())) and not spec_folder(path)


def is_readme(path: str) -> bool:
    return posixpath.basename(path).lower().startswith("readme")


def is_boilerplate(path: str) -> bool:
    return bool(_BOILERPLATE.search(path.lower()))


def is_template(path: str) -> bool:
    return bool(_TEMPLATE.search(path.lower()))


def is_never_the_design(path: str) -> bool:
    return is_template(path) or bool(_RECORD_BY_NAME.search(path))


def spec_folder(path: str) -> str:
    """The folder of one design that holds `path`: spec-kit's, OpenSpec's, Kiro's or a numbered one. Else nothing."""
    if found := _SPEC_FOLDER.match(path):
        return found[0]
    found = re.fullmatch(r"(?i)((.*/)?specs/[^/]+)/(proposal|spec|design|requirements|plan|tasks)\.\w+", path)
    return found[1] if found else ""


def main_first(paths: Iterable[str]) -> list[str]:
    def rank(path: str) -> tuple[int, int, str]:
        name = _stem(posixpath.basename(path))
        return path.count("/"), _PARTS.index(name) if name in _PARTS else len(_PARTS) + (name == "tasks"), path

    return sorted(paths, key=rank)


def is_attachment(path: str, doc: str) -> bool:
    """Whether a file that cannot be read only goes with `doc`: an export of it, or a figure."""
    name = _stem(posixpath.basename(path))
    if name == _stem(posixpath.basename(doc)) or path.lower().startswith(f"{_stem(doc)}/"):
        return True
    if (folder := spec_folder(doc)) and path.startswith(f"{folder}/"):
        return name not in _PARTS
    return bool(_ATTACHMENTS.search(path.lower()))


def _stem(path: str) -> str:
    return posixpath.splitext(path)[0].lower()
