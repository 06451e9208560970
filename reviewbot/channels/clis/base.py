"""What the vendors' CLIs share. Each one's own file gives its settings, its flags and how to read its events."""

import re
import threading
import time
from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import ClassVar

from reviewbot.channels.base import BaseChannel, Conversation
from reviewbot.channels.clis import history, install, logins, prompting
from reviewbot.channels.clis.events import Events
from reviewbot.channels.clouds import Cloud, is_on
from reviewbot.channels.faults import FailureError, UnknownFailureError
from reviewbot.channels.host import Host
from reviewbot.channels.process import run_program
from reviewbot.channels.vendors import canonical, maker_of
from reviewbot.config import Config
from reviewbot.debate.session import Call, Completion
from reviewbot.errors import ChannelError
from reviewbot.model.outcome import Usage
from reviewbot.value import Value


class Turn(Value):
    """One turn, as a CLI reported it."""

    text: str
    session: str
    tokens: float | None = None
    prompt_tokens: float | None = None  # cached ones too
    dollars: float | None = None
    model: str = ""


class Cli(BaseChannel):
    program: ClassVar[str]
    package: ClassVar[str] = ""  # on npm
    maker: ClassVar[str] = ""  # of its own models; a router has none
    default_model: ClassVar[str]  # named, so that a request can show it before anything is spent
    usual_keys: ClassVar[tuple[str, ...]]
    base_url_variable: ClassVar[str] = ""
    login_command: ClassVar[str]
    login_files: ClassVar[tuple[str, ...]] = ()  # under HOME; the first one shows that a person is signed in
    running_totals: ClassVar[tuple[str, ...]] = ()  # the figures that it counts over the whole session
    attaches_mentions: ClassVar[bool] = False  # it takes `@word` for a file to attach
    session_glob: ClassVar[str] = ""  # under HOME, with `{id}`: the files in which it keeps a prompt that failed
    clouds: ClassVar[tuple[type[Cloud], ...]] = ()

    def __init__(self, name: str, config: Config, host: Host) -> None:
        super().__init__(name, config, host)
        self._installed_at: Path | None = None
        self._home: Path | None = None
        self._home_lock = threading.Lock()

    def files(self) -> dict[str, str]:
        """Its settings, by path under its throwaway HOME."""
        return {}

    @abstractmethod
    def variables(self) -> dict[str, str]:
        """Its key and its switches. Empty values are left out."""

    @abstractmethod
    def arguments(self, conversation: Conversation) -> list[str]: ...

    @abstractmethod
    def read(self, events: Events, conversation: Conversation) -> Turn:
        """Raises FailureError."""

    def start_folder(self, conversation: Conversation) -> Path:
        return self.host.stage

    def is_last_line(self, line: bytes) -> bool:
        """True where there is no need to wait for the program to exit."""
        return False

    @property
    def model(self) -> str:
        return self.settings.model or self.default_model

    @property
    def vendor(self) -> str:
        return maker_of(self.model) or canonical(self.settings.vendor or "") or self.maker or super().vendor

    @property
    def cloud(self) -> Cloud | None:
        environment = self.host.environment
        return next((kind(environment) for kind in self.clouds if is_on(kind.switch, environment)), None)

    @property
    def key_names(self) -> tuple[str, ...]:
        return super().key_names or ((self.cloud.key_variable,) if self.cloud else self.usual_keys)

    @property
    def base_url(self) -> str:
        """Without a trailing `/v1`. Empty for the vendor's own, or the cloud's own."""
        usual = self.cloud.gateway if self.cloud else self.host.environment.get(self.base_url_variable, "")
        return (self.settings.base_url or usual).rstrip("/").removesuffix("/v1")

    @property
    def address(self) -> str:
        return self.base_url or super().address or (self.cloud.own_host(bool(self.key)) if self.cloud else "")

    @property
    def uses_login(self) -> bool:
        return not self.key and not self.cloud

    @property
    def executable(self) -> str | None:
        return str(self._installed_at) if self._installed_at else self.host.which(self.program)

    @property
    def home(self) -> Path:
        with self._home_lock:
            if self._home is None:
                home = self.host.scratch(self.program)
                for path, text in self.files().items():
                    (home / path).parent.mkdir(parents=True, exist_ok=True)
                    (home / path).write_text(text, encoding="utf-8")
                logins.lend(self._lent_files(home))
                self._home = home  # set last, as a CLI that started before its settings exist would have tools
            return self._home

    def users_file(self, user_home: Path, path: str) -> Path:
        """`CODEX_HOME`, `GROK_HOME` and their like move a CLI's folder."""
        moved = self.host.environment.get(f"{self.program.upper()}_HOME")
        folder = f".{self.program}/"
        return Path(moved, path.removeprefix(folder)) if moved and path.startswith(folder) else user_home / path

    def has_login(self, user_home: Path) -> bool:
        return self.users_file(user_home, self.login_files[0]).is_file()

    def installed(self) -> bool:
        return self.executable is not None

    def session_files(self, session: str) -> Iterable[Path]:
        return self.home.glob(self.session_glob.format(id=session)) if self.session_glob else ()

    def cloud_variables(self, cloud: Cloud) -> dict[str, str]:
        """In place of the vendor's own key and address."""
        gateway = f"{self.base_url}{cloud.address_suffix}" if self.settings.base_url else cloud.gateway
        return {
            cloud.switch: "true",
            cloud.address_variables[0]: gateway,
            **cloud.settings(bool(self.key)),
            **({cloud.key_variable: self.key} if self.key else cloud.credentials()),
        }

    def signed_in(self) -> bool:
        if self.cloud:
            return bool(self.key or self.cloud.credentials())
        user_home = None if self.settings.key_env else self.host.user_home
        return bool(self.key or (user_home and self.has_login(user_home)))

    def obstacle(self) -> ChannelError | None:
        if self.installed() or (self.host.in_action and install.is_pinned(self.program)):
            return self._cloud_obstacle(self.cloud) if self.cloud else super().obstacle()
        steps = [self.how_to_install(), *([] if self.signed_in() else [self.how_to_sign_in()])]
        return ChannelError("missing", f"`{self.name}` is not installed.", " ".join(steps))

    def install(self) -> None:
        if not self.installed():
            try:
                self._installed_at = install.install_once(self.program, self.host)
            except FailureError as failure:
                raise self.explain(failure, 0) from None

    def how_to_install(self) -> str:
        if self.host.in_action:
            return "The runner needs Node 20 or newer, and access to npm's registry."
        return f"Run `npm install --global {self.package}`."

    def how_to_renew(self) -> str:
        if self.cloud and not self.key:
            return f"Renew the credentials for {self.cloud.title}, and check that they may call this model."
        return super().how_to_renew()

    def how_to_sign_in(self) -> str:
        if self.cloud:
            return f"Set {self.cloud.credentials_hint}, or unset `{self.cloud.switch}`."
        if self.host.in_action or self.settings.key_env:
            return super().how_to_sign_in()
        return f"Sign in with `{self.login_command}`, or set `{self.key_names[0]}`."

    def ask(self, call: Call, conversation: Conversation, seconds: float) -> Completion:
        deadline = time.monotonic() + seconds
        completion, counted = self._take_turn(call.prompt, conversation, seconds)
        if not self.base_url:
            return completion
        usage = self.require_whole_prompt(conversation.messages(call.prompt), counted, completion.usage, deadline)
        return replace(completion, usage=usage)

    def count_prompt(self, prompt: str, seconds: float) -> tuple[int, Usage]:
        completion, counted = self._take_turn(prompt, Conversation(self), seconds)
        return counted, completion.usage

    def _take_turn(self, prompt: str, conversation: Conversation, seconds: float) -> tuple[Completion, int]:
        """The reply, and how many tokens of the prompt the server counted."""
        if conversation.turns and not re.fullmatch(r"\w[\w-]*", conversation.resume):
            raise FailureError("crashed", "It gave no session id, so the conversation cannot go on.")
        if self.attaches_mentions and not conversation.at_sign:
            conversation.at_sign = prompting.stand_in_for_at(prompt)
        with history.undoing_a_failure(lambda: self.session_files(conversation.resume) if conversation.turns else ()):
            turn = self._run(prompting.escape(prompt, conversation.at_sign), conversation, seconds)
        conversation.resume = turn.session
        figures = {"tokens": turn.tokens, "prompt_tokens": turn.prompt_tokens, "dollars": turn.dollars}
        tokens, prompt_tokens, dollars = (
            conversation.increase(name, figure) if figure and name in self.running_totals else figure or None
            for name, figure in figures.items()
        )
        usage = Usage(tokens=None if tokens is None else int(tokens), dollars=dollars)
        return Completion(prompting.restore(turn.text, conversation.at_sign), usage, turn.model), int(
            prompt_tokens or 0
        )

    def _cloud_obstacle(self, cloud: Cloud) -> ChannelError | None:
        if not self.signed_in():
            return ChannelError("auth", f"`{self.name}` has no credentials for {cloud.title}.", self.how_to_sign_in())
        if unset := [f"`{name}`" for name, value in cloud.settings(bool(self.key)).items() if not value]:
            cause = f"`{self.name}` does not know where on {cloud.title} to go."
            return ChannelError("missing", cause, f"Set {' and '.join(unset)}.")
        return None

    def _run(self, prompt: str, conversation: Conversation, seconds: float) -> Turn:
        home = self.home
        environment = {
            **self.host.bare_environment(home),
            "TMPDIR": str(conversation.folder),
            **self.host.variables(logins.KEYCHAIN_VARIABLES if self.uses_login else ()),
            **self.host.variables([*logins.SHIM_VARIABLES, *self.settings.env]),
            **{name: value for name, value in self.variables().items() if value},
        }
        conversation.prompt_file.write_text(prompt, encoding="utf-8", errors="replace")
        with logins.returning_renewals(self._lent_files(home)):
            finished = run_program(
                self.host,
                [self.executable or self.program, *self.arguments(conversation)],
                environment=environment,
                seconds=seconds,
                stdin=conversation.prompt_file,
                folder=self.start_folder(conversation),
                is_last_line=self.is_last_line,
            )
        try:
            return self.read(Events(finished), conversation)
        except (AttributeError, LookupError, TypeError, ValueError):
            raise UnknownFailureError("Its output is not in the form that this release knows.") from None

    def _lent_files(self, home: Path) -> dict[Path, Path]:
        lent = self.cloud.lent_folders() if self.cloud and not self.key else {}
        if user_home := self.host.user_home:
            login = (*self.login_files, logins.KEYCHAIN_FOLDER) if self.uses_login else ()
            lent |= {path: self.users_file(user_home, path) for path in (*logins.SHIM_FILES, *login)}
        return {home / path: original for path, original in lent.items()}


def option(flag: str, value: str | None) -> list[str]:
    return [flag, value] if value else []
