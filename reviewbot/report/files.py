"""What a debate leaves in its folder."""

from collections.abc import Sequence
from pathlib import Path

from reviewbot.debate.events import Event
from reviewbot.debate.outcome import Outcome
from reviewbot.report.templates import render


def render_transcript(outcome: Outcome, events: Sequence[Event]) -> str:
    return render("transcript", outcome=outcome, events=events)


def write_files(outcome: Outcome, events: Sequence[Event], folder: Path, report: str) -> None:
    files = {
        "debate.json": outcome.model_dump_json(indent=2) + "\n",
        "report.md": report.rstrip() + "\n",
        "transcript.md": render_transcript(outcome, events) + "\n",
        **{name: text for name, text in outcome.attachments.items() if text},
    }
    if "summary" in outcome.details:
        files["verdict.md"] = render("duet_verdict", outcome=outcome, details=outcome.details) + "\n"
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
