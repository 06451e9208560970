"""Keeps every module, name and argument of release 0.1.0 working at its old address. Nothing of ours uses them."""

import sys
from collections.abc import Sequence
from functools import partial, wraps
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

# For each module: the modules that hold its names now, then `Old=New` for each name that changed.
MOVED = {
    "action.answering": "action.handlers.respond action.handlers.refuse_label answer=respond",
    "action.board": "action.bot Board=Bot",
    "action.comment": "action.comments.body",
    "action.conversation": "action.github.conversation Conversation=PullConversation",
    "action.github": "action.github.client",
    "action.job": "Result=JobStatus",
    "action.log": "action.github.log_writer Log=LogWriter",
    "action.progress": "action.debating.progress",
    "action.publishing": "action.debating.publish",
    "action.recording": "action.handlers.choose_items action.handlers.write_log",
    "action.runner": "action.dispatch Runner=Dispatcher",
    "action.running": "action.debating.run Running=DebateRun",
    "action.starting": "action.handlers.start_debate action.handlers.share",
    "action.state": "action.comments.state Reply=BotReply",
    "action.steps": "action.rules.steps Answer=Respond",
    "action.thread": "action.rules.thread",
    "action.tidying": "action.handlers.close_debate action.handlers.refuse_command",
    "action.workbench": "action.workspace Workbench=Workspace open_workbench=open_workspace",
    "channels.claude": "channels.clis.claude",
    "channels.cli": "channels.clis.base",
    "channels.codex": "channels.clis.codex",
    "channels.command": "Command=CommandChannel",
    "channels.copilot": "channels.clis.copilot",
    "channels.cursor": "channels.clis.cursor",
    "channels.events": "channels.clis.events Event=CliEvent",
    "channels.gemini": "channels.clis.gemini",
    "channels.grok": "channels.clis.grok",
    "channels.install": "channels.clis.install",
    "channels.logins": "channels.clis.logins",
    "channels.prompting": "channels.clis.prompting",
    **{f"cli.{name}": f"cli.commands.{name}" for name in ("debate", "demo", "doctor", "init", "stage")},
    "cli.record": "cli.commands.record cli.output",
    "cli.display": "cli.duet_display",
    "config": "Kind=ChannelKind",
    "debate.budget": "debate.asking.budget",
    "debate.checkup": "channels.checkup",
    "debate.earlier": "debate.carryover Docket=EarlierItems",
    "debate.events": "Turn=Replied",
    "debate.evidence": "Exhibits=QuoteChecker",
    "debate.extraction": "debate.asking.extraction",
    "debate.modes.duet": "Answer=QuoteReply",
    "debate.modes.refine": "Workshop=Rewrite",
    "debate.modes.verdict": "Attack=RatedAttack Change=Amendment Decision=RoundVerdict Ledger=AttacksSoFar",
    "debate.person": "debate.events",
    "debate.prompts": "debate.asking.prompts",
    "debate.quote_index": "debate.quotes.index",
    "debate.quote_layout": "debate.quotes.layout",
    "debate.quote_markup": "debate.quotes.markup",
    "debate.quote_sentence": "debate.quotes.sentence",
    "debate.quotes": "debate.quotes.finder",
    "debate.seat": "debate.asking.seat Clerk=SeatServices",
    "debate.session": "Answer=Completion",
    "material.brief": "material.design.brief",
    "material.disclosure": "value route material.terms material.evidence",
    "material.excerpts": "Offer=WantedFile",
    "material.git": "Kind=EntryKind",
    "material.prose": "material.design.prose",
    "material.redaction.spans": "Kind=MarkKind",
    "material.redaction.syntax": "Value=ScannedValue",
    "material.redaction.text": "Text=ScannedText",
    "report.checkup": "report.status",
    "report.progress": "report.status",
}
OLD_ARGUMENTS = {"bot": "board", "workspace": "bench", "open_workspace": "open_bench", "services": "clerk"}


class Forwarder:
    """An import hook. A module in MOVED gains a `__getattr__`, and is made up empty if it no longer exists."""

    def __init__(self, loader: Any = None) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if not name.startswith("reviewbot.") or name.removeprefix("reviewbot.") not in MOVED:
            return None
        spec: Any = PathFinder.find_spec(name, path) or ModuleSpec(name, None)
        spec.loader = Forwarder(spec.loader)
        return spec  # type: ignore[no-any-return]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if self._loader:
            self._loader.exec_module(module)
        vars(module)["__getattr__"] = partial(_forward, module)


def _forward(module: ModuleType, name: str) -> Any:
    words = MOVED[module.__name__.removeprefix("reviewbot.")].split()
    renamed = dict(word.split("=") for word in words if "=" in word)
    if name == "__all__" or not name.startswith("_"):
        homes = [module, *(import_module(f"reviewbot.{word}") for word in words if "=" not in word)]
        if name == "__all__":
            return [*renamed, *(known for home in homes for known in vars(home) if not known.startswith("_"))]
        for home in homes:
            if (now := renamed.get(name, name)) in vars(home):
                return _with_old_arguments(vars(home)[now])
    raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")


def _with_old_arguments(target: Any) -> Any:
    import inspect

    function = target.__init__ if inspect.isclass(target) else target
    if not inspect.isfunction(function) or not OLD_ARGUMENTS.keys() & (now := inspect.signature(function)).parameters:
        return target
    new_names = {old: new for new, old in OLD_ARGUMENTS.items()}

    @wraps(function)
    def as_released(*arguments: Any, **named: Any) -> Any:
        return function(*arguments, **{new_names.get(name, name): value for name, value in named.items()})

    parameters = [each.replace(name=OLD_ARGUMENTS.get(each.name, each.name)) for each in now.parameters.values()]
    vars(as_released)["__signature__"] = now.replace(parameters=parameters)
    return type(target.__name__, (target,), {"__init__": as_released}) if inspect.isclass(target) else as_released


sys.meta_path.insert(0, Forwarder())
