"""Reading a report as a person would."""

import re


def findings_in(report):
    """Each finding's text, by id, in the report's order."""
    return {found[1]: found[0] for found in re.finditer(r"(?ms)^\*\*(O\d+)\. .*?^<sub>.*?</sub>$", report)}


def finding_in(report, id):
    return findings_in(report)[id]


def next_step_in(comment):
    """A current report has it near the top, and every other comment at its end."""
    _, found, at_the_end = comment.rpartition("### Next step for a maintainer\n")
    return (
        at_the_end if found else "".join(re.findall(r"(?m)^\*\*Maintainer:\*\*\n((?:- .*\n)+(?:\n<sub>.*)?)", comment))
    )
