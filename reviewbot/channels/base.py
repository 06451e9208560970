"""What every kind of channel shares: a deadline, retries on the same session, and the wording of failures."""

import math
import time
import uuid
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from reviewbot.channels.cut_prompts import CutDetector
from reviewbot.channels.faults import CutOffError, FailureError, UnknownFailureError, WorkspaceError, presentable
from reviewbot.channels.host import Host
from reviewbot.channels.vendors import canonical, foreign_host, is_azure, maker_of
from reviewbot.config import ChannelConfig, Config, Role
from reviewbot.debate.asking.extraction import extract
from reviewbot.debate.modes.review import Attack
from reviewbot.debate.session import Call, Channel, Completion, Session
from reviewbot.errors import ChannelError, ConfigError
from reviewbot.model.outcome import Usage
from reviewbot.route import Route

MAX_REPLY_CHARACTERS = 2_000_000  # room for `refine` to return the largest design, escaped
RETRY_PAUSES = (2.0, 10.0, 30.0)
PROBE = "Reply with one word: ready"
REHEARSAL = 'This is a check, with nothing to review. Reply with only: {"objections": [], "cost_of_inaction": "None."}'
PROBE_SECONDS = 120
COUNTING = "This message only measures the length of the text below. Ignore that text, and reply with one word: ready"
# llama.cpp and Ollama spell out a rule for each repetition, and refuse a grammar once these add up to 2,000.
LARGEST_BOUND = 20
_BOUNDS = ("minLength", "maxLength", "minItems", "maxItems")
WORKSPACE_HEADER = "anthropic-workspace-id"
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
        self._cut_detector = CutDetector()
        self._refuse_github_tokens()
        self._refuse_unsupported_settings()

    @abstractmethod
    def ask(self, call: Call, conversation: "Conversation", seconds: float) -> Completion:
        """One attempt. Raises FailureError."""

    def count_prompt(self, prompt: str, seconds: float) -> tuple[int, Usage]:
        """The tokens that its server counts in `prompt`, and what it cost to ask. Raises FailureError."""
        return 0, Usage()

    def require_whole_prompt(
        self, messages: list[str], counted: int, usage: Usage, deadline: float, counted_before: int = 0
    ) -> Usage:
        """Raises FailureError if the server cut `messages` short. Returns `usage` plus the cost of finding out."""
        tokens, dollars = usage.tokens, usage.dollars

        def count(text: str) -> int:
            nonlocal tokens, dollars
            try:
                found, cost = self.count_prompt(f"{COUNTING}\n\n{text}", deadline - time.monotonic())
            except FailureError:  # a failed check is no reason to throw away a reply that was paid for
                return 0
            tokens, dollars = tokens and tokens + (cost.tokens or 0), dollars and dollars + (cost.dollars or 0)
            return found

        self._cut_detector.check(messages, counted, count if self.may_cut_prompts else None, counted_before)
        return Usage(tokens=tokens, dollars=dollars)

    @property
    def may_cut_prompts(self) -> bool:
        """The vendors' own services and Azure refuse a prompt that is too long. Of other servers we know nothing."""
        return bool(self.route.host) and not is_azure(self.address)

    def open(self) -> Session:
        return Conversation(self)

    def probe(self, role: Role) -> Channel:
        """Check that it answers, and return the channel that a debate should use. Raises ChannelError."""
        self.install()
        self.open().send(Call(role, "probe", PROBE, seconds_left=self.probe_seconds))
        return self

    def rehearse(self, role: Role) -> None:
        """Ask for a first round's JSON, since a model that can say one word may fail at that. Raises ChannelError."""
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
    def takes_workspace_id(self) -> bool:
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
        elif isinstance(failure, WorkspaceError):
            next_step = self._how_to_name_a_workspace()
        elif self.takes_max_tokens and failure.fault == "quota" and "max_tokens" in failure.detail:
            next_step = f"Add credit, or set a lower `{table}.max_tokens`."  # a router reserves the price of them all
        detail = presentable(failure.detail, self.host.secrets(self.config))
        cause = f"`{self.name}` {what}: {detail.rstrip('.')}." if detail else f"`{self.name}` {what}."
        return ChannelError(failure.fault, cause, failure.next_step or next_step)

    def _how_to_name_a_workspace(self) -> str:
        where = f" and put it in `{self.key_name}`" if self.key_name else ""
        new_key = f"In Anthropic's Console, create an API key that is scoped to one workspace,{where}".rstrip(",")
        if not self.takes_workspace_id:
            return f"{new_key}."
        verb = "correct" if self.settings.workspace_id else "set"
        setting = f"`channels.{self.name}.workspace_id`"
        return f"{new_key}. Or keep this key and {verb} {setting}; the Console lists the ids under Workspaces."

    def _refuse_unsupported_settings(self) -> None:
        """If they were ignored, the user would believe that they apply."""
        effort, table = self.settings.effort, f"channels.{self.name}"
        if self.settings.max_tokens and not self.takes_max_tokens:
            raise ConfigError(f"`{self.name}` cannot limit a reply's tokens.", f"Remove `{table}.max_tokens`.")
        if self.settings.workspace_id and not self.takes_workspace_id:
            cause = f"`{self.name}` cannot name a workspace: only a `claude` or `endpoint` channel can."
            raise ConfigError(cause, f"Remove `{table}.workspace_id`.")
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
        retry_unknown = self.channel.has_answered and call.step != "probe"  # once, as the channel is known to work
        call = replace(call, schema=_without_large_bounds(call.schema))
        while True:
            try:
                return self._attempt(call, deadline - time.monotonic())
            except FailureError as failure:
                transient = failure.fault in ("rate-limit", "server")
                if retry_unknown and isinstance(failure, UnknownFailureError):
                    transient, retry_unknown = True, False
                pause = max(pauses.pop(0), failure.retry_after) if transient and pauses else math.inf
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


def _without_large_bounds(schema: Any) -> Any:
    """The reply is still checked against them when it is read. Properties keep their order, which servers enforce."""
    if isinstance(schema, list):
        return [_without_large_bounds(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: _without_large_bounds(value)
        for key, value in schema.items()
        if not (key in _BOUNDS and isinstance(value, int) and value > LARGEST_BOUND)
    }
