"""What every kind of channel shares: a deadline, retries on the same session, and the wording of failures."""

import time
import uuid
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from reviewbot.channels.faults import FailureError, presentable
from reviewbot.channels.host import Host
from reviewbot.channels.vendors import canonical, maker_of
from reviewbot.config import ChannelConfig, Config, Role
from reviewbot.debate.session import Call, Channel, Completion, Session
from reviewbot.errors import ChannelError, ConfigError
from reviewbot.route import Route

MAX_REPLY_CHARACTERS = 2_000_000  # room for `refine` to return the largest brief, escaped
RETRY_PAUSES = (2.0, 10.0, 30.0)
PROBE = "Reply with one word: ready"
PROBE_SECONDS = 120
RECORD_TOKEN = "REVIEWBOT_RECORD_TOKEN"


class BaseChannel(ABC):
    note: ClassVar[str] = ""  # for `doctor`
    confined: ClassVar[bool] = True  # we start it, and it sees only what we send

    def __init__(self, name: str, config: Config, host: Host) -> None:
        self.name = name
        self.config = config
        self.settings = config.channels.get(name) or ChannelConfig()
        self.host = host
        self._refuse_github_tokens()

    @abstractmethod
    def ask(self, call: Call, conversation: "Conversation", seconds: float) -> Completion:
        """One attempt. Raises FailureError."""

    def open(self) -> Session:
        return Conversation(self)

    def probe(self, role: Role) -> Channel:
        """What a debate may use, once it is known to answer. Raises ChannelError."""
        self.install()
        self.open().send(Call(role, "probe", PROBE, seconds_left=self.probe_seconds))
        return self

    @property
    def probe_seconds(self) -> float:
        return max(PROBE_SECONDS, self.settings.timeout / 5)  # a local model may have to load first

    @cached_property
    def route(self) -> Route:
        return Route(name=self.name, vendor=self.vendor, model=self.model, confined=self.confined)

    @property
    def model(self) -> str:
        return self.settings.model or ""

    @property
    def vendor(self) -> str:
        if vendor := canonical(self.settings.vendor or "") or maker_of(self.model):
            return vendor
        raise ConfigError(
            f"The maker of `{self.model}`, the model of `{self.name}`, is not known.",
            f"Name it in `channels.{self.name}.vendor`.",
        )

    @property
    def key_names(self) -> tuple[str, ...]:
        """The variables that may hold its key, best first."""
        return (self.settings.key_env,) if self.settings.key_env else ()

    @property
    def key_name(self) -> str | None:
        return next(iter(self.host.variables(self.key_names)), None)

    @property
    def key(self) -> str:
        return self.host.environment[self.key_name] if self.key_name else ""

    @property
    def forbidden_tokens(self) -> tuple[str, ...]:
        return ("GITHUB_TOKEN", RECORD_TOKEN)

    def installed(self) -> bool | None:
        return None

    def signed_in(self) -> bool | None:
        return bool(self.key) if self.key_names else None

    def install(self) -> None:  # noqa: B027  (most kinds have nothing to install)
        """Raises ChannelError."""

    def obstacle(self) -> ChannelError | None:
        """Why it cannot answer, as far as that is known without starting anything."""
        if self.signed_in() is False:
            return ChannelError("auth", f"`{self.name}` has no key.", self.how_to_sign_in())
        return None

    def how_to_sign_in(self) -> str:
        if not self.key_names:
            return f"Name the variable that holds its key in `channels.{self.name}.key_env`."
        if self.host.in_action:
            return f"Add the secret `{self.key_names[0]}` and pass it to the Action."
        return f"Set `{self.key_names[0]}`."

    def how_to_install(self) -> str:
        return f"Check `channels.{self.name}`."

    def explain(self, failure: FailureError, seconds: float) -> ChannelError:
        table = f"channels.{self.name}"
        what, next_step = {
            "missing": ("could not be started", self.how_to_install()),
            "auth": ("was refused", f"Renew the key in `{self.key_name}`." if self.key else self.how_to_sign_in()),
            "quota": ("has used up its quota", f"Add credit, wait, or set another `{table}.model`."),
            "rate-limit": ("hit a rate limit", "Try again in a few minutes."),
            "server": ("got no service from its server", f"Try again later, or check the server and `{table}`."),
            "overflow": ("ran out of room in its model's context", f"Share less, or set a larger `{table}.model`."),
            "empty": ("returned an empty reply", f"Try again, or set another `{table}.model`."),
            "timeout": (f"did not answer within {seconds:.0f} s", f"Try again, or raise `{table}.timeout`."),
            "crashed": ("failed", f"Check `{table}`; `reviewbot doctor` tries every channel."),
        }[failure.fault]
        detail = presentable(failure.detail, self.host.secrets(self.config))
        cause = f"`{self.name}` {what}: {detail.rstrip('.')}." if detail else f"`{self.name}` {what}."
        return ChannelError(failure.fault, cause, next_step)

    def _refuse_github_tokens(self) -> None:
        tokens = self.host.variables(self.forbidden_tokens).values() if self.host.in_action else ()
        for name, value in self.host.variables([self.settings.key_env or "", *self.settings.env]).items():
            if value in tokens:
                raise ConfigError(
                    f"`{self.name}` would be given `{name}`, which holds a GitHub token of this workflow.",
                    "Give it a key of its own. Only a `copilot` channel may have `GITHUB_TOKEN`.",
                )


@dataclass
class Conversation:
    """One session, and what its channel needs to continue it."""

    channel: BaseChannel
    id: str = field(default_factory=lambda: str(uuid.uuid4()))
    turns: list[tuple[str, str]] = field(default_factory=list)  # prompts and their replies
    resume: str = ""  # a CLI's own id for it
    at_sign: str = ""  # what stands for `@` where a CLI would attach a file
    totals: dict[str, float] = field(default_factory=dict)

    @cached_property
    def folder(self) -> Path:
        return self.channel.host.scratch("session")

    @property
    def prompt_file(self) -> Path:
        return self.folder / "prompt.txt"

    def send(self, call: Call) -> Completion:
        seconds = self.channel.settings.timeout
        if call.seconds_left is not None:
            seconds = max(0, min(seconds, call.seconds_left))
        deadline = time.monotonic() + seconds
        # A probe is tried twice only: the next rung is a better bet than a long wait.
        pauses = list(RETRY_PAUSES[:1] if call.step == "probe" else RETRY_PAUSES)
        while True:
            try:
                return self._attempt(call, deadline - time.monotonic())
            except FailureError as failure:
                passing = failure.fault in ("rate-limit", "server") and pauses
                if (
                    not passing
                    or (pause := max(pauses.pop(0), failure.retry_after)) > (deadline - time.monotonic()) / 2
                ):
                    raise self.channel.explain(failure, seconds) from None
            self.channel.host.sleep(pause)

    def increase(self, counter: str, total: float) -> float:
        """What one call added to a figure that a CLI counts over the whole session."""
        before, self.totals[counter] = self.totals.get(counter, 0), total
        return total - before if total >= before else total

    def _attempt(self, call: Call, seconds: float) -> Completion:
        self.channel.host.raise_if_stopped()
        if seconds <= 0:
            raise FailureError("timeout")
        answer = self.channel.ask(call, self, seconds)
        if not answer.text.strip():
            raise FailureError("empty")
        if len(answer.text) > MAX_REPLY_CHARACTERS:
            raise FailureError("crashed", f"Its reply is longer than {MAX_REPLY_CHARACTERS:,} characters.")
        self.turns.append((call.prompt, answer.text))
        return answer
