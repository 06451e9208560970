"""Which of the files that needed approval a model's own words may have come from."""

import re
from collections.abc import Sequence

from reviewbot.model.disclosure import Material, Scope, StagedFile
from reviewbot.model.quote import EarlierItem

_WORD = re.compile(r"[a-z0-9_]{4,}|[0-9]{3}")
_UNSPACED_RUN = re.compile(r"(?=([^\0-\x7f]{3}))")
WHOLE_REPOSITORY = "--lookup"


class Provenance:
    """It errs towards naming a file: one word that the file has and the doc lacks is enough."""

    def __init__(self, material: Material, listings: str = "", earlier: Sequence[EarlierItem] = ()) -> None:
        """`listings` is what a scope showed besides lines of files: its map, and the notes on look-ups."""
        approved = [f for f in material.files if f.in_repository and (material.needs_approval or f.kind == "lookup")]
        self._doc = [file.path for file in approved if file.kind == "brief"]
        source = [(file.path, _words_in(file)) for file in approved if file.kind != "brief"]
        source += [(name_of(material.scope), _words(listings))] if material.scope else []
        for item in earlier:  # it passes on what it was told
            told = _words(" ".join([item.title, item.decision, *(quote.sentence for quote in item.evidence)]))
            source += [(path, told) for path in item.saw]
        in_doc = {word for file in material.design for word in _words_in(file)} if source else set()
        self._own_words = [(path, words - in_doc) for path, words in source]

    def of(self, text: str, *, anchored: bool) -> list[str]:
        """A claim with no quote may rest on any of them."""
        words = _words(text)
        return list(dict.fromkeys(self._doc + [path for path, own in self._own_words if not anchored or own & words]))


def name_of(scope: Scope) -> str:
    """It stands among paths for the names of a scope's files."""
    return " ".join([WHOLE_REPOSITORY, *scope.globs])


def _words_in(file: StagedFile) -> set[str]:
    return _words("\n".join([file.path, *(line.text for line in file.lines)]))


def _words(text: str) -> set[str]:
    return {*_WORD.findall(text.lower()), *_UNSPACED_RUN.findall(text)}
