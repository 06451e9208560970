"""The Action's surroundings without sockets, git or models, so that a history takes a fraction of a second."""

import hashlib
from contextlib import nullcontext
from types import SimpleNamespace
from unittest.mock import patch

from reviewbot.action import main, workspace
from reviewbot.action.comments.state import StagedRequest
from reviewbot.action.github.client import Api, GitHubError
from reviewbot.action.job import Job, Trigger
from reviewbot.channels.roles import Cast
from reviewbot.comment_commands import parse_comment
from reviewbot.config import ROLES, Config
from reviewbot.debate.asking.journal import JournalEntry
from reviewbot.debate.events import Served
from reviewbot.debate.later.told import answers_file
from reviewbot.model.disclosure import Disclosure, Line, Material, Scope, StagedFile, Terms
from reviewbot.model.item import Item, Recheck, Ruled, Voice
from reviewbot.model.outcome import Failure, Outcome
from reviewbot.model.quote import Quote
from reviewbot.request import comment_for
from reviewbot.route import Route
from tests.support.github.hub import Hub
from tests.support.github.pull import BOT
from tests.support.github.routing import Call, Refusal, match
from tests.support.github.storage import Change

ROUTES = {role: Route(name=role, vendor=f"{role}-maker") for role in ROLES}
STEPS = ("attack", "defence")
VOICE = Voice(name="defender", vendor="defender-maker")
NEW_ITEMS = [  # the first is proposed for the log
    ("consensus", "accept", "log"),
    ("disputed", "accept", "log"),
    ("consensus", "reject", "log"),
    ("consensus", "accept", "issue"),
    ("consensus", "accept", "pr"),
]
RECURRING = "A follow-up that later debates raise again"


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
        return self.trees[self.branch(commit) or commit].get(path)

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

    def merge_base(self, one, other):
        return one

    def distance(self, *_):
        return 0, 1

    def changes(self, *_):
        return [Change("design.md", "added", "0" * 40, "@@ -0,0 +1 @@\n+A design")]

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

    def auto_setting(self):
        return "auto"

    def auto_request(self, *_):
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

    def log_folders(self):
        return ["docs/decisions"]

    def convene(self, disclosure):
        return Cast({role: SimpleNamespace(route=route) for role, route in ROUTES.items()}, [])

    def reconvene(self, disclosure, journal):
        return self.convene(disclosure), disclosure.material

    def run(self, disclosure, cast, debate_id, listener, journal):
        carried, material = self._carried, disclosure.material
        outcome = Outcome(id=debate_id, started="2026-01-01T00:00:00+00:00", disclosure=disclosure)
        outcome.answers, outcome.last_number = carried.answers, carried.last_number + len(NEW_ITEMS)
        outcome.first_debate = carried.first_debate
        self._history.witness.check_send(disclosure, int(debate_id), len(journal.entries))
        for step in STEPS[len(journal.entries) :]:
            if material.scope and step == "defence":
                served = StagedFile(path=material.scope.globs[0], kind="lookup", ranges=[(1, 9)])
                listener(Served(material.model_copy(update={"files": [*material.files, served]})))
            if not self._history.vendor_answers():
                return outcome.model_copy(update={"failure": Failure(cause="A vendor failed.", resumable=True)})
            journal.write(JournalEntry(seat="defender", step=step))
        # Two earlier items still stand, and the last recorded one may have been reversed. The rest are dropped.
        outcome.items = [item.model_copy(update={"carried": "standing"}) for item in carried.items[-4:-2]]
        for item in [item for item in carried.items[:-4] + carried.items[-2:] if item.recorded][-1:]:
            if self._history.chance(0.5):
                outcome.fixed.append(item.model_copy(update={"recheck": Recheck(status="replaced")}))
        quote = Quote(path="design.md", line=1, sentence="A design", commit=material.commit)
        for offset, (category, ruling, destination) in enumerate(NEW_ITEMS, 1):
            name, ruled = f"Item{debate_id}x{offset}", Ruled(by=VOICE, ruling=ruling, reason="")
            item = Item(id=f"O{carried.last_number + offset}", category=category, title=name, by=VOICE, ruled=ruled)
            item.decision, item.destination, item.evidence = name, destination, [quote]
            if destination == "issue" and all(other.title != RECURRING for other in outcome.all_items):
                item.title = RECURRING
            outcome.items.append(item)
        return outcome.model_copy(update={"status": "complete"})


def run_job(history, phase):
    """The Action's real entry point, in these surroundings."""
    stand_ins = {"Job": lambda _: QuietJob(history), "Api": lambda *_: DirectApi(history)}
    with (
        patch.multiple(main, **stand_ins),
        patch.object(workspace, "open_workspace", lambda _, __, pull: nullcontext(StandInWorkspace(history, pull))),
    ):
        main.run_action(phase, {})
