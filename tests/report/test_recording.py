"""What a record and an issue say of an item: whose decision it is, why, and who dissented."""

from pathlib import Path

import pytest

from reviewbot.material.log.reading import read_entry
from reviewbot.model.item import Closure, Item, Recheck, Ruled, Stance, Weighed
from reviewbot.model.quote import Quote
from reviewbot.report.debate import render_findings
from reviewbot.report.links import Links
from reviewbot.report.recording import Confirmation, render_issue
from tests.report.records import ATTACKER, DEFENDER, ON_A_PULL, WHEN, add, agreed, debate_of, new_record
from tests.support.rendering import EVERYTHING_HOSTILE, Page

FROZEN = Path(__file__).parents[1] / "model/frozen/c8dc923"
AT_A_TERMINAL = Confirmation("co-maintainer", WHEN)


def argued(category, ruling="accept", kind=None, words="", **fields):
    disputed = category == "disputed"
    return Item(
        **{"id": "O2", "title": "Entries go stale", "text": "CLAIM", "decision": "Expire entries.", **fields},
        category=category,
        by=ATTACKER,
        ruled=ruling and Ruled(by=DEFENDER, ruling=ruling, reason="RULING"),
        stances=[Stance(by=ATTACKER if ruling else DEFENDER, position="dispute" if disputed else "agree", reason="NO")],
        closed=kind and Closure(kind=kind, by="maintainer", text=words, on="2026-03-04"),
    )


def written(item, existing=None, confirmation=AT_A_TERMINAL, **fields):
    return add(existing, item.id, debate=debate_of(item, **fields), confirmation=confirmation)


def test_a_record_states_the_design_links_it_and_gives_one_reason():
    assert written(argued("consensus")).partition("## Context and Problem Statement\n\n")[2] == (
        "**Summary:** Reads are slow. Cache them. (Where a decision below differs from this, the decision holds.)\n\n"
        "The design is in [`docs/cache.md`](../cache.md). Models debated it on 2026-03-04, and a person confirmed "
        "each decision. Nothing was run or tested.\n\n"
        "## Decision Outcome\n\n"
        "### O2. Expire entries.\n\n"
        "**Why:** Entries go stale. CLAIM\n\n"
        "- Models from different vendors agreed on this. Confirmed by `co-maintainer` on 2026-03-05.\n"
    )


def test_a_long_decision_is_headed_by_its_first_sentence_and_then_given_whole():
    decision = "Expire entries, e.g. hourly. " + "Then measure it. " * 15
    record = written(argued("consensus", decision=decision))
    assert f"### O2. Expire entries, e.g. hourly.\n\n**In full:** {decision.strip()}\n" in record


@pytest.mark.parametrize("category", ["consensus", "unresolved", "disputed"])
@pytest.mark.parametrize("words", ["", "Evict on write."])
def test_a_ruling_is_that_persons_and_never_consensus(category, words):
    record = written(argued(category, kind="decided", words=words))

    assert f"### O2. {words or 'Expire entries.'}\n" in record and "Decided by `maintainer` on 2026-03-04" in record
    assert "consensus" not in record and "agreed" not in record
    assert ("own words" in record, "Dissent" in record) == (bool(words), category == "disputed")


def test_a_persons_own_words_head_the_decision_even_against_the_defender():
    record = written(argued("disputed", "reject", "decided", "Evict on write."))

    assert "### O2. Evict on write.\n" in record and "No action" not in record and "Expire" not in record
    assert "**The concern:** Entries go stale. CLAIM" in record and "(defender): RULING" in record


def test_a_dismissal_drops_the_models_decision():
    record = written(argued("consensus", kind="dismissed", words="Too rare."))

    assert "### O2. No action: Entries go stale\n\n**Because:** Too rare.\n" in record
    assert "Dismissed by `maintainer`" in record and "Expire" not in record


@pytest.mark.parametrize("fixed", [False, True])
@pytest.mark.parametrize("kind", [None, "decided", "dismissed"])
@pytest.mark.parametrize("ruling", ["accept", "partial", "reject", None])
@pytest.mark.parametrize("category", ["consensus", "disputed"])
def test_all_that_a_record_or_an_issue_holds_stands_in_the_report(category, ruling, kind, fixed):
    quotes = [Quote(path=f"FILE{n}.py", line=n, sentence=f"CODE{n}", role="code") for n in (1, 2, 3)]
    weighed = Weighed(question="ASKED", lost=["LOST"], if_wrong="COST", would_flip="FLIP")
    item = argued(category, ruling, kind or ("decided" if category == "disputed" else None), evidence=quotes)
    item.cautions, item.alternative, item.weighed, item.carried = ["CAUTION"], "OTHER", weighed, "standing"
    item.recheck = Recheck(status="fixed") if fixed else None
    record, report = written(item, summary="SUMMARY"), render_findings(debate_of(item, summary="SUMMARY"), Links())
    issue = "" if fixed or kind == "dismissed" else render_issue(item, ON_A_PULL, Links())[1]

    words = "CLAIM RULING NO CAUTION OTHER ASKED LOST COST FLIP SUMMARY FILE1 FILE2 FILE3 CODE3 Expire"
    assert [word for word in words.split() if word in record + issue and word not in report] == []
    assert "`FILE1.py` line 1" in record and "CODE" not in record


def test_code_is_cited_at_the_commit_that_was_quoted():
    item = argued("consensus", evidence=[Quote(path="a.py", line=1, sentence="x = 1", role="code", commit="old")])
    assert "/blob/old/a.py#L1" in written(item, confirmation=ON_A_PULL)


def test_a_refined_point_says_that_its_fix_was_not_applied():
    assert "proposed, not applied" in written(argued("consensus"), mode="refine")


@pytest.mark.parametrize("path", ["docs/adr/0001-use (streams).md", "specs/001/spec.md", "DESIGN.md"])
def test_of_a_breach_only_a_persons_decision_is_recorded_as_an_amendment(path):
    breach = {"breach": True, "conflicts": path, "conflicts_title": "1. Use streams"}
    for kind in (None, "dismissed", "tracked"):
        assert not argued("consensus", kind=kind, **breach).may_be_logged
    item = argued("consensus", kind="decided", words="Poll during a failover.", destination="pr", **breach)

    assert item.proposed and not item.stands
    assert read_entry("docs/adr/0002-a.md", written(item)).amends == (path,) and "Use streams](" in written(item)


def test_a_first_release_record_stays_whole_and_calls_no_later_ruling_consensus():
    stored = (FROZEN / "decision-v1.md").read_text()

    assert written(argued("consensus"), stored, ON_A_PULL).startswith(stored.replace("[O1]", "[O1, O2]"))
    assert "vendors agreed" not in written(argued("disputed", kind="decided"), stored)
    assert "status: accepted" in written(argued("consensus"), stored)


def test_an_issues_text_stays_text():
    item = argued("consensus", title="Ask @octocat, fixes #1", text=EVERYTHING_HOSTILE, decision=EVERYTHING_HOSTILE)
    title, body = render_issue(item, ON_A_PULL, Links())

    assert title == "Ask `@octocat,` fixes `#1`"
    Page(body).assert_inert({"p", "strong", "code", "a"}, ON_A_PULL.pull_url)


@pytest.mark.parametrize("number", ["0013: ", "13. ", "ADR-013 - "])
def test_a_design_that_is_itself_a_record_does_not_lend_its_number(number):
    title = "Course Authoring - Automatic Migration Triggered by Course Flag"
    files = {"log/0013-migration.md": "# 13. Migration\n"}
    name, text = new_record(files, debate_of(agreed("O1"), title=number + title))

    assert name == "0014-course-authoring-automatic-migration-triggered-by.md" and f"# 14. {title}\n" in text
