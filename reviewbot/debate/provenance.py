"""Which of the files that needed approval a model's own words may have come from."""

import re

from reviewbot.material.disclosure import Material, StagedFile

_WORD = re.compile(r"[a-z0-9_]{4,}|[0-9]{3}")
_UNSPACED_RUN = re.compile(r"(?=([^\0-\x7f]{3}))")


class Provenance:
    """It errs towards naming a file: one word that the file has and the doc lacks is enough."""

    def __init__(self, material: Material) -> None:
        approved = [file for file in material.files if file.in_repository and material.needs_approval]
        self._doc = [file.path for file in approved if file.kind == "brief"]
        source = [file for file in approved if file.kind != "brief"]
        in_doc = _words_in(material.brief) if source and material.brief else set()
        self._own_words = {file.path: _words_in(file) - in_doc for file in source}

    def of(self, text: str, *, anchored: bool) -> list[str]:
        """A claim with no quote may rest on any of them."""
        words = _words(text)
        return self._doc + [path for path, own in self._own_words.items() if not anchored or own & words]


def _words_in(file: StagedFile) -> set[str]:
    return _words("\n".join([file.path, *(line.text for line in file.lines)]))


def _words(text: str) -> set[str]:
    return {*_WORD.findall(text.lower()), *_UNSPACED_RUN.findall(text)}
