"""How a report groups the items, which quotes it shows, and what is left for people to do. Templates only word it."""

from typing import Literal, NamedTuple, get_args

from reviewbot.model.item import Item, Status, worst_first
from reviewbot.model.outcome import Outcome, Premise
from reviewbot.model.quote import Quote

Group = Literal["blocking", "disputed", "other", "minor", "older", "no-action", "fixed"]
IN_VIEW: tuple[Group, ...] = ("blocking", "disputed", "other")  # the rest are folded


def group_of(item: Item) -> Group:
    if item.status in (Status.FIXED, Status.REPLACED):
        return "fixed"
    if item.status is not Status.FAULT_DISPUTED and not item.stands:
        return "no-action"
    if item.minor or item.older:
        return "minor" if item.minor else "older"
    return "blocking" if item.blocks else "disputed" if item.status is Status.FAULT_DISPUTED else "other"


def grouped(outcome: Outcome) -> dict[Group, list[Item]]:
    """In the order of the report, without empty groups."""
    groups: dict[Group, list[Item]] = {group: [] for group in get_args(Group)}
    for item in worst_first(outcome.all_items):
        groups[group_of(item)].append(item)
    return {group: listed for group, listed in groups.items() if listed}


def shown_quotes(item: Item) -> list[Quote]:
    """The passage at fault. A second is shown where it proves the fault: a record's sentence, code or a passage."""
    in_design = [quote for quote in item.evidence if quote.role == "design"]
    outside = [quote for quote in item.evidence if quote.role != "design"]
    outside.sort(key=lambda quote: quote.path != item.conflicts)
    is_proof = item.grade == "verified" or item.conflicts or not item.absent
    return ([in_design[0], outside[0]] if in_design and outside else in_design or outside)[: 2 if is_proof else 1]


def judge_warnings(outcome: Outcome) -> dict[str, list[str]]:
    """Each warning once, with the ids of the items that it is about."""
    warnings: dict[str, list[str]] = {note.text: [] for note in outcome.judge_notes}
    for item in outcome.all_items:
        for caution in item.cautions if item.stands or item.eligible else ():
            warnings.setdefault(caution, []).append(item.id)
    return warnings


def cited_quotes(item: Item) -> list[Quote]:
    """Those of the shown quotes that a record points to: the code, and other records."""
    return [quote for quote in shown_quotes(item) if quote.role in ("code", "decision")]


def wrong_premise(outcome: Outcome, item: Item) -> Premise | None:
    return next((premise for premise in outcome.premises if premise.item == item.id), None)


def agreed_without_proof(outcome: Outcome) -> list[Item]:
    """The unresolved items that both vendors' models uphold. Only a quote is missing."""
    unresolved = [] if outcome.self_review else outcome.still_open("unresolved")
    return [item for item in unresolved if item.status in (Status.AGREED, Status.QUOTE_NOT_FOUND)]


def open_for_the_record(outcome: Outcome) -> list[Item]:
    """The open items that `reviewbot record` asks a person to rule on, unless it is given ids."""
    waiting = (item for item in outcome.items if not (item.eligible or item.recorded or item.follow_up))
    return [item for item in waiting if item.goes_to != "pr" and group_of(item) in IN_VIEW]


class Steps(NamedTuple):
    """What a maintainer can do on a pull request, in Markdown, with one line for each step."""

    main: list[str]
    small_print: list[str]
    is_merged: bool = False  # the author can then change nothing here


class Todo(NamedTuple):
    """The ids of the items that wait for somebody."""

    to_fix: list[str]  # by the author, before merging
    to_consider: list[str]  # by the author
    to_rule: list[str]  # by a maintainer, as the models disagree
    to_adopt: list[str]  # both sides would log or track them, but no quote proves them, so a maintainer must say so
    to_record: list[str]
    cautioned: list[str]  # of those that may be recorded

    @classmethod
    def of(cls, outcome: Outcome) -> "Todo":
        items = outcome.all_items if outcome.status == "complete" else []
        in_view = [item for item in items if group_of(item) in IN_VIEW]
        agreed = (item for item in items if item.agreed and item.decision and not (item.rejected or item.minor))
        to_adopt = [
            i
            for i in agreed
            if i.goes_to != "pr" and not (i.eligible or i.recorded) and i.status is not Status.REPLACED
        ]
        to_record = [item for item in items if item.proposed]
        return cls(
            to_fix=[item.id for item in in_view if item.blocks],
            to_consider=[
                item.id for item in in_view if group_of(item) == "other" and item.status is not Status.TRACKED
            ],
            to_rule=[item.id for item in in_view if item.status in (Status.FAULT_DISPUTED, Status.FIX_DISPUTED)],
            to_adopt=[item.id for item in to_adopt],
            to_record=[item.id for item in to_record],
            cautioned=[item.id for item in items if item.cautions and item in (*to_record, *to_adopt)],
        )
