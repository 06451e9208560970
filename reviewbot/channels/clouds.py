"""The clouds that serve a vendor's models, each chosen by the variable that the vendor's own CLI reads.

Credentials come from variables and files alone. No metadata server is asked, so a runner's own role is never used.
"""

import json
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from reviewbot.encoding import decode
from reviewbot.material.pattern import LazyPattern

MAX_CREDENTIAL_BYTES = 100_000
_SECRET_VARIABLES = ("AWS_ACCESS_KEY_ID", "AWS_BEARER_TOKEN_BEDROCK")  # the others are recognised by their names
_TOKEN_FILES = ("AWS_WEB_IDENTITY_TOKEN_FILE", "AZURE_FEDERATED_TOKEN_FILE")
_AWS_FILES = {"AWS_SHARED_CREDENTIALS_FILE": ".aws/credentials", "AWS_CONFIG_FILE": ".aws/config"}
_GOOGLE_FILE = "GOOGLE_APPLICATION_CREDENTIALS"
_JSON_SECRET = LazyPattern(
    r'(?i)"(?:private_key(?:_id)?|\w*secret\w*|(?:access|refresh|session|id)_?token|authorization)"\s*:\s*("(?:[^"\\]|\\.)*")'
)
_INI_SECRET = LazyPattern(r"(?im)^\s*aws_(?:access_key_id|secret_access_key|se\w+_token)\s*[=:]\s*(\S+)")


def is_on(switch: str, environment: Mapping[str, str]) -> bool:
    return environment.get(switch, "").lower() in ("1", "true", "yes", "on")


class Cloud(ABC):
    title: ClassVar[str]
    switch: ClassVar[str]
    key_variable: ClassVar[str] = ""  # for a key that stands in for credentials
    address_variables: ClassVar[tuple[str, ...]]  # for a gateway; the CLI reads the first
    address_suffix: ClassVar[str] = ""  # what the CLI expects after a `base_url`
    credentials_hint: ClassVar[str]

    def __init__(self, environment: Mapping[str, str]) -> None:
        self.environment = environment

    @abstractmethod
    def credentials(self) -> dict[str, str]:
        """The variables that sign the CLI in without a key. Empty if there are none."""

    @abstractmethod
    def settings(self, keyed: bool) -> dict[str, str]:
        """The other variables that the CLI needs. An empty value is one that the user has yet to set."""

    @abstractmethod
    def own_host(self, keyed: bool) -> str: ...

    @property
    def gateway(self) -> str:
        return self.first(*self.address_variables)

    def credential_files(self) -> list[Path]:
        return []

    def lent_folders(self) -> dict[str, Path]:
        """What the CLI looks for under HOME, and where that really is."""
        return {}

    def first(self, *names: str) -> str:
        return next(iter(self._given(names).values()), "")

    def _given(self, names: Iterable[str]) -> dict[str, str]:
        return {name: self.environment[name] for name in names if name in self.environment}

    def _file(self, variable: str, under_home: str = "") -> Path | None:
        """A full path, since the CLI starts elsewhere and has another HOME."""
        usual = under_home and "HOME" in self.environment and Path(self.environment["HOME"], under_home)
        path = Path(self.environment.get(variable) or usual or "").absolute()
        return path if os.path.isfile(path) else None  # noqa: PTH113  (the variable may hold the JSON itself)


class Bedrock(Cloud):
    title = "Bedrock"
    switch = "CLAUDE_CODE_USE_BEDROCK"
    key_variable = "AWS_BEARER_TOKEN_BEDROCK"
    address_variables = ("ANTHROPIC_BEDROCK_BASE_URL", "AWS_ENDPOINT_URL_BEDROCK_RUNTIME")
    credentials_hint = "`AWS_ACCESS_KEY_ID` and `AWS_SECRET_ACCESS_KEY`, `AWS_PROFILE` or `AWS_BEARER_TOKEN_BEDROCK`"

    def credentials(self) -> dict[str, str]:
        if found := self._given(["CLAUDE_CODE_SKIP_BEDROCK_AUTH"]):  # a gateway holds them
            return found
        keys = self._given(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"])
        places = {**_AWS_FILES, "AWS_WEB_IDENTITY_TOKEN_FILE": ""}
        files = {name: str(file) for name, usual in places.items() if (file := self._file(name, usual))}
        others = self._given(["AWS_SESSION_TOKEN", "AWS_PROFILE", "AWS_ROLE_ARN", "AWS_ROLE_SESSION_NAME"])
        return {**keys, **files, **others} if len(keys) == 2 or files else {}

    def settings(self, keyed: bool) -> dict[str, str]:
        return {
            "AWS_REGION": self._region,
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS": "true",  # or a profile could name a host that nobody approved
            **self._given(["AWS_CA_BUNDLE"]),
        }

    def own_host(self, keyed: bool) -> str:
        return f"bedrock-runtime.{self._region}.amazonaws.com" if self._region else "amazonaws.com"

    def credential_files(self) -> list[Path]:
        return [file for name, usual in _AWS_FILES.items() if (file := self._file(name, usual))]

    def lent_folders(self) -> dict[str, Path]:
        home = self.environment.get("HOME")
        return {path: Path(home, path) for path in (".aws/sso", ".aws/login")} if home else {}

    @property
    def _region(self) -> str:
        return self.first("AWS_REGION", "AWS_DEFAULT_REGION")


class _Vertex(Cloud):
    title = "Vertex AI"
    credentials_hint = f"`{_GOOGLE_FILE}` to a credentials file"
    region_variable: ClassVar[str]
    project_variable: ClassVar[str]

    def credentials(self) -> dict[str, str]:
        return {_GOOGLE_FILE: str(files[0])} if (files := self.credential_files()) else {}

    def settings(self, keyed: bool) -> dict[str, str]:
        project = self.first(self.project_variable, "GOOGLE_CLOUD_PROJECT", "GCLOUD_PROJECT")
        place = {self.region_variable: self.first(self.region_variable), self.project_variable: project}
        # If it is given the project, Google's library makes no request to find it out.
        known = {"GOOGLE_CLOUD_PROJECT": project} if project else {}
        return {"METADATA_SERVER_DETECTION": "none", **({} if keyed else place | known)}

    def own_host(self, keyed: bool) -> str:
        region = "" if keyed else self.first(self.region_variable)
        if region in ("us", "eu"):
            return f"aiplatform.{region}.rep.googleapis.com"
        return "aiplatform.googleapis.com" if region in ("", "global") else f"{region}-aiplatform.googleapis.com"

    def credential_files(self) -> list[Path]:
        file = self._file(_GOOGLE_FILE, ".config/gcloud/application_default_credentials.json")
        return [file] if file else []


class ClaudeOnVertex(_Vertex):
    switch = "CLAUDE_CODE_USE_VERTEX"
    address_variables = ("ANTHROPIC_VERTEX_BASE_URL",)
    address_suffix = "/v1"
    region_variable = "CLOUD_ML_REGION"
    project_variable = "ANTHROPIC_VERTEX_PROJECT_ID"

    def credentials(self) -> dict[str, str]:
        return self._given(["CLAUDE_CODE_SKIP_VERTEX_AUTH"]) or super().credentials()


class GeminiOnVertex(_Vertex):
    switch = "GOOGLE_GENAI_USE_VERTEXAI"
    key_variable = "GOOGLE_API_KEY"
    address_variables = ("GOOGLE_VERTEX_BASE_URL",)
    region_variable = "GOOGLE_CLOUD_LOCATION"
    project_variable = "GOOGLE_CLOUD_PROJECT"


def cloud_secrets(environment: Mapping[str, str]) -> set[str]:
    """What a cloud's variables and credential files hold. A file that no variable names is read only if it is used."""
    clouds = [
        kind(environment) for kind in (Bedrock, ClaudeOnVertex, GeminiOnVertex) if is_on(kind.switch, environment)
    ]
    named = [environment[name] for name in (*_AWS_FILES, *_TOKEN_FILES, _GOOGLE_FILE) if name in environment]
    files = {*map(Path, named), *(file for cloud in clouds for file in cloud.credential_files())}
    held = {environment[name] for name in _SECRET_VARIABLES if name in environment}
    return held | {secret for file in files for secret in _secrets_in(_read(file))}


def _read(file: Path) -> str:
    try:
        if not file.is_file():
            return ""
        with file.open("rb") as opened:
            return decode(opened.read(MAX_CREDENTIAL_BYTES)) or ""
    except OSError:
        return ""


def _secrets_in(text: str) -> Iterator[str]:
    """Not the project, the account's name or an address: a design doc may well mention those."""
    if re.fullmatch(r"[\w.+/=-]+", text.strip()):  # a file that is one token
        yield text.strip()
    yield from _INI_SECRET.findall(text)
    for quoted in _JSON_SECRET.findall(text):
        with suppress(ValueError):  # each line of a private key counts, so that a partial copy is redacted too
            lines = json.loads(quoted, strict=False).removeprefix("Bearer ").splitlines()
            yield from (line for line in lines if line and not line.startswith("-----"))
