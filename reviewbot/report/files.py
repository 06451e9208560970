"""What a debate leaves in its folder."""

from collections.abc import Sequence
from pathlib import Path

from reviewbot.debate.events import Event
from reviewbot.debate.modes import load_mode
from reviewbot.model.outcome import Outcome
from reviewbot.report.templates import render, templates_in


def render_transcript(outcome: Outcome, events: Sequence[Event]) -> str:
    return render("transcript", outcome=outcome, events=events)


def write_files(outcome: Outcome, events: Sequence[Event], folder: Path, report: str) -> None:
    files = {
        "debate.json": outcome.model_dump_json(indent=2) + "\n",
        "report.md": report.rstrip() + "\n",
        "transcript.md": render_transcript(outcome, events) + "\n",
        **{name: text for name, text in outcome.attachments.items() if text},
    }
    mode = outcome.disclosure.terms.mode
    details = load_mode(mode).Details.model_validate(outcome.details)
    for name in templates_in(f"modes/{mode}"):  # a mode's own files; one that comes out empty is not written
        if text := render(f"modes/{mode}/{name}", outcome=outcome, details=details):
            files[f"{name}.md"] = text + "\n"
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in reversed(files.items()):  # debate.json last: once it says "complete", the rest is there
        (folder / name).write_bytes(text.encode())
