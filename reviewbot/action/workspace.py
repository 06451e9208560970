"""Everything slow: git, the configuration and the channels. Only a run that has a use for it imports it."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Literal, TypeVar

from reviewbot import pipeline, planning, resuming
from reviewbot.action.comments.state import StagedRequest
from reviewbot.action.github import calls, client
from reviewbot.action.github.client import Api
from reviewbot.action.github.ended_records import as_it_stands
from reviewbot.action.job import Job
from reviewbot.action.rules.thread import Pull
from reviewbot.channels.checkup import Checkup
from reviewbot.channels.host import Host
from reviewbot.channels.roles import Cast
from reviewbot.comment_commands import parse_comment
from reviewbot.config import CONFIG_PATH, Config, parse_config
from reviewbot.debate.asking.journal import Journal
from reviewbot.debate.events import Listener
from reviewbot.errors import ConfigError, UsageError
from reviewbot.material.design.choosing import changes_a_design
from reviewbot.material.git import GitError, Remote
from reviewbot.material.log.finding import Logs, find_logs
from reviewbot.material.redaction import Redactor
from reviewbot.material.sources import Commits
from reviewbot.model.disclosure import Disclosure, Material
from reviewbot.model.item import Item
from reviewbot.model.outcome import History, Outcome
from reviewbot.request import Request
from reviewbot.route import Route

T = TypeVar("T")
AutoSetting = Literal["auto", "auto_check"]


class Workspace:
    def __init__(self, api: Api, job: Job, pull: Pull, folder: Path) -> None:
        self._api, self._pull = api, pull
        self._remote = Remote(f"{job.repository_url}.git", job.token, folder / "repository.git")
        self.host = Host(job.environment, folder / "host", in_action=True, read_trusted=self._read_trusted)

    @cached_property
    def config(self) -> Config:
        return parse_config(self._read_trusted(CONFIG_PATH))

    def stage(self, request: Request, history: History) -> tuple[Disclosure, StagedRequest]:
        pull = self._pull
        merge_base, source = self._merge_base, self._source
        self._setting = planning.Setting(self.config, source, self.host, pull.title, pull.description, history)
        disclosure = self._patiently(lambda: pipeline.plan(request, self._setting))
        return disclosure, StagedRequest(
            command_line=planning.redacted_command(request, disclosure.terms),
            head=pull.head,
            base_branch=pull.base_branch,
            merge_base=merge_base,
            config_commit=self._config_commit,
            routes=disclosure.routes,
            digest=disclosure.digest(),
            names_hosts=True,
            has_note=bool(request.note.strip()),
        )

    def named_as_today(self, routes: Sequence[Route], journal: Journal) -> list[Route]:
        return resuming.named_as_today(routes, journal, self._setting)

    def auto_setting(self) -> AutoSetting | None:
        """Which setting asks for a request on this pull request, if one does."""
        config = self.config
        if config.auto is None and config.auto_check is None:
            return None
        changes = self._patiently(lambda: self._source.changes(required=True))
        if changes_a_design(changes, config):
            return None if config.auto is None else "auto"
        if config.auto_check is None or not changes:
            return None
        from reviewbot.material.check.base import Base

        description = self._pull.description
        is_due = self._patiently(lambda: Base(self._source, config, changes).is_worth_a_check(description))
        return "auto_check" if is_due else None

    def auto_request(self, key: AutoSetting) -> Request:
        return parse_auto(getattr(self.config, key) or "", key)

    def narrower_command(self, request: Request, disclosure: Disclosure) -> str:
        return planning.narrower_command(request, disclosure)

    def decisions_folder(self, material: Material) -> str:
        return self._logs().nearest(doc.path for doc in material.design)

    def log_folders(self) -> list[str]:
        self._patiently(lambda: self._remote.fetch([self._config_commit], "--depth=1"))
        return self._logs().folders

    def _logs(self) -> Logs:
        paths = [path for path, entry in self._remote.tree(self._config_commit).items() if entry.kind != "folder"]
        return find_logs(self.config, paths, self._read_trusted)

    def redact(self, text: str) -> str:
        return Redactor(self.config.redaction, self.host.secrets(self.config)).scrub(text)

    def convene(self, disclosure: Disclosure) -> Cast:
        """A scope is fetched first, so that trouble with git spends neither the label nor a probe."""
        if scope_files := self._setting.scope_files:
            self._patiently(scope_files.load)
        return pipeline.convene(disclosure, self._setting)

    def reconvene(self, disclosure: Disclosure, journal: Journal) -> tuple[Cast, Material]:
        """Also all that the saved replies had looked up. Raises before any probe if they no longer fit."""
        material = self._patiently(lambda: resuming.rehearse(disclosure, self._setting, journal.entries)).material
        return resuming.reconvene(disclosure, self._setting, journal), material

    def run(self, disclosure: Disclosure, cast: Cast, debate_id: str, listener: Listener, journal: Journal) -> Outcome:
        return pipeline.run(disclosure, cast, self._setting, debate_id=debate_id, listener=listener, journal=journal)

    def examine(self) -> Checkup:
        from reviewbot.channels.doctor import examine

        return examine(self.config, self.host)

    @cached_property
    def _merge_base(self) -> str:
        return calls.get_merge_base(self._api, self._pull.base, self._pull.head)

    @cached_property
    def _source(self) -> Commits:
        commits = [self._merge_base, self._config_commit, self._pull.head]
        self._patiently(lambda: self._remote.fetch(commits, "--depth=1"))
        settle = cache(partial(as_it_stands, self._api))
        return Commits(self._remote, self._merge_base, self._pull.head, self._base_tip, settle)

    @property
    def _base_tip(self) -> str:
        """Where decisions are read. GitHub does not keep a pull request's `base.sha` up to date."""
        on_default = self._pull.base_branch == self._pull.default_branch
        return self._config_commit if on_default else calls.get_branch_head(self._api, self._pull.base_branch)

    @cached_property
    def _config_commit(self) -> str:
        """The default branch as it is now. A re-run's GITHUB_SHA is old, and a label event's is the author's."""
        return calls.get_branch_head(self._api, self._pull.default_branch)

    def _read_trusted(self, path: str) -> bytes | None:
        return self._patiently(lambda: self._remote.read(self._config_commit, path))

    def _patiently(self, read: Callable[[], T]) -> T:
        for pause in client.PAUSES[:2]:
            try:
                return read()
            except GitError:
                self.host.sleep(pause)
        return read()


def parse_auto(flags: str, key: AutoSetting) -> Request:
    """The setting is what would follow `/debate`. People may well write that word too."""
    cause, advice = "It must hold the flags of a debate.", ""
    try:
        request = parse_comment(f"/debate {' '.join(flags.splitlines()).strip().removeprefix('/debate')}")
        if isinstance(request, Request) and key == "auto":
            return request
        if isinstance(request, Request) and request.mode in ("review", "check"):
            return request._replace(mode="check")
        if isinstance(request, Request):
            cause = "It always asks for a check, so it takes no other `--mode`."
    except UsageError as error:
        cause, advice = error.cause, f"{error.next_step} "
    example = f'An example is `{key} = "--diff --lookup src/"`.'
    raise ConfigError(f"`{key}` in `{CONFIG_PATH}` cannot be used. {cause}", advice + example)


@contextmanager
def open_workspace(api: Api, job: Job, pull: Pull) -> Iterator[Workspace]:
    for inner in (Item, Disclosure, Outcome):  # or pydantic builds each schema anew for every model that holds it
        inner.model_rebuild()
    with tempfile.TemporaryDirectory(prefix="reviewbot-", dir=job.temporary, ignore_cleanup_errors=True) as folder:
        workspace = Workspace(api, job, pull, Path(folder))
        with pipeline.stop_on_signals(workspace.host):
            yield workspace
