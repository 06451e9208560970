"""A finished debate, and the record that it gets in a log."""

from datetime import UTC, datetime

from reviewbot.model.disclosure import Disclosure, Material, StagedFile, Terms
from reviewbot.model.item import Item, Voice
from reviewbot.model.outcome import Outcome
from reviewbot.report.conventions import OUR_LAYOUT, LogFolder
from reviewbot.report.decisions import record_title
from reviewbot.report.links import Links
from reviewbot.report.recording import Confirmation, RecordChange, settled

ATTACKER, DEFENDER = Voice(name="attacker", vendor="a"), Voice(name="defender", vendor="b")
WHEN = datetime(2026, 3, 5, tzinfo=UTC)
ON_A_PULL = Confirmation("maintainer", WHEN, 12, "https://github.example/a/b/pull/12", "proposed")
OURS = "2026-03-04-pr12-cache-user-profiles-7f3a.md"


def agreed(id, **fields):
    return Item(
        **{"title": f"Fault {id}", "decision": f"Expire {id}.", **fields}, id=id, category="consensus", by=ATTACKER
    )


def debate_of(*items, title="Cache user profiles", mode="review", **fields):
    material = Material(title=title, commit="c0ffee12", files=[StagedFile(path="docs/cache.md", kind="brief")])
    disclosure = Disclosure(material=material, terms=Terms(mode=mode), candidates={}, most_calls=0)
    known = {"id": "7f3a", "started": "2026-03-04", "status": "complete", "summary": "Reads are slow. Cache them."}
    return Outcome(**known | fields, items=list(items), disclosure=disclosure)


DEBATE = debate_of(agreed("O1"), agreed("O2"), agreed("O10"))


def add(existing, *ids, debate=DEBATE, confirmation=ON_A_PULL, layout=OUR_LAYOUT):
    links = Links("https://github.example/a/b", "c0ffee12") if confirmation.pull_url else Links()
    change = RecordChange(debate, ids, confirmation, links)
    return change.apply("docs/adr/0002-a.md", existing or change.start(layout))


def accepted(text):
    return settled(text, "accepted", None)


def folder_of(files):
    names = [path.removeprefix("log/") for path in files if path.startswith("log/")]
    return LogFolder("log", names, lambda path: files[path].encode() if path in files else None)


def new_record(files, debate=DEBATE, elsewhere=()):
    """The name and text that the debate's first item gets in the log among `files`."""
    log = folder_of(files)
    name = log.new_name(OURS, "2026-03-05", record_title(debate), elsewhere)
    return name, add(None, "O1", debate=debate, layout=log.layout(name))
