"""The reply shapes that modes share. Harmless slips are forgiven here, so that no repair is spent on them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PrivateAttr, model_validator

from reviewbot.debate.quotes.finder import MAX_QUOTE_CHARACTERS
from reviewbot.model.outcome import Grade
from reviewbot.model.quote import Quote
from reviewbot.text import cut, visible

MAX_TITLE, MAX_DECISION, MAX_TEXT = 200, 700, 4_000
MAX_ANCHORS, MAX_LISTED, MAX_PREMISES = 4, 8, 8
_NOTHING_SAID = re.compile(r"(?i)[\W_]*(?:nan|null|none|undefined|n/a|tbd|todo)?[\W_]*")
PREMISE_STATUSES = ("confirmed", "contradicted", "unchecked")

Facts = Mapping[str, Any]


def _text(value: Any, limit: int) -> Any:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        value = "; ".join(_text(part, limit) for part in value if part is not None)
    return "" if isinstance(value, bool) else cut(str(value).strip(), limit)


def _said(value: Any, limit: int) -> Any:
    """For text that may be shown or recorded alone: what no reader would see, and a placeholder, count as empty."""
    text = _text(value, limit)
    return "" if re.fullmatch(r"[\W_]*", visible(text)) else text


def _decided(value: Any) -> Any:
    text = _said(value, MAX_DECISION)
    return "" if _NOTHING_SAID.fullmatch(visible(text)) or not any(map(str.isalpha, text)) else text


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
Title = Annotated[str, Field(min_length=1), BeforeValidator(partial(_said, limit=MAX_TITLE))]
Sentence = Annotated[str, BeforeValidator(partial(_text, limit=MAX_DECISION))]
Text = Annotated[str, BeforeValidator(partial(_text, limit=MAX_TEXT))]
Filled = Annotated[str, Field(min_length=1), BeforeValidator(partial(_said, limit=MAX_TEXT))]
Decided = Annotated[str, BeforeValidator(_decided)]
Sentences = Annotated[list[Sentence], at_most(MAX_LISTED)]
Level = Annotated[Literal["high", "medium", "low"], AnyCase]


def _ask_for_anchors(schema: dict[str, Any]) -> None:
    """We forgive a missing list, but a model that is held to the schema would always leave it out."""
    if asked := [name for name in ("anchors", "claim", "status") if name in schema["properties"]]:
        schema["required"] = list(dict.fromkeys([*schema.get("required", ()), *asked]))


class Reply(BaseModel):
    model_config = ConfigDict(defer_build=True, populate_by_name=True, json_schema_extra=_ask_for_anchors)
    longest_text: ClassVar[int] = 2 * MAX_TEXT  # what is scanned of any one string, before it is cut to its own limit

    @model_validator(mode="before")
    @classmethod
    def _null_means_absent(cls, data: Any) -> Any:
        return {key: value for key, value in data.items() if value is not None} if isinstance(data, dict) else data

    @classmethod
    def key(cls) -> str:
        """The field by which its JSON is told from any other."""
        return next(field.alias or name for name, field in cls.model_fields.items() if field.is_required())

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
        return (part for part in self.every_part() if isinstance(part, Anchor))

    def every_part(self) -> Iterator["Reply"]:
        for part in self._parts():
            yield part
            yield from part.every_part()

    def _parts(self) -> Iterator["Reply"]:
        for _, value in self:
            yield from (part for part in (value if isinstance(value, list) else [value]) if isinstance(part, Reply))


class Anchor(Reply):
    path: Sentence
    line: Annotated[int | None, BeforeValidator(_line)] = None
    quote: Annotated[str, BeforeValidator(partial(_text, limit=MAX_QUOTE_CHARACTERS))]
    _found: Quote | None = PrivateAttr(None)  # private, so that no reply can claim it

    @model_validator(mode="before")
    @classmethod
    def _malformed_means_not_found(cls, data: Any) -> Any:
        given = data if isinstance(data, dict) else {"quote": data}
        return {**given, "path": given.get("path") or "", "quote": given.get("quote") or ""}

    @property
    def found(self) -> Quote | None:
        return self._found

    def mark(self, found: Quote | None) -> None:
        self._found = found


Anchors = Annotated[list[Anchor], at_most(MAX_ANCHORS)]


class Claim(Reply):
    """What can become an item."""

    title: Title
    anchors: Anchors = []
    conflicts: Sentence = ""  # the path of a recorded decision
    continues: Id = ""  # the id of an earlier debate's item


class Point(Claim):
    text: Text
    prohibits: bool = False


Points = Annotated[list[Point], at_most(MAX_LISTED)]


class Ruling(Reply):
    id: Id
    ruling: Annotated[Literal["accept", "partial", "reject"], AnyCase]
    evidence: Annotated[Grade, AnyCase]
    reason: Filled
    decision: Decided
    prohibits: bool = False
    anchors: Anchors = []
    check: Sentence = ""


class Position(Reply):
    id: Id
    position: Annotated[Literal["agree", "dispute", "no-evidence"], AnyCase]
    reason: Text = ""


class Update(Reply):
    """A model's word on an earlier item."""

    id: Id
    status: Annotated[Literal["fixed", "standing"], AnyCase]
    reason: Sentence = ""
    anchors: Anchors = []


class PremiseCheck(Reply):
    claim: Sentence = ""
    status: Annotated[Sentence, AnyCase] = Field("", json_schema_extra={"enum": [*PREMISE_STATUSES]})
    anchors: Anchors = []

    @model_validator(mode="before")
    @classmethod
    def _bare_text_is_unchecked(cls, data: Any) -> Any:
        return data if isinstance(data, dict) else {"claim": data}


class Checks(Reply):
    """What the attacking side adds to its first argument, in any mode."""

    premises: Annotated[list[PremiseCheck], at_most(MAX_PREMISES)] = []
    earlier: Annotated[list[Update], at_most(100)] = []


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
