"""A bot comment: the marker, the content, and last the exact next step for this pull request."""

from urllib.parse import quote

from reviewbot.action.comments.state import DebateState, RecordPlace, Report, State, fits, seal
from reviewbot.action.rules.thread import Pull
from reviewbot.report.links import Links
from reviewbot.report.templates import Markdown, render

MAX_COMMENT_CHARACTERS = 65_536
STATE_GROWTH = 3_000  # what narrowing and recording can add to a marker
_NEXT_STEP_ROOM = 6_000
_NEXT_STEP = "\n\n<!-- reviewbot:next-step -->\n"
_REST = "\n\n<!-- reviewbot:rest -->\n"
_RECORD = "\n\n<!-- reviewbot:disclosure-record -->\n"


def compose(state: State, content: str, next_step: str) -> str:
    """Callers shorten content to `room(state)`. What still does not fit is left out whole, so no markup stays open."""
    body = seal(state, f"{content.strip()}{_NEXT_STEP}{next_step.strip()}")
    if len(body) > MAX_COMMENT_CHARACTERS:
        return seal(state, f"*This text is too long for a comment.*{_NEXT_STEP}{next_step.strip()}")
    return body


def room(state: State) -> int:
    """How much content can stand beside this state, now and after every later edit."""
    if not fits(state, STATE_GROWTH):
        return 0
    return MAX_COMMENT_CHARACTERS - len(seal(state, "")) - STATE_GROWTH - _NEXT_STEP_ROOM


def content_of(body: str) -> str:
    text = body.replace("\r\n", "\n").partition("\n")[2]
    return text.rpartition(_NEXT_STEP)[0] or text


def with_record(content: str, disclosure_record: str) -> str:
    return f"{content.strip()}{_RECORD}{disclosure_record.strip()}"


def record_in(body: str) -> str:
    """The disclosure record of a running debate, which must outlive its run."""
    _, found, record = content_of(body).rpartition(_RECORD)
    return record if found else ""


def with_rest(top: str, rest: str) -> str:
    """A report: the part that is drawn again after each ruling, and the part that stays."""
    return f"{top.strip()}{_REST}{rest.strip()}"


def redrawn(state: DebateState, body: str, links: Links, pull: Pull) -> str:
    """The content of a report's comment, for its state as it is now."""
    from reviewbot.report.debate import Advice, redraw_report  # slow, and most runs change no report

    assert state.report
    rest = content_of(body).partition(_REST)[2]
    return with_rest(redraw_report(state.report.outcome, links, rest, Advice(then=advice(state, pull))).top, rest)


def advice(state: DebateState, pull: Pull) -> str:
    """How the line "Next" at the top of a report ends."""
    return render("action/advice", state=state, report=state.report, pull=pull).strip()


def folded(body: str, heading: str, reason: str) -> str:
    return fold_away(content_of(body), heading, reason)


def fold_away(content: str, heading: str, reason: str) -> str:
    return render("action/folded", heading=heading, reason=reason, content=Markdown(content))


def next_step(state: DebateState, pull: Pull, *, see: int | None = None) -> str:
    """`see` is the comment that took this one's place."""
    report = state.report
    place = _place(report.destination, report, pull) if report and report.destination else ""
    return render("action/next_step", state=state, report=report, pull=pull, place=place, see=see)


def _place(destination: RecordPlace, report: Report, pull: Pull) -> str:
    """Where to look at a record, or to get it merged."""
    home, branch = pull.url.rpartition("/pull/")[0], quote(destination.branch)
    if destination.on_default_branch:
        return f"{home}/blob/{branch}/{quote(report.path)}"
    if destination.pull_number:
        return f"{home}/pull/{destination.pull_number}"
    return f"{home}/compare/{quote(pull.default_branch)}...{branch}?expand=1"
