"""The pull request that both tools are given, at any size. Its text is generated, and the same on every run."""

import random
import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tests.support.github.hub import Hub
from tests.support.models import DOC, DOC_PATH

_WORDS = (
    "account batch cache client deadline entry failure gateway handler index journal lease limit message owner "
    "partition profile queue record region replica request retry schema session shard snapshot tenant worker"
)


class Size(NamedTuple):
    doc_bytes: int = 20_000
    files: int = 10
    functions_per_file: int = 10  # four lines each
    comments: int = 10


@contextmanager
def pull_request(size, default_branch_files=None):
    """A pull request that adds a design doc and edits source files, with some conversation."""
    words = random.Random(0)
    paths = [f"src/part{number // 100}/module{number}.py" for number in range(size.files)]
    before = {path: _source(words, 10) for path in paths}
    after = {path: text + _source(words, size.functions_per_file) for path, text in before.items()}
    # PR-Agent tells an API address from a web one by github.com's host name or Enterprise's /api/v3.
    with tempfile.TemporaryDirectory() as folder, Hub(Path(folder), enterprise=True, checked=False) as hub:
        hub.commit({**before, **(default_branch_files or {})})
        pr = hub.open_pull({DOC_PATH: _doc(words, size.doc_bytes), **after}, body=_paragraph(words))
        for _ in range(size.comments):
            pr.comment("reader", _paragraph(words))
        yield pr


def _paragraph(words):
    sentence = "The {} sends each {} to the `{}`, which keeps one {} for every {}."
    return "\n".join(sentence.format(*words.sample(_WORDS.split(), 5)) for _ in range(4))


def _doc(words, size):
    text = DOC
    while len(text) < size:
        text += f"\n## The {words.choice(_WORDS.split())}\n\n{_paragraph(words)}\n\n{_paragraph(words)}\n"
    return text


def _source(words, functions):
    function = 'def load_{0}({1}, {2}):\n    {3} = {1}.find("{0}", {2}, limit=100)\n    return {3}.{4}\n\n'
    return "".join(function.format(*words.sample(_WORDS.split(), 5)) for _ in range(functions))
