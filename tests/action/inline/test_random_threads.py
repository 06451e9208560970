"""Pushes, replies, rulings, debates and outages in a seeded random order."""

import random
import re

import pytest

from tests.support.edits import edit
from tests.support.github.story import Story
from tests.support.models import DOC_PATH, anchor, attack, defence, final, objection, ruling


class History:
    def __init__(self, hub, models, seed):
        self.chance, self.count, self.valid_replies = random.Random(seed), 0, set()
        self.story = Story(hub, models, {DOC_PATH: "".join(f"{self.sentence()}\n" for _ in range(5))})
        self.pr, self.replaces = self.story.pr, {}

    def sentence(self):
        self.count += 1
        return f"The cache follows rule number {self.count} here."

    def lines(self):
        return self.story.hub.storage.read(self.pr.head, DOC_PATH).decode().splitlines()

    def open_items(self):
        return [item for item in self.story.outcome.items if not item.closed] if self.story.said else []

    def debate(self):
        """It raises a new finding, or argues an open one again with an edit to any line."""
        items, old, new = self.open_items(), self.chance.choice(self.lines()), self.sentence()
        again = self.chance.choice(items).id if items and self.chance.random() < 0.5 else ""
        id = again or f"O{self.story.outcome.last_number + 1 if self.story.said else 1}"
        self.replaces[new] = old
        earlier = [{"id": item.id, "status": "standing"} for item in items]
        self.story.models.script(
            attack=[attack(objection(f"Fault {self.count}", [anchor(old)], continues=again), earlier=earlier)],
            defence=[defence(ruling(id, anchors=[anchor(old)], edit=edit(old, new)))],
            final=[final(**{id: "agree"})],
        )
        if self.chance.random() < 0.4:
            at, landed = self.chance.randint(1, 4), self.chance.random() < 0.5
            self.story.hub.fail("502", only="/pulls/1/|graphql", at=at, landed=landed, times=100)
        assert self.story.comment("/debate").result == (0, "complete")
        self.story.hub.faults.clear()

    def push(self):
        lines, at = self.lines(), self.chance.randrange(5)
        lines[at : at + self.chance.randint(0, 1)] = [self.sentence()]
        self.pr.push({DOC_PATH: "\n".join(lines) + "\n"})

    def take_a_suggestion(self):
        for thread in self.live_suggestions()[:1]:
            self.pr.apply_suggestions(thread)

    def reply(self):
        for thread in self.chance.sample(self.pr.threads, min(1, len(self.pr.threads))):
            by, text = self.chance.choice(["author", "maintainer", "reader"]), self.sentence()
            reply = self.pr.reply(by, thread, text)
            if self.chance.random() < 0.3:
                self.pr.edit(reply, self.sentence())
            elif by != "reader":
                self.valid_replies.add(text)

    def rule(self):
        if items := self.open_items():
            self.story.comment(f"/debate {self.chance.choice(['decide', 'dismiss'])} {self.chance.choice(items).id}")

    def live_suggestions(self):
        return [t for t in self.pr.threads if t.suggestion and not (t.resolved_by or self.pr.is_outdated(t))]

    def check(self):
        ids = [re.search(r"O\d+", thread.body)[0] for thread in self.pr.threads]
        assert len(ids) == len(set(ids)), "a finding has two threads"
        for thread in self.live_suggestions():
            first, last = thread.lines_at(self.story.hub.storage, self.pr.head)
            assert self.lines()[first - 1 : last] == [self.replaces[thread.suggestion[0]]], "it replaces other lines"
        answers = [answer.text for answer in self.story.outcome.answers]
        assert len(answers) == len(set(answers)) and set(answers) <= self.valid_replies


@pytest.mark.parametrize("seed", range(3))
def test_one_thread_for_each_finding_suggestions_on_their_own_lines_and_each_reply_once(hub, models, monkeypatch, seed):
    monkeypatch.setattr("reviewbot.action.github.client.PAUSES", (0, 0, 0))
    hub.checked, history = False, History(hub, models, seed)
    steps = [history.debate, history.push, history.take_a_suggestion, history.reply, history.rule]
    for step in [history.debate, *history.chance.choices(steps, [4, 2, 1, 4, 1], k=20)]:
        step()
        history.check()
    assert history.pr.threads
