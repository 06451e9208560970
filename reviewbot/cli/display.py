"""A debate as it happens, and the person who is watching it."""

from pathlib import Path

from reviewbot.channels.folder import read_plain_file, turn_file, write_whole
from reviewbot.cli.terminal import Terminal
from reviewbot.debate.events import Asked, Event, Notice, Replied
from reviewbot.report.templates import render

LONG_TURN_CHARACTERS = 500
_SIDES = {"host": ("🟦", "dodger_blue1"), "guest": ("🟧", "dark_orange")}


class Display:
    """A duet's turns are saved in `folder`, and interjections are looked for there."""

    def __init__(self, terminal: Terminal, folder: Path) -> None:
        self.events: list[Event] = []
        self._terminal, self._folder = terminal, folder
        self._read: set[Path] = set()

    def show(self, event: Event) -> None:
        self.events.append(event)
        match event:
            case Notice(text):
                self._terminal.note(f"  {text}")
            case Asked(seat="host", step="turn", round=round):
                self._terminal.rule(f"Round {round}")
                if round == 1 and self._terminal.interactive:
                    self._terminal.note("Type a line at any time to join the next turn, or stop to sum up.")
            case Asked(seat, route, step, round) if step != "turn":
                self._terminal.note(f"{f'Round {round}, ' if round else ''}{step}: asking the {seat} ({route.vendor})")
            case Replied(asked=Asked(step="turn")):
                self._show_turn(event)
            case Replied(asked=asked, seconds=seconds):
                self._terminal.note(f"  the {asked.seat} answered in {seconds:.0f} s")

    def answer(self, question: str) -> str:
        return self._terminal.answer(f"{question}\nYour answer, which is sent on (Enter if you do not know):")

    def agrees(self, question: str) -> bool:
        return self._terminal.agrees(question)

    def interjections(self) -> list[str]:
        said = self._terminal.interjections()
        for path in sorted(set(self._folder.glob("interjection-*.md")) - self._read):
            try:
                if not (text := (read_plain_file(path) or "").strip()):
                    continue  # it is still being written
                said.append(text)
            except ValueError as error:
                self._terminal.note(f"{error} It was left out.")
            self._read.add(path)
        return said

    def _show_turn(self, turn: Replied) -> None:
        asked, reply = turn.asked, turn.reply
        mark, colour = _SIDES[asked.seat]
        name = turn_file(asked.round, asked.route)
        if asked.route.confined:  # a folder guest writes its own
            whole = render("modes/duet/_turn", side=asked.seat, turn=reply, breaches=turn.breaches, most=100_000)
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
