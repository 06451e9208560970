"""What a path's name says about the file."""

import re
from enum import IntEnum
from functools import cache

_BINARY_SUFFIXES = (
    "png jpg jpeg gif bmp ico icns webp avif heic tif tiff psd pdf rtf doc docx xls xlsx ppt pptx odt ods odp "
    "mp3 mp4 m4a mov avi mkv webm wav ogg flac ttf otf woff woff2 eot zip gz tgz bz2 xz zst 7z rar tar jar war aar apk "
    "whl egg gem nupkg deb rpm dmg iso exe dll so dylib a o class pyc pyo pyd wasm bin sqlite sqlite3 parquet avro "
    "npy npz pkl pickle onnx safetensors gguf h5 ds_store"
)
_BINARY = frozenset(_BINARY_SUFFIXES.split())
_OTHER = re.compile(
    r"/(vendor(ed)?|_vendor|third[_-]?party|node_modules|site-packages|Pods|dist|generated|__generated__|__snapshots__"
    r"|\.yarn)/|[.-]min\.\w+$|[._](pb|pb2|pb2_grpc|gen|generated|g|designer)\.\w+$|[.-]lock\.\w+$|/go\.sum$"
    r"|\.(lock|map|snap|svg|po|pot|csv|tsv|jsonl|log)$"
)
_TEST = re.compile(
    r"/(tests?|testing|__tests__|__mocks__|spec|e2e|testdata|fixtures|benchmarks?|benches|[\w.]+[._][Tt]ests?|Tests?)/"
    r"|/(tests?[_-]?(utils?|helpers?|support|suite|runner|integration)|\w+[_-]tests|__fixtures__|mocks?|fakes?)/"
    r"|/((mock|fake)_[^/]*|mocks?\.\w+|fixtures?\.\w+|testutils?\.\w+)$|_(mock|fake|fixtures?)\.\w+$"
    r"|/(test_[^/]*|conftest\.py|tests?\.\w+)$|([._-](tests?|spec)|[a-z](Tests?|IT))\.\w+$"
)
_DOC = re.compile(
    r"(?i)^/(docs?|documentation|examples?|samples?)/|\.(mdx?|markdown|rst|adoc|asciidoc)$|(?<!lists)(?<!ments)\.txt$"
    r"|/(readme|license|changelog|changes|news|authors|notice)$"
)


class Tier(IntEnum):
    """The order in which files answer a look-up."""

    SOURCE = 0
    TEST = 1
    DOC = 2
    OTHER = 3  # vendored, generated, or data


@cache
def tier(path: str) -> Tier:
    path = f"/{path}"
    if _OTHER.search(path):
        return Tier.OTHER
    return Tier.TEST if _TEST.search(path) else Tier.DOC if _DOC.search(path) else Tier.SOURCE


def is_migration(path: str) -> bool:
    return bool(
        re.search(r"(?i)(^|/)(migrations?|migrate|alembic|flyway)/(.*/)?v?\d|(^|/)v\d[\d._]*__|\.(up|down)\.sql$", path)
    )


def suffix(path: str) -> str:
    """In lower case, without its dot."""
    _, dot, ending = path.rpartition("/")[2].rpartition(".")
    return ending.lower() if dot else ""


def looks_binary(path: str) -> bool:
    return suffix(path) in _BINARY
