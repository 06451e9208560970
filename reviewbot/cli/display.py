"""A debate as it happens, and the person who is watching it."""

from pathlib import Path

from reviewbot.cli.terminal import Terminal
from reviewbot.debate.events import Asked, Event, Notice, Replied


class Display:
    def __init__(self, terminal: Terminal, folder: Path) -> None:
        self.events: list[Event] = []
        self._terminal, self._folder = terminal, folder

    def show(self, event: Event) -> None:
        self.events.append(event)
        self._print(event)

    def answer(self, question: str) -> str:
        return self._terminal.answer(f"{question}\nYour answer, which is sent on (Enter if you do not know):")

    def agrees(self, question: str) -> bool:
        return self._terminal.agrees(question)

    def interjections(self) -> list[str]:
        return self._terminal.interjections()

    def _print(self, event: Event) -> None:
        note = self._terminal.note
        match event:
            case Notice(text):
                note(f"  {text}")
            case Asked(seat, route, step, round, replayed):
                doing = f"the {seat}'s saved reply" if replayed else f"asking the {seat}"
                note(f"{f'Round {round}, ' if round else ''}{step}: {doing} ({route.vendor})")
            case Replied(asked=Asked(step="lookup"), reply=reply):
                for lookup in (entry["asked"] for entry in reply["lookups"]):
                    words = (f"{key} {value}" for key, value in lookup.items()) if isinstance(lookup, dict) else ()
                    note(f"  {' '.join(words) or lookup}")
            case Replied(asked=Asked(seat=seat, replayed=False), seconds=seconds):
                note(f"  the {seat} answered in {seconds:.0f} s")
