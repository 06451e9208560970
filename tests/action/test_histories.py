"""For a longer run: python3 scripts/test.py tests/action/test_histories.py -k any_history -s --histories 10000"""

from collections import Counter

import pytest

from reviewbot.action.debating.publish import Publisher
from reviewbot.action.github import client
from reviewbot.action.github.issues import BotIssues
from reviewbot.action.handlers import resume, share
from reviewbot.action.job import Job
from reviewbot.action.rules import choice, housekeeping, items, labels, milestones, thread
from reviewbot.action.rules.thread import Comment, KnownFacts
from reviewbot.report.conventions import LogFolder
from tests.action.histories.history import History
from tests.support.github import shapes


def remembered(function, key):
    results = {}

    def recall(*arguments):
        if len(results) > 1_000:
            results.clear()
        if (known := key(*arguments)) not in results:
            results[known] = function(*arguments)
        return results[known]

    return recall


@pytest.fixture(autouse=True)
def _quick_and_quiet(monkeypatch):
    monkeypatch.setattr(client, "PAUSES", (0, 0, 0))
    monkeypatch.setattr(Publisher, "_write_summary_and_files", lambda *_: None)
    monkeypatch.setattr("reviewbot.action.job._annotate", lambda *_: None)
    monkeypatch.setattr(Job, "log", lambda *_: None)
    # Every run reads every comment again. Remembering what is pure halves the time of a history.
    monkeypatch.setattr(thread, "parse_commands", remembered(thread.parse_commands, str))
    monkeypatch.setattr(shapes, "comment", remembered(shapes.comment, lambda _, c: (c, c.updated_at, len(c.reactions))))
    monkeypatch.setattr(shapes, "repository", remembered(shapes.repository, lambda *_: None))


def play(seed, folder):
    try:
        return History(seed, folder).play()
    except AssertionError as error:
        error.add_note(f"in history {seed}")
        raise


def test_the_promises_hold_in_any_history(request, tmp_path):
    count = request.config.getoption("histories")
    seen = Counter()
    for seed in range(count):
        witness = play(seed, tmp_path).witness
        seen.update(sent=len(witness.sent), recorded=len(witness.recorded), resumed=len(witness.resumed))
        seen.update(issues=len(witness.issues), reversed=len(witness.reversed), threads=len(witness.pr.threads))
        seen.update(rulings=len(witness.followed), automatic=len(witness.sent.keys() - witness.commands.keys()))
    print(f"{count:,} histories: {dict(seen)}")
    # Each history ends with one calm debate and its record. There must be stormy ones too.
    assert seen["sent"] > 2 * count and seen["recorded"] > 1.5 * count
    assert count < 100 or all(seen.values())


def marked_only_if_continue(facts, comment, is_marked=KnownFacts.is_marked):
    return "continue" in comment.body and is_marked(facts, comment)


@pytest.mark.parametrize(
    ("owner", "rule", "replacement", "broken_promise", "first"),
    [
        (labels, "is_by_maintainer", lambda *_: True, "without write access", 5),
        (labels, "came_after", lambda *_: True, "could not read|did not confirm", 9),
        (labels, "is_intact", lambda *_: True, "could not read|did not confirm", 2),
        (choice, "due", lambda _: None, "did not confirm", 7),
        (share, "_difference", lambda *_: "", "could not read", 18),
        (housekeeping, "dead", lambda _: None, "half done", 5),
        (KnownFacts, "is_marked", marked_only_if_continue, "sent twice|a second thread", 12),
        (KnownFacts, "is_maintainer", lambda *_: True, "for a stranger|without write access", 3),
        (Comment, "edited", False, "edited command", 17),
        (items, "may_give", lambda *_: True, "an intruder|for a stranger", 10),
        (resume, "as_approved", lambda disclosure, *_: disclosure, "resumed with", 3),
        (milestones, "ended", lambda _: None, "accepted nothing|left it proposed", 48),
        (BotIssues, "find", lambda *_: None, "an issue twice", 0),
        (LogFolder, "find", lambda *_: None, "a second record", 0),
    ],
)
def test_the_histories_notice_a_missing_rule(monkeypatch, tmp_path, owner, rule, replacement, broken_promise, first):
    """`first` is a history that is known to show it. Any change to the histories may take a search for another."""
    monkeypatch.setattr(owner, rule, replacement)
    with pytest.raises(AssertionError, match=broken_promise):
        for seed in (first, *range(1_000)):
            play(seed, tmp_path)
