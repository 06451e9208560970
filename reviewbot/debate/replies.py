"""The reply shapes that modes share. Harmless slips are forgiven here, so that no repair is spent on them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PrivateAttr, model_validator

from reviewbot.debate.outcome import Grade
from reviewbot.debate.quotes.finder import MAX_QUOTE_CHARACTERS
from reviewbot.material.evidence import Evidence
from reviewbot.text import cut

MAX_TITLE, MAX_DECISION, MAX_TEXT = 200, 700, 4_000
MAX_ANCHORS, MAX_LISTED = 4, 8

Facts = Mapping[str, Any]


def _text(value: Any, limit: int) -> Any:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        value = "; ".join(_text(part, limit) for part in value if part is not None)
    return cut(str(value).strip(), limit)


def _listed(value: Any, limit: int) -> Any:
    return value[:limit] if isinstance(value, list) else [value] if value else []


def _word(value: Any) -> Any:
    return re.sub(r"[\s_]+", "-", value.strip().lower()) if isinstance(value, str) else value


def _id(value: Any) -> str:
    return re.sub(r"^(?=\d)", "O", str(value).strip().upper())[:10]


def _line(value: Any) -> int | None:
    number = re.search(r"[0-9]{1,9}", str(value))
    return int(number[0]) if number else None


def at_most(limit: int) -> BeforeValidator:
    return BeforeValidator(partial(_listed, limit=limit))


AnyCase = BeforeValidator(_word)
Id = Annotated[str, BeforeValidator(_id)]
Title = Annotated[str, Field(min_length=1), BeforeValidator(partial(_text, limit=MAX_TITLE))]
Sentence = Annotated[str, BeforeValidator(partial(_text, limit=MAX_DECISION))]
Text = Annotated[str, BeforeValidator(partial(_text, limit=MAX_TEXT))]
Filled = Annotated[str, Field(min_length=1), BeforeValidator(partial(_text, limit=MAX_TEXT))]
Sentences = Annotated[list[Sentence], at_most(MAX_LISTED)]
Level = Annotated[Literal["high", "medium", "low"], AnyCase]


def _ask_for_anchors(schema: dict[str, Any]) -> None:
    """We forgive a missing list, but a model that is held to the schema would always leave it out."""
    if "anchors" in schema["properties"]:
        schema["required"].append("anchors")


class Reply(BaseModel):
    model_config = ConfigDict(defer_build=True, populate_by_name=True, json_schema_extra=_ask_for_anchors)

    @model_validator(mode="before")
    @classmethod
    def _null_means_absent(cls, data: Any) -> Any:
        return {key: value for key, value in data.items() if value is not None} if isinstance(data, dict) else data

    def enforce(self, facts: Facts) -> None:
        """Raise ValueError for a broken rule. If the repair breaks one too, the debate is incomplete."""

    def doubts(self, facts: Facts) -> list[str]:
        """Faults that are worth the repair, but that the debate can go on with."""
        return []

    def breaches(self, facts: Facts) -> list[str]:
        """Faults that are never repaired, only shown."""
        return []

    @property
    def claims(self) -> int:
        """How many parts it has that have a title, such as objections and points."""
        return sum("title" in type(part).model_fields for part in self._parts())

    def every_anchor(self) -> Iterator["Anchor"]:
        for part in self._parts():
            yield from [part] if isinstance(part, Anchor) else part.every_anchor()

    def _parts(self) -> Iterator["Reply"]:
        for _, value in self:
            yield from (part for part in (value if isinstance(value, list) else [value]) if isinstance(part, Reply))


class Anchor(Reply):
    path: Sentence
    line: Annotated[int | None, BeforeValidator(_line)] = None
    quote: Annotated[str, BeforeValidator(partial(_text, limit=MAX_QUOTE_CHARACTERS))]
    _found: Evidence | None = PrivateAttr(None)  # private, so that no reply can claim it

    @model_validator(mode="before")
    @classmethod
    def _malformed_means_not_found(cls, data: Any) -> Any:
        given = data if isinstance(data, dict) else {"quote": data}
        return {**given, "path": given.get("path") or "", "quote": given.get("quote") or ""}

    @property
    def found(self) -> Evidence | None:
        return self._found

    def mark(self, found: Evidence | None) -> None:
        self._found = found


Anchors = Annotated[list[Anchor], at_most(MAX_ANCHORS)]


class Point(Reply):
    title: Title
    text: Text
    anchors: Anchors = []
    prohibits: bool = False


Points = Annotated[list[Point], at_most(MAX_LISTED)]


class Ruling(Reply):
    id: Id
    ruling: Annotated[Literal["accept", "partial", "reject"], AnyCase]
    evidence: Annotated[Grade, AnyCase]
    reason: Filled
    decision: Sentence
    prohibits: bool = False
    anchors: Anchors = []
    check: Sentence = ""


class Position(Reply):
    id: Id
    position: Annotated[Literal["agree", "dispute", "no-evidence"], AnyCase]
    reason: Text = ""


def require_each(field: str, given: Iterable[str], wanted: Iterable[str]) -> None:
    """Every wanted id must be answered, and only once. Ids that nobody asked about are ignored."""
    answered = list(given)
    if wrong := [id for id in wanted if answered.count(id) != 1]:
        raise ValueError(f"`{field}` needs exactly one entry for each of: {', '.join(wrong)}")


def require_citation(reply: Reply, facts: Facts) -> None:
    if facts["must_cite"] and not any(reply.every_anchor()):
        raise ValueError("at least one point needs an anchor in the material")


def require_rulings(rulings: Sequence[Ruling], wanted: Sequence[str]) -> None:
    require_each("rulings", (ruling.id for ruling in rulings), wanted)
    if empty := [r.id for r in rulings if r.id in wanted and r.ruling != "reject" and not r.decision]:
        raise ValueError(f"`decision` must say what is to be done for: {', '.join(empty)}")
