"""OpenAI's Codex CLI."""

import json
import re
from urllib.parse import parse_qsl

from reviewbot.channels.base import Conversation
from reviewbot.channels.clis import logins
from reviewbot.channels.clis.base import Cli, Turn, option
from reviewbot.channels.clis.events import Events
from reviewbot.channels.clis.prompting import SYSTEM_PROMPT
from reviewbot.channels.process import run_program
from reviewbot.config import EFFORTS

# Never add `--sandbox`: it replaces this profile, and files outside the stage become readable.
_SETTINGS = """\
model_provider = "reviewbot"
approval_policy = "never"
default_permissions = "nothing"
permissions.nothing.filesystem = { ":minimal" = "read" }
shell_environment_policy.inherit = "none"
web_search = "disabled"
project_doc_max_bytes = 0
project_root_markers = []
check_for_update_on_startup = false
allow_login_shell = false
analytics.enabled = false
agents.enabled = false
skills.include_instructions = false
model_instructions_file = "instructions.md"
include_environment_context = false
include_permissions_instructions = false

[features]
shell_tool = false
sleep_tool = false
apps = false
plugins = false
hooks = false
goals = false
view_image = false
image_generation = false
shell_snapshot = false
unbounded_connection_retries = false

[model_providers.reviewbot]
name = "reviewbot"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
"""
VERSION_SECONDS = 60


class Codex(Cli):
    program = "codex"
    package = "@openai/codex"
    maker = "openai"
    default_model = "gpt-6.2-sol"  # the one for everyday work; left to itself, Codex takes its most expensive
    usual_keys = ("OPENAI_API_KEY", "CODEX_API_KEY")
    base_url_variable = "OPENAI_BASE_URL"
    login_command = "codex login"
    login_files = (".codex/auth.json",)
    running_totals = ("tokens", "prompt_tokens")
    session_glob = ".codex/sessions/*/*/*/*{id}.jsonl"

    @property
    def efforts(self) -> tuple[str, ...]:
        return EFFORTS

    @property
    def key_name(self) -> str | None:
        """`CODEX_API_KEY` takes precedence over `OPENAI_API_KEY`."""
        return next(reversed(self.host.variables(self.key_names)), None)

    def files(self) -> dict[str, str]:
        provider = ['env_key = "CODEX_API_KEY"'] if self.key else ["requires_openai_auth = true"]
        if not self.key and (version := self._version()):
            # Its built-in provider sends this header, without which a ChatGPT login is refused the newer models.
            provider.append(f'http_headers.version = "{version}"')
        if self.base_url:
            address, _, query = self.base_url.partition("?")
            provider.append(f"base_url = {json.dumps(address.rstrip('/').removesuffix('/v1') + '/v1')}")
            provider += [f"query_params.{json.dumps(name)} = {json.dumps(value)}" for name, value in parse_qsl(query)]
        effort = f'model_reasoning_effort = "{self.settings.effort or "medium"}"'
        return {
            ".codex/config.toml": "\n".join([effort, _SETTINGS, *provider, ""]),
            ".codex/instructions.md": SYSTEM_PROMPT,
        }

    def _version(self) -> str:
        home = self.host.scratch("version")
        logins.lend({home / path: (self.host.user_home or home) / path for path in logins.SHIM_FILES})
        environment = {**self.host.bare_environment(home), **self.host.variables(logins.SHIM_VARIABLES)}
        command = [self.executable or self.program, "--version"]
        printed = run_program(self.host, command, environment=environment, seconds=VERSION_SECONDS).stdout
        return found[0] if (found := re.search(r"\d+\.\d+\.\d+[\w.-]*", printed)) else ""

    def variables(self) -> dict[str, str]:
        return {"CODEX_API_KEY": self.key}

    def arguments(self, conversation: Conversation) -> list[str]:
        return [
            *("exec", "--json", "--strict-config", "--ignore-rules", "--skip-git-repo-check"),
            *("--model", self.model),
            *option("resume", conversation.resume),
            "-",
        ]

    def read(self, events: Events, conversation: Conversation) -> Turn:
        if not (turn := events.last("turn.completed")):
            raise events.failure((events.last("turn.failed").get("error") or events.last("error")).get("message"))
        items = [event["item"] for event in events.of("item.completed")]
        messages = [item["text"] for item in items if item["type"] == "agent_message"]
        usage = turn.get("usage", {})
        return Turn(
            text=messages[-1] if messages else "",
            session=events.last("thread.started").get("thread_id", ""),
            tokens=usage.get("input_tokens", 0) + usage.get("output_tokens", 0),
            prompt_tokens=usage.get("input_tokens"),
        )
