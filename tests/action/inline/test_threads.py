"""One thread for each finding, from the first review to the last ruling."""

import pytest

from reviewbot.model.item import Item, Voice
from reviewbot.model.quote import Quote
from reviewbot.report.inline import quotes_to_sit_on
from tests.debate.modes.scripts import CHECK, CODE, CODE_PATH, REFINE, challenge, draft
from tests.support.edits import FIRST_READ, FOUR_FINDINGS, HOURLY, NEVER, OWN_COPY, edit, with_edits
from tests.support.github.story import SOURCE_PATH, Story
from tests.support.models import DOC, DOC_PATH, anchor, attack, defence, final, objection, ruling
from tests.support.rendering import OUR_TAGS, Page

FIXED = {"id": "O1", "status": "fixed", "anchors": [anchor(HOURLY)]}


def head_doc(story):
    return story.hub.storage.read(story.pr.head, DOC_PATH).decode()


def argue_again(story, id, quote, new_edit):
    story.models.script(
        attack=[attack(objection("Argued again", [anchor(quote)], continues=id))],
        defence=[defence(ruling(id, anchors=[anchor(quote)], edit=new_edit))],
        final=[final(**{id: "agree"})],
    )
    assert story.comment("/debate").result == (0, "complete")


def test_one_review_puts_each_open_finding_on_its_line(reviewed):
    (review,), (stale, cold, memory) = reviewed.pr.reviews, reviewed.pr.threads
    assert review.state == "COMMENTED"
    assert [(t.path, t.first, t.last) for t in (stale, cold, memory)] == [(DOC_PATH, n, n) for n in (5, 6, 7)]
    assert "O1. Entries go stale" in stale.body and "both models agree" in stale.body
    assert "disagree" in cold.body and "The reason for O2." in cold.body and cold.suggestion is None
    assert f"#issuecomment-{reviewed.pr.bot_comments[0].id})" in memory.body and "reply here" in memory.body
    assert "**1 suggestion** (O1)" in reviewed.last

    reviewed.pr.apply_suggestions(stale)
    assert head_doc(reviewed) == DOC.replace(NEVER, HOURLY)


def test_later_runs_with_nothing_to_do_make_no_call_about_threads(reviewed):
    reviewed.hub.requests.clear()
    assert reviewed.run().result == (0, "idle")
    assert not [call for call in reviewed.hub.api_calls if "/pulls/1/" in str(call)]


def test_a_long_finding_is_shortened_and_the_report_has_it_whole(story):
    long = "A renamed user keeps the old name for ever. " * 40
    story.models.script(attack=[attack(objection(scenario=long))], defence=[defence(ruling(decision=long))])
    story.comment("/debate")
    assert len(Page(story.pr.threads[0].body).text.split()) < 130 and long.strip() in story.last


def test_it_can_be_turned_off_and_the_report_then_shows_the_edit(story):
    story.configure("inline = false")
    story.models.script(FOUR_FINDINGS)
    story.comment("/debate")
    assert not [call for call in story.hub.api_calls if "/pulls/1/" in str(call)]
    assert f"-{NEVER}\n+{HOURLY}" in story.last and "suggestion" not in story.last
    assert "Agreed edits to make by hand" in story.last


def test_a_line_outside_the_diff_costs_only_its_own_comment(hub, models):
    filler = "".join(f"Filler line {n}.\n" for n in range(20))
    hub.commit({DOC_PATH: DOC + filler})
    story = Story(hub, models, {DOC_PATH: DOC + filler + "A new sentence at the very end.\n"})
    new = [anchor("A new sentence at the very end.", 29)]
    models.script(
        attack=[attack(objection("Far away"), objection("Near", new), objection("No quote", []))],
        defence=[defence(ruling("O1"), ruling("O2", anchors=new, edit=edit()), ruling("O3", anchors=[]))],
        final=[final(O1="agree", O2="agree", O3="agree")],
    )
    story.comment("/debate")

    (thread,) = story.pr.threads
    assert (thread.last, thread.suggestion) == (29, None) and f"+{HOURLY}" in thread.body
    assert "O1 and O3 have no line comments" in story.last and f"+{HOURLY}" in story.last


def test_a_finding_that_quotes_only_code_sits_on_the_code(story):
    code = [anchor("return PROFILES.setdefault(user_id, load(user_id))", 2, SOURCE_PATH)]
    story.models.script(attack=[attack(objection(anchors=code))], defence=[defence(ruling(anchors=code))])
    story.comment("/debate --diff")
    story.label("debate:share")
    assert [(thread.path, thread.last) for thread in story.pr.threads] == [(SOURCE_PATH, 2)]


def test_a_models_text_stays_text_and_a_suggestion_is_exact(story):
    hostile = "Fixes #1, @octocat </sub>\n```suggestion\nowned\n```"
    new = "````\n@octocat closes #1\n\n\n\n::error::x\t<!-- reviewbot-key O9 -->  \n```"
    story.models.script(
        attack=[attack(objection(hostile, scenario=hostile))],
        defence=[defence(ruling(decision=hostile, edit=edit(new=new)))],
    )
    story.comment("/debate")

    (thread,) = story.pr.threads
    page = Page(thread.body)
    assert set(page.tags) <= {*OUR_TAGS, "!--"} and page.tags.count("pre") == 1
    assert "@" not in page.prose and "#1" not in page.prose
    story.pr.apply_suggestions(thread)
    assert head_doc(story) == DOC.replace(NEVER, new)


def test_nothing_redacted_is_published(story):
    token = "ghp_" + "a1B2c3" * 6
    story.pr.push({DOC_PATH: DOC.replace(NEVER, f"{NEVER} Use {token}.")})
    story.models.script(with_edits(edit()))
    story.comment("/debate")

    (thread,) = story.pr.threads
    assert thread.suggestion is None and token not in thread.body + story.last + story.stored
    assert "redacted" in story.finding("O1")


def test_a_later_debate_marks_a_fixed_thread_and_the_record_job_resolves_it_once(reviewed):
    stale, cold, _ = reviewed.pr.threads
    reviewed.pr.push({DOC_PATH: DOC.replace(NEVER, HOURLY)})
    reviewed.models.script(
        attack=[attack(objection("New fault", [anchor(OWN_COPY)]), earlier=[FIXED])],
        defence=[defence(ruling("O5", anchors=[anchor(OWN_COPY)]))],
        final=[final(O5="agree")],
    )
    reviewed.pr.comment("maintainer", "/debate")
    reviewed.run("debate")

    assert len(reviewed.pr.threads) == 4 and "O5. New fault" in reviewed.pr.threads[3].body
    assert "**Fixed.**" in stale.body and stale.suggestion is None and not stale.resolved_by
    assert f"#issuecomment-{reviewed.pr.bot_comments[-1].id})" in cold.body

    reviewed.run("record")
    assert [bool(thread.resolved_by) for thread in reviewed.pr.threads] == [True, False, False, False]
    stale.resolved_by = None  # a person opens it again
    reviewed.run("record")
    assert not stale.resolved_by


def test_a_ruling_resolves_its_thread_unless_it_adopts_a_suggestion(reviewed):
    stale, cold, memory = reviewed.pr.threads
    reviewed.comment("/debate dismiss O2 We warm it, @octocat.")
    reviewed.comment("/debate decide O1 O3")

    assert cold.resolved_by and "Dismissed" in cold.body and "@" not in Page(cold.body).prose
    assert memory.resolved_by and "Decided" in memory.body
    reviewed.pr.apply_suggestions(stale)


def test_a_ruling_in_other_words_takes_the_suggestion_away(reviewed):
    reviewed.comment("/debate decide O1 Expire them after a day.")
    stale = reviewed.pr.threads[0]
    assert stale.resolved_by and stale.suggestion is None and "suggestion" not in reviewed.last


def test_a_suggestion_follows_its_line_through_a_push(reviewed):
    reviewed.pr.push({DOC_PATH: f"A new first line.\n{DOC}"})
    reviewed.models.script(attack=[attack()])
    reviewed.comment("/debate")
    assert len(reviewed.pr.reviews) == 1 and "1 suggestion" in reviewed.last
    reviewed.pr.apply_suggestions(reviewed.pr.threads[0])
    assert head_doc(reviewed) == f"A new first line.\n{DOC}".replace(NEVER, HOURLY)


@pytest.mark.parametrize(("id", "index", "old"), [("O1", 0, NEVER), ("O2", 1, FIRST_READ)])
def test_a_new_edit_on_the_threads_own_line_becomes_its_suggestion(reviewed, id, index, old):
    argue_again(reviewed, id, old, edit(old, "Something better."))
    assert len(reviewed.pr.threads) == 3
    reviewed.pr.apply_suggestions(reviewed.pr.threads[index])
    assert head_doc(reviewed) == DOC.replace(old, "Something better.")


@pytest.mark.parametrize("outdated", [False, True])
def test_a_new_edit_on_other_lines_is_shown_as_a_diff(reviewed, outdated):
    """As a suggestion it would replace the thread's lines, which are the wrong ones."""
    if outdated:
        reviewed.pr.apply_suggestions(reviewed.pr.threads[0])
    old = HOURLY if outdated else OWN_COPY
    argue_again(reviewed, "O1", old, edit(old, "Something better."))

    stale = reviewed.pr.threads[0]
    assert len(reviewed.pr.threads) == 3 and stale.suggestion is None
    assert "+Something better." in stale.body and "+Something better." in reviewed.last


def test_refine_offers_its_changes_and_a_later_rewrite_retires_them(story):
    revised = DOC.replace(NEVER, HOURLY).replace("# Cache user profiles\n", "# Cache user profiles\nBy the web team.\n")
    story.models.script(REFINE, draft=[draft(revised)])
    story.comment("/debate --mode refine")
    changes = [thread for thread in story.pr.threads if thread.suggestion]
    assert len(changes) == 2 and "**2 suggestions**" in story.last

    story.pr.apply_suggestions(changes[1])
    assert head_doc(story) == DOC.replace(NEVER, HOURLY)
    story.models.script(challenge=[challenge()])
    story.comment("/debate --mode refine")
    story.run()
    assert all(thread.resolved_by and thread.suggestion is None for thread in changes)


def test_one_review_has_at_most_thirty_comments(story):
    doc = DOC + "".join(f"Old line {n}.\nKept line {n}.\n" for n in range(32))
    story.pr.push({DOC_PATH: doc})
    story.models.script(REFINE, draft=[draft(doc.replace("Old", "New"))])
    story.comment("/debate --mode refine")
    assert len(story.pr.threads) == 30 and "leaves out C30, C31 and C32" in story.last


def test_a_breach_sits_on_the_line_of_code(hub, models):
    hub.commit({DOC_PATH: DOC})
    story = Story(hub, models, {CODE_PATH: CODE, DOC_PATH: f"A new first line.\n{DOC}"})
    models.script(CHECK)
    story.comment(f"/debate --mode check {DOC_PATH}")
    assert story.label("debate:share").result == (0, "complete")
    (thread,) = story.pr.threads
    assert (thread.path, thread.last) == (CODE_PATH, story.outcome.item("O1").evidence[1].line)
    assert f'> "{NEVER}"' in thread.body and "Fix before merging. Verified" in thread.body


@pytest.mark.parametrize(
    "fields",
    [{"commit": "base"}, {"role": "decision"}, {"path": "a.ipynb"}, {"removed": True}, {"path": "description"}],
    ids=str,
)
def test_a_line_number_that_is_not_the_debated_files_takes_no_comment(fields):
    usable = Quote(path=DOC_PATH, line=5, sentence=NEVER, commit="head")
    item = Item(title="A fault", by=Voice(name="a", vendor="b"), evidence=[usable.model_copy(update=fields), usable])
    assert quotes_to_sit_on(item, "head") == [usable]
