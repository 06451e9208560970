"""`reviewbot init`: write the workflow and a commented configuration, and say what is left to do."""

import json
import re
from importlib import metadata, resources
from pathlib import Path

from reviewbot.config import CONFIG_PATH, MAX_CONFIG_BYTES, Config, parse_config
from reviewbot.errors import ConfigError, InputError, UsageError
from reviewbot.material.git import project_root

WORKFLOW_PATH = ".github/workflows/debate.yml"
SKILL_PATHS = [f"{home}/skills/reviewbot-design-debate/SKILL.md" for home in (".claude", ".agents")]  # .agents: Codex
_ACTION_IN_STARTER = "OWNER/reviewbot@<ref>"
_UNKNOWN_ACTION = f"OWNER/reviewbot@{'0' * 40}"
_ADD_SECRETS = (
    "Add the keys of two vendors as repository secrets (Settings > Secrets and variables > Actions), or run:\n"
    "     gh secret set OPENAI_API_KEY\n"
    "     gh secret set ANTHROPIC_API_KEY"
)
_MERGE_FIRST = "Merge the workflow into the default branch first: GitHub runs comment workflows only from there."
_DOCTOR = "Comment `/debate doctor` on any pull request to see which models answer."
_DEBATE = "Comment `/debate` on a pull request that changes a design doc."
_SET_AUTO = f'Set `auto = "--diff --lookup"` in `{CONFIG_PATH}`, above its first `[table]`.'
_EVENTS = "types: [labeled, closed]"
_AUTO_EVENTS = "types: [labeled, closed, opened, ready_for_review]"
_CLOSED_AFTER_A_DEBATE = re.compile(r"(?m)^( +)(.*labels\.\*\.name, 'debated'\))")  # in `concurrency`, and in `if`
_OPENED = (
    "(github.event.action == 'opened' || github.event.action == 'ready_for_review') && !github.event.pull_request.draft"
)


def init(folder: Path, action: str | None, *, auto: bool = False) -> str:
    """Set up the repository that holds `folder`. Returns the text to print."""
    if action is not None and not re.fullmatch(r"\w[\w.-]*/[\w./-]+@[\w./+-]+", action, re.ASCII):
        raise UsageError(f"`{action}` does not name an action.", "Write it as `--action OWNER/REPO@REF`.")
    named, action = action, action or _installed_from() or _UNKNOWN_ACTION
    root = project_root(folder)  # GitHub looks for workflows only at the top
    config, config_advice = _existing_config(root)
    workflow, settings = _starter("debate.yml").replace(_ACTION_IN_STARTER, action), _starter("reviewbot.toml")
    files = {
        WORKFLOW_PATH: _with_auto_events(workflow) if auto or _offers_debates(config) else workflow,
        CONFIG_PATH: settings.replace("# auto = ", "auto = ") if auto else settings,
    }
    created, done = _create_all(root, files)
    if auto and _add_auto_events(root / WORKFLOW_PATH):
        done[0] = f"Updated {root / WORKFLOW_PATH}: it now also runs when a pull request opens or leaves draft"
    if auto and CONFIG_PATH not in created and not _offers_debates(config):
        config_advice.append(_SET_AUTO)
    pinning = _pinning_advice(action) if WORKFLOW_PATH in created else []
    steps = [*config_advice, *missing_events_advice(root, config), *pinning]
    steps += [_ADD_SECRETS, _MERGE_FIRST, _DOCTOR, _DEBATE]
    if named and WORKFLOW_PATH not in created:
        steps.insert(0, f"The workflow was kept, so set its two `uses:` lines to `{named}` by hand.")
    return "\n".join([*done, "", "Next:", *(f"{number}. {step}" for number, step in enumerate(steps, 1))])


def init_skill(folder: Path) -> str:
    """Write the one skill in each place where an agent looks for it. Returns the text to print."""
    _, done = _create_all(project_root(folder), dict.fromkeys(SKILL_PATHS, _starter("SKILL.md")))
    advice = "It needs `reviewbot` on PATH, and a key or login of another vendor: `reviewbot doctor` checks."
    return "\n".join([*done, "", "Next: ask Claude Code or Codex for a design debate.", advice])


def missing_events_advice(root: Path, config: Config) -> list[str]:
    """`auto` and `auto_check` do nothing unless the workflow runs when a pull request opens."""
    workflow = _read(root / WORKFLOW_PATH)
    if not (_offers_debates(config) and workflow) or re.search(r"\b(opened|ready_for_review)\b", workflow):
        return []
    key = "auto" if config.auto is not None else "auto_check"
    return [
        f"`{key}` is set, but `{WORKFLOW_PATH}` does not run when a pull request opens. Run `reviewbot init --auto`."
    ]


def _offers_debates(config: Config) -> bool:
    return config.auto is not None or config.auto_check is not None


def _existing_config(root: Path) -> tuple[Config, list[str]]:
    """The configuration, or else the defaults and what is wrong with it."""
    try:
        with (root / CONFIG_PATH).open("rb") as file:
            return parse_config(file.read(MAX_CONFIG_BYTES + 1)), []
    except ConfigError as error:
        return Config(), [str(error)]
    except OSError:
        return Config(), []


def _with_auto_events(workflow: str) -> str:
    newline = "\r\n" if "\r\n" in workflow else "\n"
    return _CLOSED_AFTER_A_DEBATE.sub(rf"\1\2 ||{newline}\1{_OPENED}", workflow.replace(_EVENTS, _AUTO_EVENTS))


def _add_auto_events(path: Path) -> bool:
    """Change only the events and the two conditions of an existing workflow. False if it has the events already."""
    workflow = _read(path)
    if re.search(r"\bready_for_review\b", workflow):
        return False
    if _EVENTS not in workflow or len(_CLOSED_AFTER_A_DEBATE.findall(workflow)) != 2 or path.is_symlink():
        raise InputError(
            f"`{path}` differs too much from the workflow that `init` writes for the events to be added to it.",
            "Move it away, run `reviewbot init --auto` again, and copy your own changes into the new file.",
        )
    try:
        path.write_bytes(_with_auto_events(workflow).encode(errors="surrogateescape"))
    except OSError as error:
        raise InputError(f"`{path}` could not be written: {error.strerror}.", "Make it writable.") from None
    return True


def _read(path: Path) -> str:
    """Text that can be written back byte for byte. Empty if there is no such file."""
    try:
        return path.read_bytes().decode(errors="surrogateescape")
    except OSError:
        return ""


def _create_all(root: Path, files: dict[str, str]) -> tuple[list[str], list[str]]:
    """The paths that were new, and a line on each file."""
    created = [path for path, text in files.items() if _create(root / path, text)]
    done = [f"Wrote {root / path}" if path in created else f"Kept {root / path}: it already exists" for path in files]
    return created, done


def _starter(name: str) -> str:
    return (resources.files("reviewbot.cli") / "starter" / name).read_text(encoding="utf-8")


def _installed_from() -> str | None:
    """This very commit as an action, if reviewbot was installed from a git URL on GitHub."""
    try:
        origin = json.loads(metadata.distribution("reviewbot").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    repository = re.fullmatch(r"\w+://(?:[^/]*@)?github\.com/([\w.-]+/[\w.-]+?)(?:\.git)?/?", origin.get("url", ""))
    return f"{repository[1]}@{origin['vcs_info']['commit_id']}" if repository and "vcs_info" in origin else None


def _create(path: Path, text: str) -> bool:
    if path.is_symlink() or path.exists():
        return False
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        advice = "Check that its folder can be created and written to, then run this again."
        raise InputError(f"`{path}` could not be written: {error.strerror}.", advice) from None
    return True


def _pinning_advice(action: str) -> list[str]:
    if action == _UNKNOWN_ACTION:
        return [f"In the workflow's two `uses:` lines, replace `{action}` with reviewbot's repository and a commit."]
    if not re.search(r"@[0-9a-f]{40}$", action):
        return [
            f"Pin `{action}` to a full commit SHA in the workflow: it gets your keys, and a tag or branch can move."
        ]
    return []
