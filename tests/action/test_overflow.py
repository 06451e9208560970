"""A debate too large for its comment goes on in others: pages for its text, and parts for its data."""

import random
from itertools import count

import pytest

from reviewbot.action.comments.markers import page_in, part_in, parts_listed
from reviewbot.action.github.conversation import PullConversation
from reviewbot.model.outcome import MAX_ITEMS
from reviewbot.report.decisions import recorded_ids
from tests.debate.modes import scripts
from tests.support.github.story import Story
from tests.support.models import DOC, DOC_PATH, anchor, attack, defence, final, objection, ruling
from tests.support.rendering import Page

RECORD = "debate:record"


def noise(size, source=random.Random(1)):  # noqa: B008
    """Random Chinese, which does not compress."""
    return "".join(chr(source.randrange(0x4E00, 0x9FA0)) for _ in range(size))


def script(story, ids, size):
    """Each item reaches consensus. Returns the words of each, by its id."""
    words = {id: (noise(40), noise(size), noise(size), noise(size)) for id in ids}
    story.models.script(
        attack=[attack(*(objection(title, scenario=text) for title, text, _, _ in words.values()))],
        defence=[defence(*(ruling(id, decision=said[2], reason=said[3]) for id, said in words.items()))],
        final=[final(**dict.fromkeys(ids, "agree"))],
    )
    return words


def ids(first, last):
    return [f"O{number}" for number in range(first, last + 1)]


def parts(story):
    return [comment for comment in story.pr.bot_comments if part_in(comment.body)]


def pages(story):
    return [comment for comment in story.pr.bot_comments if page_in(comment.body)]


@pytest.fixture
def long(story):
    """One report of twelve findings, on two pages, with its data in parts."""
    story.hub.checked = False
    story.words = script(story, ids(1, 12), 3_000)
    assert story.comment("/debate").result == (0, "complete") and parts(story) and pages(story)
    return story


def test_ten_debates_of_twelve_items_lose_nothing_and_any_item_can_be_recorded(story):
    story.hub.checked = False
    story.configure("inline = false")
    words, notes, answers = {}, [], []
    for first in range(1, 120, 12):
        words |= script(story, ids(first, first + 11), 350)
        notes.append(noise(500))
        answers.append(noise(1_000))
        assert story.comment(f"/debate\n{notes[-1]}").result == (0, "complete")
        story.comment(f"/debate answer O{first} {answers[-1]}", by="author")

    outcome, shown = story.outcome, story.last
    assert {item.id: (item.title, item.text, item.decision, item.ruled.reason) for item in outcome.items} == words
    assert outcome.note.split() == notes and [answer.text for answer in outcome.answers] == answers
    assert all(text in shown for text in [*answers, *(text for said in words.values() for text in said[:3])])
    told = "".join(call["prompt"] for call in story.models.calls("attack")[-2:])  # the last is a request to repair
    assert all(text in told for text in [*notes, *answers[:-1]])
    for comment in story.pr.bot_comments:
        assert max(map(len, [*comment.revisions, comment.body])) <= 65_536 and not Page(comment.body).open

    story.pr.comment("maintainer", "/debate record O1 O61 O120")
    story.label(RECORD)
    assert recorded_ids(story.record) == {"O1", "O61", "O120"}
    story.label(RECORD)
    assert recorded_ids(story.record) == set(words) and all(said[2] in story.record for said in words.values())


def test_the_limit_of_items_is_refused_before_any_call(story, monkeypatch):
    assert MAX_ITEMS >= 200
    monkeypatch.setattr("reviewbot.debate.later.told.MAX_ITEMS", 4)
    story.comment("/debate")
    calls = story.models.calls(), story.models.calls("probe")

    for command, by in [("/debate", "maintainer"), ("/debate --diff", "maintainer"), ("/debate", "author")]:
        assert story.comment(command, by).result == (0, "refused") and "limit" in story.last
    assert (story.models.calls(), story.models.calls("probe")) == calls
    assert story.label(RECORD).result == (0, "recorded")


class Killed(BaseException):
    """The runner is gone, so nothing more is written."""


def dies_at(write, monkeypatch, act):
    """Whether `act` got as far as that write of a comment."""
    writes = count(1)

    def dying(method):
        def write_or_die(*arguments):
            if next(writes) >= write:
                raise Killed
            return method(*arguments)

        return write_or_die

    with monkeypatch.context() as patch:
        for name in ("post", "edit"):
            patch.setattr(PullConversation, name, dying(getattr(PullConversation, name)))
        try:
            act()
        except Killed:
            return True
    return False


def test_a_run_that_dies_at_any_write_of_a_ruling_loses_nothing(long, monkeypatch):
    long.pr.comment("maintainer", "/debate decide O12 Warm it first.")
    before, rewind = long.outcome, long.bookmark()
    for write in count(1):
        rewind()
        if not dies_at(write, monkeypatch, long.run):
            break
        assert long.outcome == before

        long.run()
        assert long.outcome.item("O12").wording == "Warm it first." and long.last.count("Warm it first.") == 1
        assert all(long.last.count(said[1]) == 1 for said in long.words.values())
    assert write > 3 and long.label(RECORD).result == (0, "recorded")


@pytest.mark.parametrize("write", [2, 3, 5])
def test_a_run_that_dies_while_it_posts_a_long_report_loses_no_earlier_one(story, monkeypatch, write):
    monkeypatch.setattr("reviewbot.action.debating.progress.SETTLE_SECONDS", 600)
    story.comment("/debate")
    words = script(story, ids(5, 16), 3_000)
    assert dies_at(write, monkeypatch, lambda: story.comment("/debate"))

    story.comment("/debate continue")
    assert [item.id for item in story.outcome.all_items] == ids(1, 4)
    assert story.comment("/debate").result == (0, "complete")
    assert set(ids(1, 4)) < {item.id for item in story.outcome.items}
    assert all(said[1] in story.last for said in words.values())


def test_unused_parts_are_used_again(long):
    needed = len(parts_listed(long.pr.bot_comments[0].body))
    for id in ids(1, 5):
        long.comment(f"/debate dismiss {id}")

    assert len(parts(long)) <= 2 * needed and len(long.outcome.still_open("consensus")) == 7


def delete(story, comment):
    story.pr.delete(comment)


def edit(story, comment):
    story.pr.edit(comment, comment.body[:500] + comment.body[504:])


def replace_with_a_strangers_copy(story, comment):
    story.pr.delete(comment)
    story.pr.comment("stranger", comment.body)


@pytest.mark.parametrize("harm", [delete, edit, replace_with_a_strangers_copy])
@pytest.mark.parametrize("kind", ["part", "page"])
def test_a_damaged_report_records_nothing_and_says_why(long, kind, harm):
    report = long.pr.bot_comments[0]
    in_use = [part for part in parts(long) if part_in(part.body)[0] in parts_listed(report.body)]
    harm(long, (in_use if kind == "part" else pages(long))[0])

    for act in (lambda: long.label(RECORD), lambda: long.comment("/debate decide O1")):
        assert act().result == (0, "refused") and "edited" in long.last
        assert kind == "page" or f"#issuecomment-{report.id}" in long.last
    assert not long.records()

    long.models.script(attack=[attack()])
    assert long.comment("/debate").result == (0, "complete")
    assert len(long.outcome.items) == 12 if kind == "page" else "are lost" in long.last


def test_a_page_that_was_edited_when_the_label_came_records_nothing(long):
    page = pages(long)[0]
    original = page.body
    edit(long, page)
    long.pr.label("maintainer", RECORD)
    long.pr.edit(page, original)

    assert long.run().result == (0, "refused") and not long.records()
    assert long.label(RECORD).result == (0, "recorded")


def test_a_strangers_page_or_part_is_neither_read_nor_written(long):
    forged = [long.pr.comment("stranger", comment.body + " Forged.") for comment in (*pages(long), *parts(long))]
    long.comment("/debate dismiss O12")

    assert long.label(RECORD).result == (0, "recorded") and recorded_ids(long.record) == set(ids(1, 11))
    assert not any(comment.revisions for comment in forged)


def prose(words, source=random.Random(2)):  # noqa: B008
    """It compresses a little less than English does."""
    return " ".join(source.choice(VOCABULARY) for _ in range(words)) + "."


VOCABULARY = ["".join(random.Random(seed).choices("etaoinshrdlcum", k=2 + seed % 7)) for seed in range(1_500)]


def script_for(mode):
    """Sixteen findings of a usual length."""
    quotes = [anchor(), anchor(DOC.splitlines()[6], 7)]
    points = [scripts.point(prose(9), prose(60), anchors=quotes, severity="high", lands=True) for _ in range(16)]
    rulings = [ruling(id, reason=prose(45), decision=prose(35), anchors=quotes) for id in ids(1, 32)]
    last = {"positions": [{"id": id, "position": "agree", "reason": prose(25)} for id in ids(1, 33)], "answers": []}
    objections = [objection(p["title"], quotes, scenario=p["text"], alternative=prose(30)) for p in points]
    own = {
        "review": {"attack": [attack(*objections)], "defence": [defence(*rulings)]},
        "options": {
            "red:opening": [{"for": points[:4], "against": points[4:8]}],
            "blue:opening": [{"for": points[8:12], "against": points[12:]}],
            "choice": [scripts.choice(decisive=points)],
        },
        "verdict": {"critique": [{"attacks": points}], "decision": [scripts.decision("accept") | {"rulings": rulings}]},
        "refine": {
            "challenge": [scripts.challenge("x") | {"points": points}, scripts.challenge() | last],
            "draft": [scripts.draft(scripts.REVISED, *rulings)],
        },
        "duet": {"turn": [scripts.turn(points=points[:3])], "summary": [scripts.SUMMARY | {"met": points}]},
    }
    return scripts.SCRIPTS[mode] | own[mode] | {"final": [last]}


@pytest.mark.parametrize(
    ("mode", "earlier"), [("review", 0), ("options", 7), ("verdict", 3), ("refine", 4), ("duet", 7)]
)
def test_a_report_of_sixteen_findings_takes_one_comment(story, mode, earlier):
    if earlier:  # these modes raise fewer at a time
        story.configure(f"max_objections = {earlier}")
        story.models.script(script_for("review"))
        story.comment("/debate")
    story.configure("max_objections = 16")
    story.models.script(script_for(mode))

    assert story.comment(f"/debate {DOC_PATH} --mode {mode}").result == (0, "complete")
    assert len(story.outcome.items) >= 16 and not parts(story) and not pages(story)


def test_a_check_with_sixteen_findings_takes_one_comment(hub, models):
    hub.commit({DOC_PATH: DOC})
    story = Story(hub, models, {scripts.CODE_PATH: scripts.CODE})
    story.configure("max_objections = 16")
    breaches = [scripts.breach(prose(9), scenario=prose(60), alternative=prose(30)) for _ in range(16)]
    broken = [scripts.requirement("broken", scripts.BROKEN, prose(15)) for _ in range(16)]
    rulings = [ruling(id, reason=prose(45), decision=prose(35), anchors=scripts.BROKEN) for id in ids(1, 16)]
    replies = {
        "attack": [scripts.checked(*broken, objections=breaches)],
        "defence": [{"rulings": rulings, "missed": []}],
    }
    models.script(scripts.CHECK | replies)
    story.comment(f"/debate --mode check {DOC_PATH}")

    assert story.label("debate:share").result == (0, "complete")
    assert len(story.outcome.items) >= 16 and not parts(story) and not pages(story)
