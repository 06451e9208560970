"""What every kind of channel shares: a deadline, retries on the same session, and the wording of failures."""

import math
import time
import uuid
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from reviewbot.channels.capacity import without_large_bounds
from reviewbot.channels.faults import CutOffError, FailureError, UnknownFailureError, presentable
from reviewbot.channels.host import Host
from reviewbot.channels.vendors import canonical, foreign_host, maker_of
from reviewbot.config import ChannelConfig, Config, Role
from reviewbot.debate.asking.extraction import extract
from reviewbot.debate.modes.review import Attack
from reviewbot.debate.session import Call, Channel, Completion, Session
from reviewbot.errors import ChannelError, ConfigError
from reviewbot.route import Route

MAX_REPLY_CHARACTERS = 2_000_000  # room for `refine` to return the largest brief, escaped
RETRY_PAUSES = (2.0, 10.0, 30.0)
PROBE = "Reply with one word: ready"
REHEARSAL = 'This is a check, with nothing to review. Reply with only: {"objections": [], "cost_of_inaction": "None."}'
PROBE_SECONDS = 120
RECORD_TOKEN = "REVIEWBOT_RECORD_TOKEN"


class BaseChannel(ABC):
    note: ClassVar[str] = ""  # for `doctor`
    confined: ClassVar[bool] = True  # we start it, and it sees only what we send
    model_hint: ClassVar[str] = ""  # for when its model cannot be used

    def __init__(self, name: str, config: Config, host: Host) -> None:
        self.name = name
        self.config = config
        self.settings = config.channels.get(name) or ChannelConfig()
        self.host = host
        self.has_answered = False
        self._refuse_github_tokens()
        self._refuse_idle_settings()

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

    def rehearse(self, role: Role) -> None:
        """Fail where a first round would and one word does not: at its schema, or for want of JSON."""
        call = Call(role, "probe", REHEARSAL, Attack.model_json_schema(), self.probe_seconds)
        reply = self.open().send(call).text
        try:
            extract(reply, "objections")
        except ValueError:
            detail = f"It answers one word, but when it was asked for JSON it said: {reply}"
            next_step = f"Set a stronger `channels.{self.name}.model`."
            raise self.explain(FailureError("crashed", detail, next_step=next_step), 0) from None

    @property
    def probe_seconds(self) -> float:
        return max(PROBE_SECONDS, self.settings.timeout / 5)  # a local model may have to load first

    @cached_property
    def route(self) -> Route:
        host = foreign_host(self.address, self.vendor)
        return Route(name=self.name, vendor=self.vendor, model=self.model, confined=self.confined, host=host)

    @property
    def address(self) -> str:
        """Where the material goes. Empty for the vendor's own service, and where we cannot know."""
        passed = self.host.variables(name for name in self.settings.env if name.endswith(("_BASE_URL", "_ENDPOINT")))
        return next(iter(passed.values()), "")

    @property
    def efforts(self) -> tuple[str, ...]:
        """The values of `effort` that it can pass on."""
        return ()

    @property
    def takes_max_tokens(self) -> bool:
        return False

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

    def how_to_renew(self) -> str:
        return f"Renew the key in `{self.key_name}`." if self.key else self.how_to_sign_in()

    def how_to_install(self) -> str:
        return f"Check `channels.{self.name}`."

    @property
    def _doctor(self) -> str:
        return "/debate doctor" if self.host.in_action else "reviewbot doctor"

    def explain(self, failure: FailureError, seconds: float) -> ChannelError:
        table = f"channels.{self.name}"
        what, next_step = {
            "missing": ("could not be started", self.how_to_install()),
            "auth": ("was refused", self.how_to_renew()),
            "model": ("cannot use its model", f"Set `{table}.model` to one that it may use{self.model_hint}."),
            "policy": ("was stopped by its vendor's content policy", "Reword the doc, or use another vendor."),
            "quota": ("has used up its quota", f"Add credit, wait, or set another `{table}.model`."),
            "rate-limit": ("hit a rate limit", "Try again in a few minutes."),
            "server": ("got no service from its server", f"Try again later, or check the server and `{table}`."),
            "overflow": ("ran out of room in its model's context", f"Share less, or set a larger `{table}.model`."),
            "empty": ("returned an empty reply", f"Try again, or set another `{table}.model`."),
            "timeout": (f"did not answer within {seconds:.0f} s", f"Try again, or raise `{table}.timeout`."),
            "crashed": ("failed", f"Check `{table}`; `{self._doctor}` tries every channel."),
        }[failure.fault]
        if isinstance(failure, CutOffError):
            what, next_step = "ran out of room", f"Share less, or set another `{table}.model`."
            if self.takes_max_tokens:
                next_step = f"Raise `{table}.max_tokens` or the server's own limit, or share less."
        elif self.takes_max_tokens and failure.fault == "quota" and "max_tokens" in failure.detail:
            next_step = f"Add credit, or set a lower `{table}.max_tokens`."  # a router reserves the price of them all
        detail = presentable(failure.detail, self.host.secrets(self.config))
        cause = f"`{self.name}` {what}: {detail.rstrip('.')}." if detail else f"`{self.name}` {what}."
        return ChannelError(failure.fault, cause, failure.next_step or next_step)

    def _refuse_idle_settings(self) -> None:
        """A limit that is silently ignored is worse than none."""
        effort, table = self.settings.effort, f"channels.{self.name}"
        if self.settings.max_tokens and not self.takes_max_tokens:
            raise ConfigError(f"`{self.name}` cannot limit a reply's tokens.", f"Remove `{table}.max_tokens`.")
        if effort and effort not in self.efforts:
            others = f", or set it to one of {', '.join(self.efforts)}" if self.efforts else ""
            raise ConfigError(f"`{self.name}` cannot ask for `{effort}` effort.", f"Remove `{table}.effort`{others}.")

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
        # A probe is tried twice only: moving on to the next channel is quicker than a long wait.
        pauses = list(RETRY_PAUSES[:1] if call.step == "probe" else RETRY_PAUSES)
        may_guess = self.channel.has_answered and call.step != "probe"  # that an unknown failure will pass
        call = replace(call, schema=without_large_bounds(call.schema))
        while True:
            try:
                return self._attempt(call, deadline - time.monotonic())
            except FailureError as failure:
                passing = failure.fault in ("rate-limit", "server")
                if may_guess and isinstance(failure, UnknownFailureError):
                    passing, may_guess = True, False
                pause = max(pauses.pop(0), failure.retry_after) if passing and pauses else math.inf
                if pause > (deadline - time.monotonic()) / 2:
                    raise self.channel.explain(failure, seconds) from None
            self.channel.host.sleep(pause)

    def messages(self, prompt: str) -> list[str]:
        """All that the model reads to answer `prompt`, by turns."""
        return [*(message for turn in self.turns for message in turn), prompt]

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
        self.channel.has_answered = True
        self.turns.append((call.prompt, answer.text))
        return answer
