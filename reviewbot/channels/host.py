"""The machine that channels run on: its environment, a temporary folder, and a way to stop every program."""

import os
import re
import shutil
import signal
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from reviewbot.channels.clouds import cloud_secrets
from reviewbot.config import Config
from reviewbot.debate.session import Channel
from reviewbot.errors import StoppedError
from reviewbot.route import Route

TICK = 0.05  # seconds between checks for a stop; a lock would not be safe in a signal handler

# What any program needs to run and to reach the network. The runner finds orphans by RUNNER_TRACKING_ID.
_BASIC_VARIABLES = (
    *("LANG", "LC_ALL", "LC_CTYPE", "TZ", "USER", "LOGNAME", "LD_LIBRARY_PATH", "RUNNER_TRACKING_ID"),
    *("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE"),
)
_SECRET_NAME = re.compile(r"(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD)$", re.IGNORECASE)


class Host:
    def __init__(
        self,
        environment: Mapping[str, str],
        folder: Path,
        *,
        in_action: bool = False,
        read_trusted: Callable[[str], bytes | None] | None = None,
        trusted_root: Path | None = None,
        guest: Callable[[Route], Channel] | None = None,
    ) -> None:
        # A workflow passes a secret that does not exist as empty text, and pasted keys often end in a newline.
        self.environment = {name: value.strip() for name, value in environment.items() if value.strip()}
        self.folder = folder.resolve()
        self.in_action = in_action
        self.read_trusted = read_trusted
        self.trusted_root = trusted_root
        self.guest = guest
        self.stage = self.folder / "stage"
        self.stage.mkdir(parents=True, exist_ok=True)
        self._stopped = False
        self._groups: set[int] = set()

    @property
    def path(self) -> str:
        """PATH without relative entries, which would find programs in the code under review."""
        entries = self.environment.get("PATH", os.defpath).split(os.pathsep)
        return os.pathsep.join(entry for entry in entries if Path(entry).is_absolute())

    @property
    def user_home(self) -> Path | None:
        """Where a person's logins are. The Action uses none."""
        return None if self.in_action or "HOME" not in self.environment else Path(self.environment["HOME"])

    def which(self, program: str) -> str | None:
        return shutil.which(program, path=self.path)

    def scratch(self, name: str) -> Path:
        """A new private folder, outside the stage."""
        return Path(tempfile.mkdtemp(prefix=f"{name}-", dir=self.folder))

    def variables(self, names: Iterable[str]) -> dict[str, str]:
        return {name: self.environment[name] for name in names if name in self.environment}

    def bare_environment(self, home: Path) -> dict[str, str]:
        return {**self.variables(_BASIC_VARIABLES), "PATH": self.path, "HOME": str(home), "NO_COLOR": "1"}

    def secrets(self, config: Config) -> list[str]:
        """Every key or token that this run holds, in a variable or in a cloud's credential file."""
        named = {channel.key_env for channel in config.channels.values()}
        held = {value for name, value in self.environment.items() if name in named or _SECRET_NAME.search(name)}
        return sorted(held | cloud_secrets(self.environment))

    def stop(self) -> None:
        """Kill every running program and end every wait. Safe in a signal handler."""
        self._stopped = True
        for group in tuple(self._groups):
            _kill(group)

    def raise_if_stopped(self) -> None:
        if self._stopped:
            raise StoppedError

    def sleep(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self.raise_if_stopped()
            time.sleep(min(left, TICK))

    @contextmanager
    def watching(self, group: int) -> Iterator[None]:
        """Kill that process group on `stop`, and in any case afterwards."""
        self._groups.add(group)
        try:
            yield
        finally:
            _kill(group)
            self._groups.discard(group)


def _kill(group: int) -> None:
    with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group of zombies
        os.killpg(group, signal.SIGKILL)
