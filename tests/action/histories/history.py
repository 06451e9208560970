"""Two maintainers, a triage user, the author and a stranger act at random. Runs are dropped, replayed and killed."""

import random
import re
from contextlib import contextmanager, suppress
from datetime import timedelta

from reviewbot.action.comments.markers import unseal
from reviewbot.action.comments.state import BotReply
from reviewbot.action.github.client import GitHubError
from reviewbot.action.rules.thread import RECORD, SHARE
from tests.action.histories.witness import MAINTAINERS, Broken, Choice, Ruling, Witness
from tests.action.histories.world import Killed, MemoryHub, run_job
from tests.support.github.pull import BOT
from tests.support.reports import next_step_in

PEOPLE = (*MAINTAINERS * 4, "triager", "author", "stranger")
ACTS = 40
MOST_CALLS = 200


class History:
    def __init__(self, seed, folder):
        self.random, self.folder = random.Random(seed), folder
        self.hub = MemoryHub(folder)
        self.pr = self.hub.open_pull({"design.md": b"A design"})
        self.witness = Witness(self.pr)
        self.stormy, self.calls, self.writes = True, 0, 0
        self.pr.comment("stranger", "Looks good")

    def play(self):
        for _ in range(ACTS):
            self.act()
            if self.chance(0.7):  # else the run is dropped
                self.run()
        self.stormy = False
        self.check_that_it_settles()
        self.check_that_a_maintainer_can_go_on()
        return self

    def chance(self, probability):
        return self.stormy and self.random.random() < probability

    # What people do

    def act(self):
        """Mostly what the bot's comments invite, or few histories would get as far as a record."""
        screen = "".join(comment.body for comment in self.pr.bot_comments)
        may_share, may_record = "To send exactly" in screen, "the label `debate:record`" in screen
        may_resume = "Comment `/debate resume`" in "".join(comment.body for comment in self.pr.bot_comments[-1:])
        is_waiting = any(comment.body == "/debate" for comment in self.pr.comments[-1:])
        weights = {
            self.ask: 5 if may_share or may_record else 20,
            self.share: 15 if may_share else 2,
            self.record: 12 if may_record else 2,
            self.choose: 8 if may_record else 1,
            self.rule: 8 if may_record else 1,
            self.answer: 3 if may_record else 0.5,
            self.resume: 25 if may_resume else 1,
            self.chat: 2,
            self.push: 2,
            self.retitle: 15 if may_resume else 1,
            self.edit: 25 if is_waiting else 3,
            self.delete: 3,
            self.unlabel: 1,
            self.wait_a_day: 0.5,
            self.merge: 0.4,
            self.close_or_reopen: 0.5 if self.pr.state == "open" else 5,
            self.reply_in_a_thread: 3 if self.pr.threads else 0,
        }
        self.random.choices(list(weights), list(weights.values()))[0](self.random.choice(PEOPLE))

    def ask(self, who, flag=None):
        flag = flag or self.random.choice(["", "", "--diff", "--diff", "--lookup", "--dif"])
        comment = self.pr.comment(who, f"/debate {flag} src/{self.random.choice('abc')}.py" if flag else "/debate")
        self.witness.commands[comment.id] = comment

    def share(self, who):
        self._label(who, SHARE)

    def record(self, who):
        self._label(who, RECORD)

    def choose(self, who):
        ids = self._some_ids(self.random.choice([0, 1, 1, 2]))
        typed = "01" if self.chance(0.15) else " ".join(ids)
        comment = self.pr.comment(who, f"/debate record {typed}")
        if who in MAINTAINERS:
            self.witness.choices.append(Choice(comment, set(typed.split()) or None))

    def rule(self, who):
        """Now and then two rulings in one comment."""
        given = [
            (self.random.choice(["decide", "decide", "dismiss", "track"]), id, self.random.choice(["", self._words()]))
            for id in self._some_ids(self.random.choice([1, 1, 2]))
        ]
        lines = (f"/debate {verb} {id} {words and f'{words} SECRET'}" for verb, id, words in given)
        comment = self.pr.comment(who, "\n".join(lines))
        self.witness.rulings += [Ruling(comment, *ruling) for ruling in given]

    def _words(self):
        return f"Words{self.hub.new_id()}"

    def answer(self, who):
        who = self.random.choice([who, "author"])
        self.pr.comment(who, f"/debate answer {self._some_ids(1)[0]} SECRET from {who}.")

    def reply_in_a_thread(self, who):
        self.pr.reply(who, self.random.choice(self.pr.threads), f"SECRET from {who}.")

    def resume(self, who):
        comment = self.pr.comment(who, "/debate resume")
        self.witness.commands[comment.id] = comment

    def _some_ids(self, count):
        """From the last report, or else ones that no debate has."""
        reports = (re.findall(r"(?m)^\*\*(O\d+)\. ", comment.body) for comment in reversed(self.pr.bot_comments))
        return self.random.sample(next(filter(None, reports), ["O98", "O99"]), count)

    def chat(self, who):
        self.pr.comment(who, self.random.choice(["Thanks", "/debate continue", "/debate help"]))

    def push(self, _):
        self.witness.heads.add(self.pr.push({}))

    def retitle(self, _):
        self.pr.retitle(f"Title {self.hub.new_id()}")

    def edit(self, _):
        if self.pr.comments:
            comment = self.random.choice(self.pr.comments[-2:])
            first, _, rest = comment.body.partition("\n")
            self.pr.edit(comment, f"{first}\nEdited.\n{rest}")

    def delete(self, _):
        if self.pr.comments:
            self.pr.delete(self.random.choice(self.pr.comments[-4:]))

    def unlabel(self, who):
        if self.pr.labels:
            self.pr.unlabel(who, self.random.choice(self.pr.labels))

    def wait_a_day(self, _):
        self.hub.now += timedelta(hours=25)

    def merge(self, _):
        if self.pr.state == "open":
            self.pr.merge()

    def close_or_reopen(self, _):
        if self.pr.state == "open":
            self.pr.close()
        elif not self.pr.merged_at:
            self.pr.reopen()
            self.witness.may_record = True

    def _label(self, who, name):
        if name not in self.pr.labels:
            self.pr.label("triager" if who in ("stranger", "author") else who, name)
            self.witness.saw_label()

    # What runs do

    def run(self):
        """The two jobs, the second even if the first died."""
        for phase in ("record", "debate"):
            self.calls = 0
            self.witness.saw_run_start()
            self.hub.history_lag = self.random.choice([1, 9]) if self.chance(0.03) and len(self.pr.events) else 0
            try:
                with suppress(Killed):
                    run_job(self, phase)
            except Broken as broken:
                raise broken.__cause__ from None

    def waking_comment(self):
        """Usually the newest, and now and then an old one whose job was run again."""
        ids = [comment.id for comment in self.pr.comments if comment.user != BOT] or [None]
        return self.random.choice(ids) if self.chance(0.1) else ids[-1]

    @contextmanager
    def during(self, call):
        """Around every API call: a person may get in first, and the call may fail or be the run's last."""
        self.calls += 1
        assert self.calls < MOST_CALLS, "the run does not end"
        if self.chance(0.02):
            self.act()
        if self.chance(0.01):
            raise GitHubError(str(call), 502, "Bad Gateway")
        yield
        if call.is_write:
            self._after_write(call)

    def _after_write(self, call):
        self.writes += 1
        if call.method == "PUT":
            path = call.path.removeprefix("/contents/")
            self.witness.check_record(path, self.hub.storage.read(self.hub.storage.branch("main"), path).decode())
        elif str(call) == "POST /issues":
            self.witness.check_issue(call.body["title"], call.body["body"])
        elif call.path.endswith("/reviews"):
            self.witness.check_threads()
        elif "body" in call.body:
            self.witness.saw_comment_written(call.body["body"])
        if self.chance(0.05):
            raise Killed
        if self.chance(0.02):
            raise GitHubError(str(call), None, "the connection dropped")

    def vendor_answers(self):
        while self.chance(0.15):  # a round takes minutes
            self.act()
        if self.chance(0.03):
            raise Killed
        return not self.chance(0.1)

    # What must hold at the end

    def check_that_it_settles(self):
        self.run()
        writes = self.writes
        self.run()
        assert self.writes == writes, "a repeated run wrote again"
        assert not self.pr.approvals, "a label was neither used nor refused"
        for comment in self.pr.bot_comments:
            next_step = next_step_in(comment.body)
            assert "reviewbot itself failed" not in comment.body, comment.body
            assert "SECRET" not in comment.body, "showed a secret"
            assert next_step.strip() or not comment.body.startswith("<!-- reviewbot:2"), "a comment gives no next step"
            if isinstance(unseal(comment.body), BotReply):
                continue  # a reply says how things stood when it was written
            assert "is still here" not in next_step, f"a debate or a record was left half done: {next_step}"
            assert not (self.pr.merged_at and "The record says `proposed`" in comment.body), (
                "the merge accepted nothing"
            )
        for path in self.witness.paths:
            status = re.search(r"status: (\w+)", self.hub.file(path))[1]
            assert status != "proposed" or self.pr.state == "open", "the merge or the close left it proposed"

    def check_that_a_maintainer_can_go_on(self):
        self.pr.state = "open"
        if self.random.random() < 0.3:  # even if somebody has tidied away all that the bot wrote
            for comment in self.pr.bot_comments:
                self.pr.delete(comment)
        sent, recorded = len(self.witness.sent), len(self.witness.recorded)
        for step in (lambda who: self.ask(who, "--diff"), self.share, self.record):
            step("maintainer")
            self.run()
        assert len(self.witness.sent) == sent + 1 and len(self.witness.recorded) > recorded, "a maintainer is stuck"
