import json
import shutil
from pathlib import Path

import pytest

from reviewbot.report.decisions import FOLLOW_UPS, REVERSED, recorded_ids
from tests.material.log.logs import NYGARD
from tests.support.models import DOC, DOC_PATH, anchor, attack, defence, ruling


def test_some_items_now_and_more_later_go_into_one_file(desk):
    folder = desk.debate().folder
    desk.run("record", folder, "O3", "--yes")
    assert "The decision on O3." in desk.log and "The decision on O1." not in desk.log

    desk.run("record", folder, "--yes")
    assert "Already recorded" in desk.run("record", folder, "--yes").out
    assert len(list(desk.root.glob("docs/decisions/*"))) == 1
    assert [desk.log.count(f"The decision on O{n}.") for n in (1, 2, 3, 4)] == [1, 0, 1, 0]


def test_a_person_confirms_item_by_item(desk):
    screen = desk.sit_down("record", desk.debate().folder)
    screen.answer("Record O1?", "n")
    screen.answer("Record O3?", "y")
    screen.answer("Your decision on O2", "")
    screen.answer("Your decision on O4", "s")

    assert screen.finish() == 0
    assert "The decision on O3." in desk.log and "The decision on O1." not in desk.log


def test_a_folded_finding_is_not_asked_about_and_the_hint_names_those_that_are(desk, models):
    rulings = [ruling("O1"), ruling("O2", "reject"), ruling("O3", evidence="reasoned", minor=True)]
    models.script(defence=[defence(*rulings, ruling("O4", evidence="reasoned"))])
    debate = desk.debate()
    assert "records O1, and asks about O2 and O4." in debate.out

    screen = desk.sit_down("record", debate.folder)
    screen.answer("Record O1?", "n")
    screen.answer("Your decision on O2", "s")
    screen.answer("Your decision on O4", "s")
    assert screen.finish() == 0


def stored_items(folder):
    return {item["id"]: item for item in json.loads((folder / "debate.json").read_text())["items"]}


def test_a_person_rules_on_the_open_items(desk):
    folder, key = desk.debate().folder, "ghp_" + "Zq7x" * 3 + "9fK2mW4vB8nR1tY6cH3jD5sL"
    screen = desk.sit_down("record", folder, "O2", "O4")
    screen.answer("Your decision on O2", "yes")
    screen.wait_for("Type one of these letters: a, w, t, d, s.")
    screen.answer("Your decision on O2", "w")
    screen.answer("Your decision:", f"Evict {{id}} with {key} for @octocat.")
    screen.answer("in these words?", "y")
    screen.answer("Your decision on O4", "a")

    assert screen.finish() == 0
    assert "### O2. Evict \\{id\\} with \\[REDACTED:" in desk.log and "`@octocat`" in desk.log
    assert "### O4. The decision on O4." in desk.log and desk.log.count("- Decided by") == 2
    assert key not in desk.log + "".join(path.read_text() for path in folder.glob("*.*"))
    assert [(item["category"], item["recorded"]) for item in stored_items(folder).values()] == [
        ("consensus", False),
        ("disputed", True),
        ("consensus", False),
        ("unresolved", True),
    ]


def test_a_dismissal_is_kept_at_once_and_recorded_only_if_it_is_named(desk):
    folder = desk.debate().folder
    desk.run("record", folder, "--yes")
    screen = desk.sit_down("record", folder)
    screen.answer("Your decision on O2", "d")
    screen.answer("Why", "Too rare.")
    screen.wait_for("Your decision on O4")
    screen.process.kill()
    screen.finish()

    assert stored_items(folder)["O2"]["closed"]["text"] == "Too rare."
    assert "Already recorded" in desk.run("record", folder, "--yes").out and "O2" not in desk.log
    desk.run("record", folder, "O2", "--yes")
    assert "Too rare." in desk.log and "- Dismissed by" in desk.log


def test_a_record_that_was_lost_is_written_again_only_if_its_items_are_named(desk):
    folder = desk.debate().folder
    desk.run("record", folder, "--yes")
    next(desk.root.glob("docs/decisions/*")).unlink()

    assert "Already recorded: O1, O3." in desk.run("record", folder, "--yes").out and not desk.log
    desk.run("record", folder, "O1", "--yes")
    assert "The decision on O1." in desk.log


def test_a_record_takes_the_logs_next_free_number_and_keeps_it(desk):
    desk.write({"docs/ADR/0009-use-queues.md": NYGARD})
    desk.commit()
    folder = desk.debate().folder
    desk.write({"docs/ADR/0010-waiting.md": NYGARD})
    desk.git("switch", "--create", "waiting")
    desk.commit()
    desk.git("update-ref", "refs/remotes/origin/reviewbot/decisions-1-1001", "HEAD")
    desk.git("switch", "main")
    desk.run("record", folder, "O1", "--yes")
    renamed = (desk.root / "docs/ADR/0011-cache-user-profiles.md").rename(desk.root / "docs/ADR/0011-expiry.md")
    desk.run("record", folder, "--yes")

    assert len(list(desk.root.glob("docs/ADR/*"))) == 2
    assert renamed.read_text().startswith("# 11. Cache user profiles\n") and "### O3" in renamed.read_text()


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [(["O2", "--yes"], "Choose from O1, O3."), (["01", "--yes"], "not a finding's id"), ([], "no terminal")],
)
def test_nothing_unconfirmed_or_disputed_is_recorded(desk, arguments, advice):
    run = desk.run("record", desk.debate().folder, *arguments)

    assert (run.code, desk.log) == (2, "")
    assert advice in run.err


@pytest.mark.parametrize(
    ("stored", "advice"), [("", "not a debate"), ("[]", "not a debate"), ('{"version": 2}', "newer reviewbot")]
)
def test_a_file_that_is_no_debate_is_refused(desk, stored, advice):
    desk.write({"out/debate.json": stored})

    assert advice in desk.run("record", "out", "--yes").err


def test_a_version_1_debate_opens_whole(desk):
    """The stored file is never regenerated: it stands for what users have."""
    stored = Path(shutil.copy(Path(__file__).parents[1] / "model/frozen/c8dc923/debate.json", desk.root.parent))
    run = desk.run("record", stored, "--yes")

    assert run.code == 0
    for item in json.loads(stored.read_text())["items"]:
        assert (item["decision"] in desk.log) == (item["category"] == "consensus")


def test_follow_ups_are_listed_apart_and_a_correction_only_goes_in_if_it_is_named(desk, models):
    rulings = [ruling("O1"), ruling("O2", "reject"), ruling("O3", destination="pr"), ruling("O4", destination="issue")]
    models.script(defence=[defence(*rulings)])
    folder = desk.debate().folder
    assert desk.run("track", folder, "O2", "Warm it later.").code == 0
    desk.run("record", folder, "--yes")

    decisions, _, follow_ups = desk.log.partition(FOLLOW_UPS)
    assert recorded_ids(decisions) == {"O1"} and "Warm it later." in follow_ups and "The decision on O4." in follow_ups
    assert "O3" not in desk.log and "Already recorded" in desk.run("record", folder, "--yes").out
    desk.run("record", folder, "O3", "--yes")
    assert recorded_ids(desk.log) == {"O1", "O3"}


def test_an_options_debate_of_the_last_release_records_what_lost_and_what_is_at_stake(desk):
    frozen = Path(__file__).parents[1] / "model/frozen/fe3aa63/options"
    folder = Path(shutil.copytree(frozen, desk.root.parent / "options"))
    stored = json.loads((folder / "debate.json").read_text())
    (id,) = (item["id"] for item in stored["items"] if item["concludes"])
    desk.run("decide", folder, id)
    desk.run("record", folder, id, "--yes")

    assert f"### {id}. Choose: " in desk.log and stored["details"]["question"][:30] in desk.log
    assert desk.log.count("- Not chosen: ") == len(stored["details"]["options"]) - 1
    assert stored["details"]["choice"]["if_wrong"][:30] in desk.log and "What would change the choice" in desk.log


def test_a_chain_of_debates_has_one_record_which_drops_what_the_design_reverses(desk, models):
    first = desk.debate().folder
    desk.run("record", first, "O1", "--yes")
    desk.write({DOC_PATH: DOC.replace("Entries never expire.", "Nothing is kept.")})
    models.script(
        attack=[attack(earlier=[{"id": "O1", "status": "replaced", "anchors": [anchor("Nothing is kept.")]}])]
    )
    second = desk.debate("--after", first).folder
    desk.run("record", second, "--yes")

    assert len(list(desk.root.glob("docs/decisions/*"))) == 1 and recorded_ids(desk.log) == {"O3"}
    assert "The decision on O1." in desk.log.partition(REVERSED)[2] and "status: accepted" in desk.log
    assert all("Already recorded" in desk.run("record", folder, "--yes").out for folder in (first, second))
