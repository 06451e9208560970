"""`/debate answer`, `decide` and `dismiss`."""

import random
import secrets
from datetime import timedelta

import pytest

from reviewbot.report.decisions import recorded_ids
from tests.support.models import attack, defence, ruling
from tests.support.rendering import OUR_TAGS, Page

RECORD = "debate:record"


@pytest.fixture
def debated(story):
    """O1 and O3 are consensus, O2 is disputed and O4 is unresolved."""
    story.comment("/debate")
    return story


def test_every_ruling_counts_in_order_and_the_label_at_once_writes_them(debated):
    for command in ("decide O2 Warm it first.", "dismiss O3 Too small.", "dismiss O4", "decide O4"):
        debated.pr.comment("maintainer", f"/debate {command}")
    debated.hub.now += timedelta(hours=30)
    run = debated.label(RECORD)

    assert [run.outputs[name] for name in ("status", "disputed", "unresolved", "consensus")] == [
        "recorded",
        "0",
        "0",
        "1",
    ]
    assert recorded_ids(debated.record) == {"O1", "O2", "O4"}
    assert "Warm it first." in debated.record and "The last word on O2." in debated.record
    (report,) = debated.said
    assert debated.outcome.item("O2").recorded and "`maintainer`" in debated.finding("O2") and "Sent to acme" in report
    assert len(debated.models.steps) == 3

    debated.pr.comment("maintainer", "/debate record O3")
    debated.label(RECORD)
    assert "Too small." in debated.record


@pytest.mark.parametrize(
    ("commands", "written"),
    [
        (["record O1", "decide O4"], {"O1", "O4"}),
        (["decide O4", "record O1"], {"O1"}),
        (["decide O4", "record O4"], {"O4"}),
        (["record O1 O3", "dismiss O1"], {"O3"}),
    ],
)
def test_rulings_and_choices_of_items_take_turns(debated, commands, written):
    for command in commands:
        debated.pr.comment("maintainer", f"/debate {command}")
    debated.label(RECORD)
    assert recorded_ids(debated.record) == written


def test_a_ruling_is_under_the_same_label_rules_as_a_choice_of_items(debated):
    debated.pr.label("maintainer", RECORD)
    assert debated.comment("/debate decide O2").result == (0, "refused") and "added before" in debated.last

    other = debated.pr.comment("co-maintainer", "/debate decide O4")
    debated.run()
    assert debated.label(RECORD).result == (0, "refused") and f"#issuecomment-{other.id}" in debated.last
    debated.label(RECORD)
    assert recorded_ids(debated.record) == {"O1", "O2", "O3", "O4"}

    assert debated.comment("/debate decide O4 Other words.").result == (0, "refused")
    assert "already in the decisions log" in debated.last


@pytest.mark.parametrize("typed", ["dismiss 01", "dismis O1", "dismiss O1 O9"])
def test_a_label_given_with_a_mistyped_ruling_records_nothing(debated, typed):
    debated.pr.comment("maintainer", f"/debate {typed}")

    assert debated.label(RECORD).result == (0, "refused") and not debated.records()
    assert debated.label(RECORD).result == (0, "recorded")


def test_bad_input_gets_a_short_reply_and_changes_nothing(debated):
    report = debated.pr.bot_comments[0]
    before = report.body
    for by, command, why in [
        ("maintainer", "decide O4 O9", "There is no finding O9"),
        ("author", "decide O2", "Only a maintainer"),
        ("triager", "dismiss O2", "Only a maintainer"),
        ("stranger", "answer O2 No.", "Only a maintainer"),
        ("author", "answer O2 " + "word " * 500, "over the limit"),
        ("author", "answer O2", "no text"),
    ]:
        assert debated.comment(f"/debate {command}", by).result == (0, "refused")
        assert why in debated.last and len(debated.last) < 900
    debated.pr.edit(debated.pr.comment("maintainer", "/debate decide O4"), "/debate decide O2")
    assert debated.run().result == (0, "refused") and "edited" in debated.last

    assert debated.run().result == (0, "idle") and report.body == before


def test_answers_that_outgrow_the_comment_are_all_kept(debated):
    source = random.Random(1)
    for _ in range(30):
        debated.pr.comment(
            "author", "/debate answer O2 " + "".join(chr(source.randrange(0x4E00, 0x9FA0)) for _ in range(2_000))
        )
    debated.run()

    assert len(debated.outcome.answers) == 30 and all(answer.text in debated.last for answer in debated.outcome.answers)
    assert debated.label(RECORD).result == (0, "recorded")
    assert debated.comment("/debate").result == (0, "complete")


def test_an_author_cannot_flood_the_pull_request(debated):
    for number in range(8):
        debated.pr.comment("author", f"/debate answer O{number + 10} Wrong.")
        debated.pr.comment("author", "/debate dismiss O1")
    debated.run()
    debated.comment("/debate dismiss O3", by="author")

    assert len(debated.said) == 5 and "no finding O17" in "".join(debated.said)


def test_peoples_text_is_redacted_stays_text_and_goes_to_every_later_debate(debated):
    key = f"ghp_{secrets.token_hex(18)}"
    debated.configure("[redaction]\npatterns = ['Project-[A-Z]+']")
    hostile = f"{key} Project-ORION @octocat <img src=x> <!-- reviewbot:rest -->"
    answer = debated.pr.comment("author", f"/debate answer O2\nWe warm it. {hostile}")
    debated.comment(f"/debate decide O4 Measure it. {hostile}")
    assert len(debated.said) == 1 and answer.reactions[-1][1] == "rocket"
    Page(debated.last).assert_inert({*OUR_TAGS, "!--"}, debated.hub.url)

    debated.models.script(attack=[attack(earlier=[{"id": "O2", "status": "standing"}])])
    debated.comment("/debate\nThe hit rate was 97%.")
    debated.comment("/debate")
    debated.label(RECORD)
    prompt = debated.models.calls("attack")[-1]["prompt"]
    assert all(text in prompt for text in ("author answers O2", "We warm it.", "Measure it.", "97%"))
    everything = debated.stored + "".join(debated.said) + debated.models.received + debated.record
    assert "Measure it." in debated.record and key not in everything and "ORION" not in everything


def test_an_answer_does_not_cost_a_maintainer_their_label(debated):
    debated.pr.comment("author", "/debate answer O2 We warm it.")

    assert debated.label(RECORD).result == (0, "recorded")
    assert "We warm it." in debated.last


def test_an_answer_voids_a_request_that_did_not_list_it(debated):
    debated.comment("/debate --diff")
    debated.comment("/debate answer O2 We warm it.", by="author")

    assert debated.label("debate:share").result == (0, "refused") and "answers" in debated.last


def test_what_is_said_during_a_debate_holds_unless_the_item_was_reworded(debated):
    def speak(call):
        if str(call) == "GET /labels":
            debated.pr.comment("maintainer", "/debate decide O2")
            debated.pr.comment("maintainer", "/debate decide O4")
            debated.pr.comment("author", "/debate answer O2 We warm it.")

    rulings = (
        ruling("O1"),
        ruling("O2", "reject", decision="New words."),
        ruling("O3"),
        ruling("O4", "partial", "reasoned"),
    )
    debated.models.script(defence=[defence(*rulings)])
    debated.hub.on_request = speak
    debated.comment("/debate")
    debated.run()

    _, report, reply = debated.said
    assert "O2 is new or worded differently" in reply
    assert debated.states[1].report.selected == ["O1", "O3", "O4"] and "We warm it." in report


def test_rulings_in_a_list_get_a_reply_and_change_nothing(story):
    story.comment("/debate")
    assert story.comment("My rulings:\n- /debate decide O2\n- /debate dismiss O4").result == (0, "refused")
    assert "start of a line" in story.last and not any(item.closed for item in story.outcome.items)
