"""The text of a bot comment, and the parts of it that later edits keep."""

from reviewbot.action.comments.markers import MAX_COMMENT_CHARACTERS, pack
from reviewbot.action.comments.next_steps import steps_for
from reviewbot.action.comments.state import DebateState, State
from reviewbot.action.rules.thread import Pull
from reviewbot.report.findings import Steps
from reviewbot.report.links import Links
from reviewbot.report.pages import split_pages
from reviewbot.report.templates import Markdown, render

APPENDIX_PART_CHARACTERS = 7_000
_MOST_FOR_STATE = 24_000  # a larger state gets only the room that the text leaves, or else comments of its own
_SPARE = 5_000  # for the next step, a fold around the text, and what later edits add to the state
_NEXT_STEP = "\n\n<!-- reviewbot:next-step -->\n"
_APPENDIX = "\n\n<!-- reviewbot:rest -->\n"
_RECORD = "\n\n<!-- reviewbot:disclosure-record -->\n"


def room(state: State) -> int:
    """How much text can stand beside this state."""
    size = len(pack(state, "").reference)
    return MAX_COMMENT_CHARACTERS - _SPARE - (size if size <= _MOST_FOR_STATE else 0)


def with_next_step(content: str, steps: Steps) -> str:
    return f"{content.strip()}{_NEXT_STEP}{render('action/next_step', steps=steps)}"


def content_of(body: str) -> str:
    """Without the marker and the next step."""
    text = body.replace("\r\n", "\n").partition("\n")[2]
    content, found, steps = text.rpartition(_NEXT_STEP)
    return content if found and "```" not in steps else text


def with_record(content: str, disclosure_record: str) -> str:
    return f"{content.strip()}{_RECORD}{disclosure_record.strip()}"


def record_in(body: str) -> str:
    """The disclosure record of a running debate, which must outlive its run."""
    _, found, record = content_of(body).rpartition(_RECORD)
    return record if found else ""


def appendix_in(body: str) -> str:
    """It says what was sent, so it stays as it was first posted. A comment with no such part is kept whole."""
    content, found, appendix = content_of(body).partition(_APPENDIX)
    return appendix if found else fold_away(content, "The report as it was first posted.", "")


def report_pages(state: DebateState, pull: Pull, links: Links, appendix: str) -> list[str]:
    """The text of a report's comment for its state as it is now, then that of each comment in which it goes on."""
    from reviewbot.report.debate import render_findings  # slow to import, and most runs change no report

    assert state.report
    outcome, steps = state.report.outcome, steps_for(state, pull)
    findings = render_findings(
        outcome, links, steps=None if state.report.folded else steps, is_current=not state.report.folded
    )
    pages = paged(findings, appendix, room(state))
    if state.report.folded:
        reason = f"It read commit `{outcome.disclosure.material.commit[:7]}`."
        pages = [fold_away(page, "An earlier debate.", reason) for page in pages]
        pages[0] = with_next_step(pages[0], steps)
    return pages


def paged(findings: str, appendix: str, first_room: int) -> list[str]:
    first, *others = split_pages(findings, first_room - len(appendix), MAX_COMMENT_CHARACTERS - _SPARE)
    goes_on = "\n\n**The report goes on in a later comment.**" if others else ""
    later = (f"## Design debate, page {number}\n\n{page}" for number, page in enumerate(others, 2))
    return [f"{first}{goes_on}{_APPENDIX}{appendix.strip()}", *later]


def fold_away(content: str, heading: str, reason: str) -> str:
    return render("action/folded", heading=heading, reason=reason, content=Markdown(content))
