"""What `doctor` found."""

from reviewbot.debate.checkup import Checkup
from reviewbot.report.templates import render


def render_checkup(checkup: Checkup) -> str:
    return render("checkup", checkup=checkup)
