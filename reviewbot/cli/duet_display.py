"""A duet as it happens: its turns are shown and saved, and a listener may join in."""

from pathlib import Path

from reviewbot.channels.folder import read_plain_file, turn_file, write_whole
from reviewbot.cli.display import Display
from reviewbot.cli.terminal import Terminal
from reviewbot.debate.events import Asked, Event, Replied
from reviewbot.model.details import TalkTurn
from reviewbot.report.templates import render

LONG_TURN_CHARACTERS = 500
_SIDES = {"host": ("🟦", "dodger_blue1"), "guest": ("🟧", "dark_orange")}


class DuetDisplay(Display):
    def __init__(self, terminal: Terminal, folder: Path) -> None:
        super().__init__(terminal, folder)
        self._read: set[Path] = set()

    def interjections(self) -> list[str]:
        said = super().interjections()
        for path in sorted(set(self._folder.glob("interjection-*.md")) - self._read):
            try:
                if not (text := (read_plain_file(path) or "").strip()):
                    continue  # it is still being written
                said.append(text)
            except ValueError as error:
                self._terminal.note(f"{error} It was left out.")
            self._read.add(path)
        return said

    def _print(self, event: Event) -> None:
        match event:
            case Asked(seat="host", step="turn", round=round):
                self._terminal.rule(f"Round {round}")
                if round == 1 and self._terminal.interactive:
                    self._terminal.note("Type a line at any time to join the next turn, or stop to sum up.")
            case Replied(asked=Asked(step="turn")):
                self._show_turn(event)
            case Asked(step="turn"):
                pass
            case _:
                super()._print(event)

    def _show_turn(self, turn: Replied) -> None:
        asked, reply = turn.asked, turn.reply
        mark, colour = _SIDES[asked.seat]
        name = turn_file(asked.round, asked.route)
        if asked.route.confined:  # a folder guest writes its own
            whole = render("modes/duet/_turn", side=asked.seat, turn=TalkTurn(**reply), breaches=turn.breaches)
            write_whole(self._folder / name, whole + "\n")

        points = [(f"{p['title']} ({p.get('confidence', 'unrated')})", p) for p in reply.get("points", [])]
        lines = [
            *(f'↳ "{answer.get("quote", "")}" {answer.get("text", "")}' for answer in reply.get("replies", [])),
            *(f"• {title} {point.get('text', '')}" for title, point in points),
            *([f"+ {reply['angle']}"] if "angle" in reply else []),
            *(f"? {hook}" for hook in reply.get("hooks", [])),
        ]
        if len(reply["stance"]) + sum(map(len, lines)) >= LONG_TURN_CHARACTERS:
            lines = [*(f"• {title}" for title, _ in points), f"… the whole turn is in {name}"]
        self._terminal.speech(mark, colour, f"{asked.seat} ({asked.route.name}): {reply['stance']}", lines)
        for breach in turn.breaches:
            self._terminal.say(f"   ! This turn broke a rule: {breach}.", "bold")
