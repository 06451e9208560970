import pytest

from tests.debate.modes.scripts import AGREE, OPTIONS, choice, frame, point, rebuttal
from tests.support.models import anchor, final

MODE = ("--mode", "options")


def test_advocates_open_unseen_then_rebut_and_a_new_judge_chooses(desk, models):
    models.script(OPTIONS)
    run = desk.debate(*MODE)

    assert models.steps == ["frame", *["opening"] * 2, *["rebuttal"] * 2, "choice", "final", "final", "judge"]
    assert not any(" opens" in call["prompt"] for call in models.calls("opening"))
    openings = {call["channel"]: call["session"] for call in models.calls("opening")}
    for call in models.calls("rebuttal"):
        assert call["session"] == openings[call["channel"]]
        assert ("Red opens" in call["prompt"]) == (call["channel"] == "blue")
    assert models.calls("frame")[0]["session"] != models.calls("choice")[0]["session"]
    assert run.categories == {"O1": "consensus", "O2": "consensus"}
    assert run.items["O1"]["title"] == "Choose: In a shared store"
    assert "Said of criteria" in run.transcript and "Said of discounted" in run.transcript
    fields = ("verdict", "confidence", "if_wrong", "would_flip", "next")
    places = [run.report.index(f"Said of {field}") for field in fields]
    assert places == sorted(places)


def test_four_given_options_override_the_frame_and_alternate_vendors(desk, models):
    models.script(OPTIONS)
    run = desk.debate(*MODE, *(word for name in "WXYZ" for word in ("--option", f"Store {name}")))

    sides = {call["prompt"].split("open for option ")[1][0]: call["channel"] for call in models.calls("opening")}
    assert sides == {"A": "blue", "B": "red", "C": "blue", "D": "red"}
    assert len({call["session"] for call in models.calls("opening")}) == 4
    assert run.items["O1"]["title"] == "Choose: Store X"
    assert "at most 30 calls" in run.out


def test_a_lone_proposal_faces_changing_nothing(desk, models):
    models.script(OPTIONS, frame=[frame("Add the cache")])

    assert desk.debate(*MODE).items["O1"]["title"] == "Choose: Change nothing"


@pytest.mark.parametrize(
    ("step", "reply", "complaint"),
    [
        ("frame", frame(*"abcde"), "two to four"),
        ("red:opening", {"for": [point(anchors=[])]}, "needs an anchor"),
        ("choice", choice(would_flip=""), "would_flip"),
        ("choice", choice(decisive=[]), "decisive"),
    ],
)
def test_a_rule_that_stays_broken_leaves_the_debate_incomplete(desk, models, step, reply, complaint):
    models.script({**OPTIONS, step: [reply]})
    run = desk.debate(*MODE)

    assert (run.code, run.stored["status"]) == (1, "incomplete")
    assert complaint in run.err


def test_a_concession_must_quote_another_advocate(desk, models):
    models.script({**OPTIONS, "red:rebuttal": [rebuttal("Nobody ever said this sentence.")]})
    run = desk.debate(*MODE)

    assert models.steps.count("rebuttal") == 3
    assert run.transcript.count("not found in any opening") == 1


def test_a_preference_is_printed_and_sent_to_no_model(desk, models):
    models.script(OPTIONS)

    assert "my pet store" in desk.debate(*MODE, "--prefer", "my pet store").report
    assert "pet store" not in models.received


def test_the_judges_word_alone_is_never_consensus(desk, models):
    models.script({**OPTIONS, "blue:final": [final(O1="dispute", O2="no-evidence")], "red:final": [AGREE]})

    assert desk.debate(*MODE).categories == {"O1": "disputed", "O2": "unresolved"}


def test_unknowns_that_nobody_answers_become_unresolved_items(desk, models):
    models.script(OPTIONS, frame=[frame("a", "b", unknowns=["How many processes are there?"])])
    unknown = desk.debate(*MODE).items["O3"]

    assert (unknown["title"], unknown["category"]) == ("How many processes are there?", "unresolved")


def test_an_unknown_is_asked_at_a_terminal_and_the_answer_is_redacted(desk, models):
    token = "ghp_" + "a1B2c3" * 6
    models.script(OPTIONS, frame=[frame("a", "b", unknowns=["How many processes are there?"])])
    screen = desk.sit_down("debate", "docs/design/cache.md", *MODE, "--yes")
    screen.answer("How many processes are there?", f"Forty, says {token}")

    assert screen.finish() == 0
    assert "Forty, says [REDACTED:" in models.calls("choice")[0]["prompt"]
    assert token not in models.received
    assert "0 unresolved" in screen.text


def test_a_topic_needs_no_doc_and_is_no_evidence(desk, models):
    topic = "Should we cache profiles in each process?"
    models.script(OPTIONS, choice=[choice(decisive=[point(anchors=[anchor(topic, 1, "topic")])])])
    run = desk.debate(*MODE, "--topic", topic, doc=None)

    assert (run.code, set(run.categories.values())) == (0, {"unresolved"})
    assert "Stale avatars" not in models.received
