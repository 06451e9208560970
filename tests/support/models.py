"""Three scripted vendors behind real `command` channels, and a design doc for them to argue about."""

import json
import re
import shlex
import shutil
from pathlib import Path

DOC_PATH = "docs/design/cache.md"
DOC = """\
# Cache user profiles

Profile reads make up 80% of the database load.

Entries never expire.
The cache is filled on the first read of each profile.
Each web process keeps its own copy in memory.
Stale avatars are acceptable for up to a day.
"""
HANG, CRASH = "<hang>", "<crash>"


def anchor(quote="Entries never expire.", line=5, path=DOC_PATH):
    return {"path": path, "line": line, "quote": quote}


def objection(title="Entries go stale", anchors=None, **fields):
    return {
        "title": title,
        "scenario": "A renamed user keeps the old name.",
        "alternative": "Expire entries after an hour.",
        "verdict": "defer",
        "anchors": [anchor()] if anchors is None else anchors,
        **fields,
    }


def ruling(id="O1", ruling="accept", evidence="verified", anchors=None, **fields):
    return {
        "id": id,
        "ruling": ruling,
        "evidence": evidence,
        "reason": f"The reason for {id}.",
        "decision": f"The decision on {id}.",
        "prohibits": False,
        "anchors": [anchor()] if anchors is None else anchors,
        **fields,
    }


def attack(*objections, **fields):
    return {"objections": list(objections), "cost_of_inaction": "The database stays busy.", **fields}


def defence(*rulings, **fields):
    return {
        "rulings": list(rulings),
        "contradictions": [],
        "questions": [],
        "cost_of_inaction": "Load grows.",
        **fields,
    }


def final(answers=(), **positions):
    taken = [{"id": id, "position": said, "reason": f"The last word on {id}."} for id, said in positions.items()]
    return {"positions": taken, "answers": list(answers)}


# O1 and O3 reach consensus, O2 is disputed and O4 is unresolved. The judge is not called.
REVIEW = {
    "attack": [attack(*map(objection, ("Entries go stale", "Cold start", "Memory use", "Hit rate")))],
    "defence": [defence(ruling("O1"), ruling("O2", "reject"), ruling("O3"), ruling("O4", "partial", "reasoned"))],
    "final": [final(O1="agree", O2="dispute", O3="agree", O4="agree")],
    "judge": [{"findings": []}],
}
NO_LOOKUPS = {"lookup": [{"lookups": []}]}


EASY = {"attack": [attack(objection())], "defence": [defence(ruling())]}  # one consensus, so the judge is called


class Models:
    """Channels `red` (attacker), `blue` (defender) and `green` (judge), from vendors acme, bolt and core."""

    VENDORS = (("red", "acme"), ("blue", "bolt"), ("green", "core"))

    def __init__(self, folder: Path):
        self.folder, self._calls = folder, {}
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "calls.jsonl").touch()
        self.script()

    def script(self, replies=None, **steps):
        """Replies by step, or by `channel:step`, given in turn; the last one repeats. Other steps have defaults."""
        script = self.folder / "script"
        shutil.rmtree(script, ignore_errors=True)
        script.mkdir()
        for step, turns in {**NO_LOOKUPS, **REVIEW, **(replies or {}), **steps}.items():
            for number, reply in [*enumerate(turns[:-1]), ("last", turns[-1])]:
                (script / f"{step}.{number}").write_text(_in_shell(reply))

    def command(self, name):
        return ["/bin/sh", str(Path(__file__).with_name("scripted_model.sh")), str(self.folder), name]

    def config(self, top="", timeout=60):
        text = f'{top}\n[roles]\nattacker = ["red"]\ndefender = ["blue"]\njudge = ["green"]\n'
        for name, vendor in self.VENDORS:
            command = self.command(name)
            text += f'[channels.{name}]\nkind = "command"\nvendor = "{vendor}"\ncommand = {json.dumps(command)}\n'
            text += f"timeout = {timeout}\n"
        return text

    def calls(self, step=None):
        """Every call of that step, or every call but the probes."""
        lines = (self.folder / "calls.jsonl").read_text().split("\n")[:-1]
        return [c for c in map(self._call, lines) if (c["round"] == step if step else c["round"] != "probe")]

    @property
    def steps(self):
        return [call["round"] for call in self.calls()]

    @property
    def received(self):
        return "\n".join(call["prompt"] for call in self.calls())

    def _call(self, line):
        if line not in self._calls:
            entry = json.loads(line)
            request, _, exports = (self.folder / f"call.{entry.pop('number')}").read_text().partition("\n")
            environment = {
                name: value for name, _, value in re.findall(r"""(?ms)^export (\w+)=(['"])(.*?)\2$""", exports)
            }
            self._calls[line] = {**json.loads(request), **entry, "environment": environment}
        return self._calls[line]


def _in_shell(reply):
    if reply == HANG:
        return "command -p sleep 600"
    if reply == CRASH:
        return "echo 'the scripted model crashed' >&2; exit 1"
    return f"printf '%s\\n' {shlex.quote(reply if isinstance(reply, str) else json.dumps(reply))}"
