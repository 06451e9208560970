"""Scripted debates in which the models agree on edits."""

from tests.support.models import DOC_PATH, anchor, attack, defence, final, objection, ruling

NEVER, HOURLY = "Entries never expire.", "Entries expire after an hour."
FIRST_READ = "The cache is filled on the first read of each profile."
OWN_COPY = "Each web process keeps its own copy in memory."


def edit(old=NEVER, new=HOURLY, path=DOC_PATH):
    return {"path": path, "old": old, "new": new}


def with_edits(*edits):
    """One agreed finding for each edit."""
    ids = [f"O{number}" for number in range(1, len(edits) + 1)]
    return {
        "attack": [attack(*(objection(f"Fault {id}") for id in ids))],
        "defence": [defence(*(ruling(id, edit=one, destination="pr") for id, one in zip(ids, edits, strict=True)))],
        "final": [final(**dict.fromkeys(ids, "agree"))],
    }


# O1 has an edit, O2 is disputed, O3 is agreed and O4 is minor.
FOUR_FINDINGS = {
    "attack": [
        attack(
            objection("Entries go stale"),
            objection("Cold start", [anchor(FIRST_READ, 6)]),
            objection("Memory use", [anchor(OWN_COPY, 7)]),
            objection("A typo", verdict="ship"),
        )
    ],
    "defence": [
        defence(
            ruling("O1", edit=edit("never expire", "expire after an hour")),
            ruling("O2", "reject", anchors=[anchor(FIRST_READ, 6)]),
            ruling("O3", anchors=[anchor(OWN_COPY, 7)]),
            ruling("O4", minor=True, destination="pr"),
        )
    ],
    "final": [final(O1="agree", O2="dispute", O3="agree", O4="agree")],
}
