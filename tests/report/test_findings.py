"""Sorting and grouping findings, for any mix of items."""

from hypothesis import given
from hypothesis import strategies as st

from reviewbot.debate.items import sort
from reviewbot.model.disclosure import Disclosure, Material, Terms
from reviewbot.model.item import Closure, Item, Recheck, Ruled, Severity, Stance, Status, Voice
from reviewbot.model.outcome import Outcome
from reviewbot.report.debate import render_report
from reviewbot.report.findings import IN_VIEW, Todo, group_of, grouped
from reviewbot.report.links import Links
from tests.support.reports import findings_in

ATTACKER, DEFENDER = Voice(name="attacker", vendor="acme"), Voice(name="defender", vendor="bolt")
seldom = st.sampled_from([False, False, False, True])


def perhaps(strategy):
    return seldom.flatmap(lambda present: strategy if present else st.none())


rulings = st.builds(
    Ruled,
    by=st.just(DEFENDER),
    ruling=st.sampled_from(["accept", "partial", "reject"]),
    reason=st.just("A reason."),
    minor=seldom,
)
stances = st.builds(
    Stance,
    by=st.just(ATTACKER),
    position=st.sampled_from(["agree", "dispute", "no-evidence"]),
    about=st.sampled_from(["fault", "fix"]),
    minor=seldom,
)
items = st.builds(
    Item,
    title=st.just("A finding"),
    decision=st.just("Change it."),
    by=st.just(ATTACKER),
    severity=st.sampled_from(Severity),
    conflicts=st.sampled_from(["", "", "docs/adr/0001.md"]),
    grade=st.sampled_from(["verified", "reasoned"]),
    older=seldom,
    destination=st.sampled_from(["log", "issue", "pr"]),
    ruled=st.none() | rulings,
    stances=st.lists(stances, max_size=2),
    closed=perhaps(st.builds(Closure, kind=st.sampled_from(["decided", "dismissed"]), by=st.just("maintainer"))),
    recheck=perhaps(st.builds(Recheck, status=st.sampled_from(["fixed", "replaced", "standing"]))),
)


@st.composite
def outcomes(draw):
    drawn = enumerate(draw(st.lists(items, max_size=14)), 1)
    numbered = [item.model_copy(update={"id": f"O{n}", "category": sort(item)}) for n, item in drawn]
    shuffled, gone = draw(st.permutations(numbered)), (Status.FIXED, Status.REPLACED)
    return Outcome(
        id="1",
        started="2026-01-01",
        status="complete",
        items=[item for item in shuffled if item.status not in gone],
        fixed=[item for item in shuffled if item.status in gone],
        disclosure=Disclosure(material=Material(), terms=Terms(), candidates={}, most_calls=0),
    )


@given(outcomes())
def test_the_report_gives_each_finding_once_and_folds_only_what_needs_nobody(outcome):
    report, in_order = render_report(outcome, Links()), [item for group in grouped(outcome).values() for item in group]

    assert list(findings_in(report)) == [item.id for item in in_order]
    assert all(report.count(f"**{item.id}. ") == 1 for item in outcome.all_items)
    in_view = list(findings_in(report.partition("<details>")[0]))
    assert in_view == [item.id for item in in_order if group_of(item) in IN_VIEW]
    for item in outcome.items:
        is_open_dispute = item.category == "disputed" and item.is_severe and not (item.closed or item.older)
        assert item.id in in_view or not (item.blocks or is_open_dispute)


@given(outcomes())
def test_a_group_is_ordered_by_harm_and_then_as_the_findings_were_raised(outcome):
    for group in grouped(outcome).values():
        order = [(not item.is_severe, list(Severity).index(item.severity), item.number) for item in group]
        assert order == sorted(order)


@given(outcomes())
def test_nobody_is_asked_to_act_on_what_is_closed_or_to_record_what_is_open(outcome):
    todo = Todo.of(outcome)
    done = (Status.FIXED, Status.REPLACED, Status.DISMISSED, Status.WITHDRAWN)

    assert todo.to_fix == [item.id for item in outcome.all_items if item.blocks]
    assert not set(todo.to_fix) & set(todo.to_consider) and not set(todo.to_record) & set(todo.to_adopt)
    assert not any(outcome.item(id).status in done for id in (*todo.to_fix, *todo.to_consider, *todo.to_rule))
    assert not any(outcome.item(id).closed for id in (*todo.to_rule, *todo.to_adopt))
    assert all(outcome.item(id).closed or outcome.item(id).category == "consensus" for id in todo.to_record)
