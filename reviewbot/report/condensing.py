"""An outcome cut down to what the top of a report shows, so that the two can never differ."""

from typing import Any, NamedTuple

from reviewbot.model.outcome import Finding, FollowUp, Item, Outcome, Premise
from reviewbot.report.standing import worst_first
from reviewbot.text import cut


class Room(NamedTuple):
    """How much a report shows. It shrinks by whole parts and by cutting text, so its markup always closes."""

    text: int = 10_000
    decision: int = 100_000  # what can be recorded is the last thing to be cut
    items: int = 1_000
    arguments: bool = True


def totals_of(outcome: Outcome) -> dict[str, int]:
    files = outcome.disclosure.material.files
    return outcome.totals or {
        "shared": sum(file.kind in ("excerpt", "whole") for file in files),
        "looked_up": sum(file.kind == "lookup" for file in files),
        "redacted": sum(len(file.redactions) for file in files),
    }


def condensed(outcome: Outcome, room: Room) -> Outcome:
    shown, totals = _without_the_rest(outcome).model_copy(deep=True), totals_of(outcome)
    shown.totals = totals | {"items": room.items, "shortened": totals.get("shortened", 0) or int(room != Room())}
    terms = shown.disclosure.terms
    shown.headline, terms.topic = cut(shown.headline, room.decision), cut(terms.topic, 2 * room.text)
    shown.agent_notes = [cut(note, room.text) for note in shown.agent_notes]
    for rank, item in enumerate(worst_first(shown)):
        _condense_item(item, room)
        item.shortened |= rank >= room.items
    del shown.findings[room.items :]
    for premise in shown.premises[room.items :]:  # they still count
        premise.claim, premise.evidence = "", []
    for finding in shown.findings:
        finding.text = cut(finding.text, room.decision if finding.about else room.text)
    for premise in shown.premises:
        premise.claim = cut(premise.claim, room.text)
    for follow_up in shown.follow_ups:
        follow_up.title, follow_up.reason = cut(follow_up.title, room.text), cut(follow_up.reason, room.text)
    quoting: list[Item | Finding | Premise | FollowUp] = [*shown.items, *shown.findings, *shown.premises]
    for part in (*quoting, *shown.follow_ups):  # a quote is whole or left out, as a cut one could say the opposite
        too_long = [quote for quote in part.evidence if len(quote.sentence) > max(200, 2 * room.text)]
        part.evidence = [quote for quote in part.evidence if quote not in too_long]
        if isinstance(part, Item):
            part.saw = list(dict.fromkeys([*part.saw, *(quote.path for quote in too_long)]))
    return shown


def _without_the_rest(outcome: Outcome) -> Outcome:
    disclosure, material = outcome.disclosure, outcome.disclosure.material
    design = [file.model_copy(update={"redactions": [], "lines": [], "original": b""}) for file in material.design]
    log = (
        f"{material.scope.log_folder}/" if material.scope else "/"
    )  # links must tell the head's records from the base's
    design += [file for file in material.files if file.kind in ("excerpt", "whole") and file.path.startswith(log)]
    kept: dict[str, Any] = {
        "material": material.model_copy(update={"files": design, "withheld": [], "unshared": []}),
        "terms": disclosure.terms.model_copy(update={"guidance": ""}),
    }
    disclosure = disclosure.model_copy(update=kept | {"earlier": [], "ladders": {}})
    unneeded: dict[str, Any] = {"details": {}, "attachments": {}, "seats": [], "recipients": [], "skipped": []}
    return outcome.model_copy(update=unneeded | {"disclosure": disclosure})


def _condense_item(item: Item, room: Room) -> None:
    whole = [item.title, item.decision, *item.cautions]
    item.title, item.decision, *item.cautions = kept = [cut(text, room.decision) for text in whole]
    item.shortened |= kept != whole
    item.text, item.alternative, item.check = (cut(t, room.text) for t in (item.text, item.alternative, item.check))
    for stance in item.stances:
        stance.reason = cut(stance.reason, room.text)
    if item.ruled:
        item.ruled.reason = cut(item.ruled.reason, room.text)
