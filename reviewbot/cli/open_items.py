"""Asking the person at a terminal to rule on an item that the debate left open."""

from datetime import UTC, datetime

from reviewbot.cli.terminal import Terminal
from reviewbot.material.redaction import Redactor
from reviewbot.model.item import Closure, Item
from reviewbot.report.links import Links
from reviewbot.report.templates import render
from reviewbot.request import MAX_TYPED_CHARACTERS
from reviewbot.text import visible

_CHOICES = {
    "adopt": "[a]dopt as worded",
    "write": "[w]rite your own",
    "track": "[t]rack for later",
    "dismiss": "[d]ismiss",
    "skip": "[s]kip",
}


def ask_for_ruling(item: Item, by: str, redactor: Redactor, terminal: Terminal) -> Closure | None:
    """None if the item stays open. A decision is also the yes to record it."""
    terminal.offer(render("decision_open", item=item, links=Links()))
    choices = [choice for choice in _CHOICES if choice != "adopt" or (item.decision and not item.breach)]
    question = f"Your decision on {item.id}: {', '.join(_CHOICES[choice] for choice in choices)} (default)?"
    today = datetime.now(UTC).date().isoformat()
    while True:
        typed = terminal.answer(question).lower()
        match next((choice for choice in choices if typed in (choice, choice[0])), typed):
            case "skip" | "" | "n" | "no":
                return None
            case "adopt" if "adopt" in choices:
                return Closure(kind="decided", by=by, on=today)
            case "track":
                return Closure(kind="tracked", by=by, on=today)
            case "dismiss":
                return Closure(kind="dismissed", by=by, on=today, text=_words("Why (optional):", redactor, terminal))
            case "write" if text := _words("Your decision:", redactor, terminal):
                terminal.note(f"{item.id}. {text}")
                if terminal.agrees(f"Record {item.id} in these words?"):
                    return Closure(kind="decided", by=by, on=today, text=text)
            case "write":
                terminal.note("You wrote nothing.")
            case _:
                terminal.note(f"Type one of these letters: {', '.join(choice[0] for choice in choices)}.")


def _words(question: str, redactor: Redactor, terminal: Terminal) -> str:
    """Redacted, and with all the lines that were pasted."""
    terminal.interjections()
    while len(text := "\n".join([terminal.answer(question), *terminal.interjections()])) > MAX_TYPED_CHARACTERS:
        terminal.note(f"That has {len(text):,} characters, over the limit of {MAX_TYPED_CHARACTERS:,}. Shorten it.")
    return visible(redactor.redact(text).text).strip()
