"""What a debate leaves in its folder."""

from collections.abc import Sequence
from pathlib import Path

from reviewbot.debate.events import Event
from reviewbot.model.outcome import Outcome
from reviewbot.report.debate import render_arguments
from reviewbot.report.links import Links
from reviewbot.report.templates import Markdown, render, templates_in


def render_transcript(outcome: Outcome, events: Sequence[Event]) -> str:
    return render("transcript", outcome=outcome, events=events, arguments=Markdown(render_arguments(outcome, Links())))


def write_files(outcome: Outcome, events: Sequence[Event], folder: Path, report: str) -> None:
    files = {
        "debate.json": outcome.model_dump_json(indent=2) + "\n",
        "report.md": report.rstrip() + "\n",
        "transcript.md": render_transcript(outcome, events) + "\n",
        **{name: text for name, text in outcome.attachments.items() if text},
    }
    own_files = f"modes/{outcome.disclosure.terms.mode}/files"
    for name in templates_in(own_files) if outcome.details else ():  # one that comes out empty is not written
        if text := render(f"{own_files}/{name}", outcome=outcome, details=outcome.details):
            files[f"{name}.md"] = text + "\n"
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in reversed(files.items()):  # debate.json last: once it says "complete", the rest is there
        (folder / name).write_bytes(text.encode())
