"""`reviewbot init`: write the workflow and a commented configuration, and say what is left to do."""

import json
import re
from importlib import metadata, resources
from pathlib import Path

from reviewbot.config import CONFIG_PATH
from reviewbot.errors import InputError, UsageError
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
_DEBATE = "Comment `/debate` on a pull request that changes a design doc."


def init(folder: Path, action: str | None) -> str:
    """Set up the repository that holds `folder`. Returns the text to print."""
    if action is not None and not re.fullmatch(r"\w[\w.-]*/[\w./-]+@[\w./+-]+", action, re.ASCII):
        raise UsageError(f"`{action}` does not name an action.", "Write it as `--action OWNER/REPO@REF`.")
    named, action = action, action or _installed_from() or _UNKNOWN_ACTION
    root = project_root(folder)  # GitHub looks for workflows only at the top
    files = {
        WORKFLOW_PATH: _starter("debate.yml").replace(_ACTION_IN_STARTER, action),
        CONFIG_PATH: _starter("reviewbot.toml"),
    }
    created, done = _create_all(root, files)
    steps = [*(_pinning_advice(action) if WORKFLOW_PATH in created else []), _ADD_SECRETS, _MERGE_FIRST, _DEBATE]
    if named and WORKFLOW_PATH not in created:
        steps.insert(0, f"The workflow was kept, so set its two `uses:` lines to `{named}` by hand.")
    return "\n".join([*done, "", "Next:", *(f"{number}. {step}" for number, step in enumerate(steps, 1))])


def init_skill(folder: Path) -> str:
    """Write the one skill in each place where an agent looks for it. Returns the text to print."""
    _, done = _create_all(project_root(folder), dict.fromkeys(SKILL_PATHS, _starter("SKILL.md")))
    advice = "It needs `reviewbot` on PATH, and a key or login of another vendor: `reviewbot doctor` checks."
    return "\n".join([*done, "", "Next: ask Claude Code or Codex for a design debate.", advice])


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
