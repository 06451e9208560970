"""`.github/reviewbot.toml`: its keys, and errors that name the key at fault."""

import re
import tomllib
import unicodedata
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from reviewbot.encoding import decode, how_to_convert
from reviewbot.errors import ConfigError, suggest

CONFIG_PATH = ".github/reviewbot.toml"
MAX_CONFIG_BYTES = 100_000
MAX_FOLDER_CHARACTERS = 200
# tomllib's memory grows with the square of the number of parts in a dotted key.
_ENDLESS_KEY = re.compile(
    r"""(?m)(?:^[ \t\[]*|[{,][ \t]*)(?:(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*\.[ \t]*){50}"""
)

Role = Literal["attacker", "defender", "judge"]
ROLES: tuple[Role, ...] = ("attacker", "defender", "judge")
BUILT_IN_CHANNELS = ("codex", "claude", "gemini", "grok", "copilot", "cursor")
ChannelKind = Literal["codex", "claude", "gemini", "grok", "copilot", "cursor", "command", "endpoint", "folder"]
Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]
EFFORTS: tuple[Effort, ...] = get_args(Effort)
_REQUIRED_BY_KIND = {"command": ("vendor", "command"), "endpoint": ("base_url", "model"), "folder": ("vendor",)}


def _regular_expression(pattern: str) -> str:
    try:
        compiled = re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"not a regular expression ({error})") from None
    if compiled.match(""):
        raise ValueError("the pattern matches empty text")
    return pattern


def folder_in_repository(typed: str) -> str:
    """The one rule for a decisions folder: its plain spelling, or ValueError."""
    typed = typed.replace("\\", "/")
    parts = [part for part in typed.split("/") if part not in ("", ".")]
    if re.match(r"/|[A-Za-z]:/", typed) or not parts or {"..", ".git"} & set(map(str.lower, parts)):
        raise ValueError("must be a folder inside the repository, such as docs/decisions")
    if not typed.isprintable() or len(folder := "/".join(parts)) > MAX_FOLDER_CHARACTERS:
        raise ValueError(f"must be a folder's path of at most {MAX_FOLDER_CHARACTERS} printable characters")
    return folder


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _web_address(url: str) -> str:
    if not re.match(r"https?://[^\s/]+\S*$", url):
        raise ValueError("must be an address that starts with http:// or https://")
    return url


def _variable_name(name: str) -> str:
    if not name.isidentifier():
        raise ValueError("must be the name of an environment variable, never the key itself")
    return name


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, defer_build=True)


class Roles(_Table):
    """The channels for each role, in order of preference. An empty list means whatever has a key or a login."""

    attacker: list[str] = []
    defender: list[str] = []
    judge: list[str] = []


class ChannelConfig(_Table):
    kind: ChannelKind | None = None
    vendor: str | None = None
    model: str | None = None
    base_url: Annotated[str, AfterValidator(_web_address)] | None = None
    timeout: float = Field(600, gt=0, le=86_400)
    command: list[str] = []
    key_env: Annotated[str, AfterValidator(_variable_name)] | None = None
    env: list[str] = []
    max_tokens: int | None = Field(None, gt=0, le=10_000_000)
    effort: Effort | None = None
    workspace_id: str | None = Field(None, pattern=r"^[A-Za-z0-9_-]{1,100}$")


class RedactionConfig(_Table):
    patterns: list[Annotated[str, AfterValidator(_regular_expression)]] = []
    allow: list[str] = []


class Budget(_Table):
    calls: int | None = Field(None, gt=0)
    tokens: int | None = Field(None, gt=0)
    dollars: float | None = Field(None, gt=0)
    minutes: float | None = Field(None, gt=0, le=86_400)
    lookup_bytes: int = Field(60_000, ge=1_000, le=1_500_000)


class Config(_Table):
    version: Literal[1] = 1
    docs: list[str] | None = None
    deny: list[str] = []
    decisions: Annotated[list[Annotated[str, AfterValidator(folder_in_repository)]], BeforeValidator(_as_list)] = []
    language: str = Field("", max_length=100)
    guidance: str = Field("", max_length=10_000)
    max_objections: int = Field(12, ge=1, le=20)
    commit_status: bool = False
    inline: bool = True
    auto: str | None = Field(None, max_length=1_000)
    auto_check: str | None = Field(None, max_length=1_000)
    roles: Roles = Field(default_factory=Roles)
    channels: dict[str, ChannelConfig] = {}
    redaction: RedactionConfig = Field(default_factory=RedactionConfig)
    budget: Budget = Field(default_factory=Budget)

    @model_validator(mode="after")
    def _channels_are_defined(self) -> Self:
        known = [*BUILT_IN_CHANNELS, *self.channels]
        for role in ROLES:
            for name in getattr(self.roles, role):
                if name not in known:
                    advice = suggest(name, known) or f"Add a `[channels.{name}]` table."
                    raise ValueError(f"`roles.{role}` names `{name}`, which is no channel. {advice}")
        for name, channel in self.channels.items():
            if channel.kind is None and name not in BUILT_IN_CHANNELS:
                advice = suggest(name, BUILT_IN_CHANNELS) or "Use `command`, `endpoint` or a built-in name."
                raise ValueError(f"`channels.{name}` is not built in, so it needs a `kind`. {advice}")
            for key in _REQUIRED_BY_KIND.get(channel.kind or name, ()):
                if not getattr(channel, key):
                    raise ValueError(f"`channels.{name}.{key}` is required when `kind` is `{channel.kind}`.")
        return self


_TABLES: dict[str, type[_Table]] = {
    "roles": Roles,
    "channels": ChannelConfig,
    "redaction": RedactionConfig,
    "budget": Budget,
}


def parse_config(data: bytes | None, name: str = CONFIG_PATH) -> Config:
    """The configuration in `data`, or the defaults when there is no file."""
    if data is None:
        return Config()
    if len(data) > MAX_CONFIG_BYTES:
        raise ConfigError(f"`{name}` is larger than {MAX_CONFIG_BYTES:,} bytes.", "Shorten it.")
    text = decode(data, strict=True)
    if text is None:
        raise ConfigError(f"`{name}` is not UTF-8 text.", how_to_convert(name))
    if _ENDLESS_KEY.search(text.replace("\r", "\n")):
        raise ConfigError(f"`{name}` has a key of more than 50 dotted parts.", "Remove it: no setting has over three.")
    try:
        return Config.model_validate(tomllib.loads(text.replace("\r", "\n")))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ConfigError(f"`{name}` is not valid TOML: {error}.", _toml_advice(text, str(error))) from None
    except ValidationError as error:
        problems = " ".join(_explain(p["type"], p["loc"], p["msg"]) for p in error.errors()[:5])
        raise ConfigError(f"In `{name}`: {problems}", "Correct it and try again.") from None


def _toml_advice(text: str, error: str) -> str:
    """Text copied from a web page brings characters that look right and are not, or a fence."""
    place = re.search(r"at line (\d+), column (\d+)", error)
    found = re.split("[\r\n]", text)[int(place[1]) - 1][int(place[2]) - 1 :] if place else ""
    if found.startswith("```"):
        return "Remove the Markdown fence."
    if not found[:1].isascii():
        return f"Replace the {unicodedata.name(found[0], 'odd character').lower()} there with plain ASCII."
    return "Correct it and try again."


def _explain(problem: str, location: tuple[int | str, ...], message: str) -> str:
    key = ".".join(map(str, location))
    message = message.removeprefix("Value error, ")
    if problem == "extra_forbidden":
        valid = (_TABLES[str(location[0])] if len(location) > 1 else Config).model_fields
        advice = suggest(str(location[-1]), valid) or f"Valid keys here: {', '.join(valid)}."
        homes = {"above the first `[table]`": Config} | {f"under `[{name}]`": table for name, table in _TABLES.items()}
        if home := next((place for place, table in homes.items() if location[-1] in table.model_fields), None):
            advice = f"It belongs {home.replace('[channels]', '[channels.NAME]')}."
        return f"`{key}` is not a known key. {advice}"
    if problem == "model_type":
        return f"`{key}` must be a table."
    return f"`{key}`: {message}." if key else message
