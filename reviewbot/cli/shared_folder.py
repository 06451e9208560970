"""`--shared DIR`: a duet's own folder, and the guests who answer through it."""

from importlib import resources
from itertools import count
from pathlib import Path

from reviewbot.channels.folder import FolderGuest
from reviewbot.cli.output import make_folder
from reviewbot.cli.terminal import Terminal
from reviewbot.errors import ChannelError, InputError
from reviewbot.material.stage import write_stage
from reviewbot.model.disclosure import Disclosure
from reviewbot.planning import Setting
from reviewbot.route import Route
from reviewbot.text import slug

SLUG_CHARACTERS = 40


def shared_root(disclosure: Disclosure, named: Path | None, terminal: Terminal) -> Path | None:
    """The folder that was named, or that a folder guest needs."""
    if named or disclosure.terms.mode != "duet" or not _guest_routes(disclosure):
        return named
    if answer := terminal.answer("Which folder does your guest agent watch?"):
        return Path(answer).expanduser()
    raise InputError("The guest answers through a folder, and none was named.", "Add `--shared DIR`.")


def open_shared_folder(root: Path, disclosure: Disclosure) -> Path:
    """A new folder under `root`, with the protocol and the staged copies."""
    make_folder(root / "debates", "--shared")
    name = slug(disclosure.terms.topic or disclosure.material.title, SLUG_CHARACTERS) or "debate"
    numbered = (f"{slug(name, SLUG_CHARACTERS - len(f'-{n}'))}-{n}" if n > 1 else name for n in count(1))
    folder = next(path for other in numbered if not (path := root / "debates" / other).exists())
    folder.mkdir()
    for path in (folder / "PROTOCOL.md", root / "README.md", root / "WATCHER.md"):
        if not path.exists():
            path.write_bytes((resources.files("reviewbot.cli") / "shared" / path.name).read_bytes())
    write_stage(disclosure.material, folder)
    return folder


class Guests:
    """Opens folder channels for the ladder. A guest's probe is the user's word that it is watching."""

    def __init__(self, setting: Setting, terminal: Terminal) -> None:
        self._setting, self._terminal = setting, terminal
        self._guests: dict[str, FolderGuest | None] = {}  # None while nobody says that it is watching

    def __call__(self, route: Route) -> FolderGuest:
        if route.name not in self._guests:
            cause = f"`{route.name}` answers through a folder, which only a duet's guest can do: its attacker."
            next_step = "Name it in `roles.attacker` and in no other role, and use `--mode duet`."
            raise ChannelError("missing", cause, next_step)
        if not (guest := self._guests[route.name]):
            cause = f"Nobody confirmed that `{route.name}` is watching the folder."
            raise ChannelError("missing", cause, "Start your agent, then answer yes or add `--yes`.")
        return guest

    def meet_in(self, folder: Path, disclosure: Disclosure, *, take_on_trust: bool) -> None:
        terminal, setting = self._terminal, self._setting
        terminal.note(f"The talk is in {folder}")
        watcher = folder.parent.parent / "WATCHER.md"
        keep_waiting = self._keep_waiting if terminal.interactive else None
        for route in _guest_routes(disclosure):
            timeout = setting.config.channels[route.name].timeout
            guest = FolderGuest(route, folder, setting.host, timeout, terminal.note, keep_waiting)
            watching = take_on_trust or terminal.agrees(f"Give {route.name} the prompt in {watcher}. Is it watching?")
            self._guests[route.name] = guest if watching else None

    def _keep_waiting(self) -> bool:
        return self._terminal.agrees("The guest has not answered. Wait longer? No sums up the talk so far.")


def _guest_routes(disclosure: Disclosure) -> list[Route]:
    candidates = disclosure.candidates
    others = [*candidates["defender"], *candidates["judge"]]
    return [route for route in candidates["attacker"] if not route.confined and route not in others]
