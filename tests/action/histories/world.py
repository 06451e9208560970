"""The Action's surroundings without sockets, git or models, so that a history takes milliseconds."""

import hashlib
from contextlib import nullcontext
from types import SimpleNamespace

from reviewbot.action.bot import Bot
from reviewbot.action.comments.state import StagedRequest
from reviewbot.action.dispatch import Dispatcher
from reviewbot.action.github.client import Api, GitHubError
from reviewbot.action.github.conversation import PullConversation
from reviewbot.action.job import Job, Trigger
from reviewbot.channels.roles import Cast
from reviewbot.config import ROLES, Config
from reviewbot.debate.asking.journal import JournalEntry
from reviewbot.debate.events import Served
from reviewbot.debate.later.told import answers_file
from reviewbot.errors import ReviewbotError
from reviewbot.model.disclosure import Disclosure, Line, Material, Scope, StagedFile, Terms
from reviewbot.model.item import Item, Ruled, Voice
from reviewbot.model.outcome import Failure, Outcome
from reviewbot.request import comment_for, parse_comment
from reviewbot.route import Route
from tests.support.github.hub import Hub
from tests.support.github.pull import BOT
from tests.support.github.routing import Call, Refusal, match

ROUTES = {role: Route(name=role, vendor=f"{role}-maker") for role in ROLES}
STEPS = ("attack", "defence")
VOICE = Voice(name="defender", vendor="defender-maker")


class Killed(BaseException):
    """The runner is gone: no handler of ours gets to write anything."""


class MemoryStorage:
    def __init__(self):
        self.refs, self.trees = {}, {None: {}}

    def branch(self, name):
        return self.refs.get(f"refs/heads/{name}")

    def point(self, ref, commit):
        self.refs[ref] = commit

    def commit(self, ref, parent, files, *_):
        commit = hashlib.sha1(b"%d" % len(self.trees)).hexdigest()
        self.trees[commit], self.refs[ref] = self.trees[parent] | files, commit
        return commit

    def read(self, commit, path):
        return self.trees[commit].get(path)

    def resolve(self, name):
        if name.startswith("refs/"):
            return self.refs.get(name)
        if name.endswith("^{commit}"):
            return self.branch(name.removesuffix("^{commit}"))
        commit, path = name.split(":", 1)
        is_folder = any(file.startswith(f"{path}/") for file in self.trees[commit])
        data = name.encode() if is_folder else self.read(commit, path)
        return data and hashlib.sha1(data).hexdigest()

    def branches(self):
        return sorted(ref.removeprefix("refs/heads/") for ref in self.refs if ref.startswith("refs/heads/"))

    def entries(self, commit, folder):
        inside = [path.removeprefix(f"{folder}/") for path in self.trees[commit] if path.startswith(f"{folder}/")]
        return [("blob", self.resolve(f"{commit}:{folder}/{name}"), name) for name in inside]

    def merge(self, *_):
        pass


class MemoryHub(Hub):
    def _open_storage(self):
        return MemoryStorage()

    def _listen(self):
        return "https://github.example"


class DirectApi(Api):
    """The real retries and paging, over the loopback GitHub's routes."""

    def __init__(self, history):
        self._history, self.owner = history, "acme"
        self.name = "widgets"

    @property
    def now(self):
        return self._history.hub.now

    def exchange(self, method, path, fields):
        call = Call(method, path.replace("%3A", ":"), fields, fields, BOT, is_git=False)
        route, parts = match(self._history.hub.routes, call)
        with self._history.during(call):
            try:
                reply = route.answer(self._history.hub, call, *parts)
            except Refusal as refusal:
                raise GitHubError(str(call), refusal.status, refusal.reply["message"]) from None
        link = f'<{path}?page={call.next_page}&per_page=100>; rel="next"' if call.next_page else ""
        return {"link": link}, reply[1] if isinstance(reply, tuple) else reply


class QuietJob(Job):
    def __init__(self, history):
        self._history = history
        super().__init__({"GITHUB_REPOSITORY": Hub.name, "GITHUB_TOKEN": "-", "RUNNER_TEMP": str(history.folder)})

    def _read_event(self):
        return Trigger(1, self._history.waking_comment(), made_ready=self._history.chance(0.1))


class StandInWorkspace:
    """It stages invented files, and tells the history what it is asked to send."""

    config = Config(auto="")

    def __init__(self, history, pull):
        self._history, self._pull = history, pull

    def changes_a_design(self):
        return True

    def auto_request(self):
        return parse_comment(self._history.random.choice(["/debate", "/debate --lookup src/a.py"]))

    def redact(self, text):
        return text.replace("SECRET", "[REDACTED]")

    def stage(self, request, carried):
        pull, lines, globs = self._pull, [Line(1, self._pull.head)], request.selection.lookup
        files = [StagedFile(path="design.md", kind="brief", lines=lines)]
        files += [StagedFile(path=path, kind="excerpt", lines=lines) for path in request.selection.diff or ()]
        scope = globs and Scope(globs=globs, folders=dict.fromkeys(globs, 1), digest=f"{globs} {pull.head}")
        material = Material(title=pull.title, commit=pull.head, files=files, scope=scope)
        material.needs_approval = bool(files[1:] or scope)
        material.files += filter(None, [answers_file(carried, str)])
        candidates = {role: [route] for role, route in ROUTES.items()}
        earlier, self._carried = [item.as_earlier() for item in carried.items], carried
        disclosure = Disclosure(material=material, terms=Terms(), candidates=candidates, most_calls=8, earlier=earlier)
        commits = {"head": pull.head, "merge_base": pull.base, "config_commit": pull.base}
        return disclosure, StagedRequest(
            command_line=comment_for(request),
            base_branch=pull.base_branch,
            routes=disclosure.routes,
            digest=disclosure.digest(),
            names_hosts=True,
            **commits,
        )

    def named_as_today(self, routes, journal):
        return routes

    def narrower_command(self, request, disclosure):
        return ""

    def decisions_folder(self, material):
        return "docs/decisions"

    def convene(self, disclosure):
        return Cast({role: SimpleNamespace(route=route) for role, route in ROUTES.items()}, [])

    def reconvene(self, disclosure, journal):
        return self.convene(disclosure), disclosure.material

    def run(self, disclosure, cast, debate_id, listener, journal):
        carried, material = self._carried, disclosure.material
        outcome = Outcome(id=debate_id, started="2026-01-01T00:00:00+00:00", disclosure=disclosure)
        outcome.answers, outcome.last_number = carried.answers, carried.last_number + 3
        self._history.witness.check_send(disclosure, int(debate_id), len(journal.entries))
        for step in STEPS[len(journal.entries) :]:
            if material.scope and step == "defence":
                served = StagedFile(path=material.scope.globs[0], kind="lookup", ranges=[(1, 9)])
                listener(Served(material.model_copy(update={"files": [*material.files, served]})))
            if not self._history.vendor_answers():
                return outcome.model_copy(update={"failure": Failure(cause="A vendor failed.", resumable=True)})
            journal.write(JournalEntry(seat="defender", step=step))
        # Two earlier items still stand, and the rest were fixed. Of the new ones the first is proposed for the log.
        outcome.items = [item.model_copy(update={"carried": "standing"}) for item in carried.items[-3:-1]]
        for offset, (category, ruling) in enumerate(
            [("consensus", "accept"), ("disputed", "accept"), ("consensus", "reject")], 1
        ):
            name, ruled = f"Item{debate_id}x{offset}", Ruled(by=VOICE, ruling=ruling, reason="")
            id = f"O{carried.last_number + offset}"
            outcome.items.append(Item(id=id, category=category, title=name, decision=name, by=VOICE, ruled=ruled))
        return outcome.model_copy(update={"status": "complete"})


def run_job(history, due):
    api, job = DirectApi(history), QuietJob(history)
    try:
        bot = Bot(PullConversation(api, 1, job.woken_by, made_ready=job.made_ready), job)
    except ReviewbotError:
        return
    Dispatcher(bot, api, lambda: nullcontext(StandInWorkspace(history, bot.pull))).run(due)
