"""OpenAI's Codex CLI."""

import json

from reviewbot.channels.base import Conversation
from reviewbot.channels.clis.base import Cli, Said, option
from reviewbot.channels.clis.events import Events

# Never add `--sandbox`: it replaces this profile, and files outside the stage become readable.
_SETTINGS = """\
model_provider = "reviewbot"
approval_policy = "never"
default_permissions = "nothing"
permissions.nothing.filesystem = { ":minimal" = "read" }
shell_environment_policy.inherit = "none"
web_search = "disabled"
model_reasoning_effort = "medium"
project_doc_max_bytes = 0
project_root_markers = []
check_for_update_on_startup = false
allow_login_shell = false
analytics.enabled = false
agents.enabled = false
skills.include_instructions = false

[features]
shell_tool = false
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


class Codex(Cli):
    program = "codex"
    package = "@openai/codex"
    maker = "openai"
    usual_keys = ("OPENAI_API_KEY", "CODEX_API_KEY")
    base_url_variable = "OPENAI_BASE_URL"
    login_command = "codex login"
    login_files = (".codex/auth.json",)
    running_totals = ("tokens",)

    @property
    def key_name(self) -> str | None:
        """Codex's own name for a key outranks the general one."""
        return next(reversed(self.host.variables(self.key_names)), None)

    def files(self) -> dict[str, str]:
        credentials = 'env_key = "CODEX_API_KEY"' if self.key else "requires_openai_auth = true"
        address = f"base_url = {json.dumps(f'{self.base_url}/v1')}" if self.base_url else ""
        return {".codex/config.toml": f"{_SETTINGS}{credentials}\n{address}\n"}

    def variables(self) -> dict[str, str]:
        return {"CODEX_API_KEY": self.key}

    def arguments(self, conversation: Conversation) -> list[str]:
        return [
            *("exec", "--json", "--strict-config", "--ignore-rules", "--skip-git-repo-check"),
            *option("--model", self.model),
            *option("resume", conversation.resume),
            "-",
        ]

    def read(self, events: Events, conversation: Conversation) -> Said:
        if not (turn := events.last("turn.completed")):
            raise events.failure((events.last("turn.failed").get("error") or events.last("error")).get("message"))
        items = [event["item"] for event in events.of("item.completed")]
        messages = [item["text"] for item in items if item["type"] == "agent_message"]
        usage = turn.get("usage", {})
        return Said(
            text=messages[-1] if messages else "",
            session=events.last("thread.started").get("thread_id", ""),
            tokens=usage.get("input_tokens", 0) + usage.get("output_tokens", 0),
        )
