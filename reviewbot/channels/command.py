"""`kind = "command"`: any program of the user's. It reads one call as JSON and prints the reply."""

import json
import re
from functools import cached_property
from pathlib import Path, PurePosixPath

from reviewbot.channels.base import BaseChannel, Conversation
from reviewbot.channels.faults import FailureError, diagnose
from reviewbot.channels.process import run_program
from reviewbot.config import Role
from reviewbot.debate.session import Call, Completion
from reviewbot.model.outcome import Usage

_RELATIVE_PATH = re.compile(r"(?![-/])[\w ./+-]*[./][\w ./+-]+")


class CommandChannel(BaseChannel):
    def ask(self, call: Call, conversation: Conversation, seconds: float) -> Completion:
        request = {
            "role": call.role,
            "round": call.step,
            "session": conversation.id,
            "prompt": call.prompt,
            "schema": call.schema,
        }
        environment = {
            **self.host.bare_environment(self.host.user_home or self._home),
            **self.host.variables([*self.key_names, *self.settings.env]),
        }
        conversation.prompt_file.write_text(json.dumps(request), encoding="utf-8")
        done = run_program(
            self.host, self._command, environment=environment, seconds=seconds, stdin=conversation.prompt_file
        )
        if done.code:
            raise diagnose(f"{done.stderr.strip() or done.stdout.strip()} (exit {done.code})")
        return Completion(done.stdout.strip(), Usage())

    def rehearse(self, role: Role) -> None:
        """Does nothing: the docs promise a program that a probe has no schema, and that any text answers it."""

    def how_to_install(self) -> str:
        return f"Check `channels.{self.name}.command`: it must name a program that exists and is executable."

    @cached_property
    def _home(self) -> Path:
        return self.host.scratch("home")

    @cached_property
    def _command(self) -> list[str]:
        program, *arguments = self.settings.command
        if not Path(program).is_absolute():
            found = ("/" not in program and self.host.which(program)) or self._trusted_copy(program)
            if not found:
                where = "on the default branch" if self.host.in_action else "in the project"
                raise FailureError("missing", f"{program} is neither on PATH nor {where}.")
            program = found
        return [program, *(self._trusted_copy(argument) or argument for argument in arguments)]

    def _trusted_copy(self, word: str) -> str | None:
        """Programs start in the stage, so a word that names a file of the project becomes its full path."""
        if not _RELATIVE_PATH.fullmatch(word):
            return None
        if self.host.trusted_root:
            file = self.host.trusted_root.absolute() / word
            return str(file) if file.is_file() else None
        path = PurePosixPath(word)
        if not self.host.read_trusted or ".." in path.parts or (data := self.host.read_trusted(str(path))) is None:
            return None
        file = self._home / "project" / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
        file.chmod(0o700)
        return str(file)
