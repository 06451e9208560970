"""The reply shapes that modes share. Harmless slips are forgiven here, so that no repair is spent on them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Annotated, Any, ClassVar, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PrivateAttr, ValidationError, model_validator

from reviewbot.debate.quotes.finder import MAX_QUOTE_CHARACTERS
from reviewbot.model.item import Destination, Grade
from reviewbot.model.quote import Quote
from reviewbot.text import cut, visible

MAX_TITLE, MAX_SENTENCE, MAX_TEXT = 200, 700, 4_000
MAX_UPDATES = 300
MAX_ANCHORS, MAX_LISTED, MAX_PREMISES = 4, 8, 8
_NOTHING_SAID = re.compile(r"(?i)[\W_]*(?:nan|null|none|undefined|n/a|tbd|todo)?[\W_]*")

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
    text = _said(value, MAX_TEXT)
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


def well_formed(shape: "type[Reply]", limit: int) -> BeforeValidator:
    """For an optional list: a malformed entry is dropped, so that it cannot cost the rest of the reply."""
    return BeforeValidator(lambda value: [entry for entry in _listed(value, limit) if _fits(shape, entry)])


def _fits(shape: "type[Reply]", value: Any) -> bool:
    with suppress(ValidationError):
        return bool(shape.model_validate(value))
    return False


def one_of(*words: str) -> Any:
    """An optional field's fixed values. Any other counts as left out."""
    return Field("", json_schema_extra={"enum": [*words]})


def _destination(value: Any) -> Any:
    """A word that we do not know must not put anything into the log."""
    return word if (word := _word(value or "log")) in get_args(Destination) else "pr"


AnyCase = BeforeValidator(_word)
Flag = Annotated[bool, BeforeValidator(lambda value: str(value).lower() == "true")]
Id = Annotated[str, BeforeValidator(_id)]
Title = Annotated[str, Field(min_length=1), BeforeValidator(partial(_said, limit=MAX_TITLE))]
Sentence = Annotated[str, BeforeValidator(partial(_text, limit=MAX_SENTENCE))]
Text = Annotated[str, BeforeValidator(partial(_text, limit=MAX_TEXT))]
Filled = Annotated[str, Field(min_length=1), BeforeValidator(partial(_said, limit=MAX_TEXT))]
Decided = Annotated[str, BeforeValidator(_decided)]
Sentences = Annotated[list[Sentence], at_most(MAX_LISTED)]
Word = Annotated[Sentence, AnyCase]
Level = Annotated[Literal["high", "medium", "low"], AnyCase]


def _as_asked(schema: dict[str, Any], fields: Sequence[str]) -> None:
    """A server that enforces a schema takes properties only in its order, and lets a model skip any optional one."""
    if fields:
        schema["properties"] = {name: schema["properties"][name] for name in (f.rstrip("?") for f in fields)}
        schema["required"] = [field for field in fields if not field.endswith("?")]


def _nested_as_asked(schema: dict[str, Any], shape: Any) -> None:
    _as_asked(schema, shape.asked.split() * shape.is_part)


class Reply(BaseModel):
    model_config = ConfigDict(defer_build=True, populate_by_name=True, json_schema_extra=_nested_as_asked)
    asked: ClassVar[str] = ""  # its fields in the order that the prompt shows them, with `?` after an optional one
    is_part: ClassVar[bool] = False  # of a reply, and never a whole one
    longest_text: ClassVar[int] = 2 * MAX_TEXT  # what is scanned of any one string, before it is cut to its own limit

    @model_validator(mode="before")
    @classmethod
    def _null_means_absent(cls, data: Any) -> Any:
        return {key: value for key, value in data.items() if value is not None} if isinstance(data, dict) else data

    @classmethod
    def key(cls) -> str:
        """The field by which its JSON is told from any other."""
        required = (field.alias or name for name, field in cls.model_fields.items() if field.is_required())
        return cls.asked.partition(" ")[0] or next(required)

    @classmethod
    def asked_with(cls, facts: Facts) -> str:
        """For a prompt that asks for different fields in different rounds."""
        return cls.asked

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


class Part(Reply):
    is_part = True


@cache
def schema_of(shape: type[Reply], fields: str) -> dict[str, Any]:
    schema = shape.model_json_schema()
    _as_asked(schema, fields.split())
    return schema


class Anchor(Part):
    asked = "path line quote"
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


class ProposedEdit(Part):
    asked = "path old new"
    path: Sentence
    old: str = Field(min_length=1)
    new: str

    @model_validator(mode="after")
    def _is_short_enough(self) -> "ProposedEdit":
        """A longer text may have been cut when it was scanned for secrets."""
        if max(len(self.old), len(self.new)) > MAX_TEXT:
            raise ValueError("too long")
        return self


class Proposal(Part):
    """What goes with the wording of a decision, in any mode."""

    destination: Annotated[Destination, BeforeValidator(_destination)] = "log"
    edit: Annotated[ProposedEdit | None, BeforeValidator(lambda v: v if _fits(ProposedEdit, v) else None)] = None


class Claim(Part):
    """What can become an item."""

    title: Title
    anchors: Anchors = []
    conflicts: Sentence = ""  # the path of a recorded decision
    continues: Id = ""  # the id of an earlier debate's item


class Point(Claim, Proposal):
    asked = "title text anchors prohibits destination? edit? conflicts? continues?"
    text: Text
    prohibits: bool = False


Points = Annotated[list[Point], at_most(MAX_LISTED)]


class Ruling(Proposal):
    asked = "id ruling evidence reason decision minor destination prohibits anchors edit? check?"
    id: Id
    ruling: Annotated[Literal["accept", "partial", "reject"], AnyCase]
    evidence: Annotated[Grade, AnyCase]
    reason: Filled
    decision: Decided
    prohibits: bool = False
    anchors: Anchors = []
    check: Sentence = ""
    minor: Flag = False
    scenario: Text = ""  # the finding's, without what a `partial` ruling does not accept
    verdict: Word = one_of("ship", "defer", "drop")


class Position(Part):
    asked = "id position reason about? minor?"
    id: Id
    position: Annotated[Literal["agree", "dispute", "no-evidence"], AnyCase]
    reason: Text = ""
    about: Word = one_of("fault", "fix")
    minor: Flag = False


class Update(Part):
    """A model's word on an earlier item."""

    asked = "id status reason anchors"
    id: Id
    status: Annotated[Literal["fixed", "replaced", "standing"], AnyCase]
    reason: Sentence = ""
    anchors: Anchors = []


class PremiseCheck(Part):
    asked = "claim status anchors"
    claim: Sentence = ""
    status: Word = one_of("confirmed", "contradicted", "unchecked")
    anchors: Anchors = []

    @model_validator(mode="before")
    @classmethod
    def _bare_text_is_unchecked(cls, data: Any) -> Any:
        return data if isinstance(data, dict) else {"claim": data}


class Checks(Reply):
    """What the attacking side adds to its first argument, in any mode."""

    premises: Annotated[list[PremiseCheck], at_most(MAX_PREMISES)] = []
    earlier: Annotated[list[Update], at_most(MAX_UPDATES)] = []


class PremiseAnswers(Reply):
    """What the defending side adds to its next reply, once the attacking side has called a premise wrong."""

    premise_answers: Annotated[list[Position], well_formed(Position, MAX_PREMISES)] = []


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
