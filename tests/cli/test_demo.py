import json

import pytest

from reviewbot.cli.commands.demo import CHECKED_SOURCE, DOC, SOURCE
from reviewbot.request import MODES


def consensus(scratch):
    items = json.loads((scratch / "debate/debate.json").read_text())["items"]
    return {item["id"]: item["evidence"] for item in items if item["category"] == "consensus"}


@pytest.mark.parametrize("mode", [mode for mode in MODES if mode != "check"])
def test_the_demo_goes_from_request_to_record_and_says_what_is_recorded(desk, tmp_path, mode):
    scratch = tmp_path / "scratch"
    run = desk.run("demo", "--mode", mode, "--out", scratch)

    assert run.code == 0
    assert "The replies are recorded ones" in run.out
    assert "Request to share" in run.out and "on the deny list" in run.out and "rotate it" in run.out
    assert "repair" not in run.err
    assert len(list(scratch.glob("docs/adr/0003-*.md"))) == 1
    key = (scratch / SOURCE).read_text().split('"')[1]
    assert key not in run.out + "".join(path.read_text() for path in (scratch / "debate").iterdir())


def test_the_demo_catches_a_wrong_premise_and_a_conflict_only_while_the_look_ups_show_them(desk, tmp_path):
    scratch = tmp_path / "scratch"
    caught = desk.run("demo", "--out", scratch).out
    assert "**The design is wrong about the code.**" in caught and "**This conflicts with a recorded" in caught

    for evidence in (scratch / "src/signup.py", *scratch.glob("docs/adr/0002-*")):
        evidence.write_text("Nothing to see.\n")
    desk.git("-C", scratch, "commit", "--message=Remove the evidence", "src/signup.py", "docs/adr")
    missed = desk.run("demo", "--out", scratch).out
    assert "is wrong about" not in missed and "conflicts with" not in missed


def test_the_demo_shows_a_suggestion_a_follow_up_and_its_record(desk, tmp_path):
    run = desk.run("demo", "--out", tmp_path / "scratch")
    (record,) = (tmp_path / "scratch").glob("docs/adr/0003-*.md")

    assert "\n-Each link can be used only once.\n+" in run.out and record.read_text().strip() in run.out
    assert "Cap reset mails" in record.read_text().partition("not decisions")[2]


def test_editing_a_quoted_line_stops_its_item_being_verified(desk, tmp_path):
    scratch, quoted = tmp_path / "scratch", "Each link can be used only once."
    desk.run("demo", "--out", scratch)
    before = consensus(scratch)
    (scratch / DOC).write_text((scratch / DOC).read_text().replace(quoted, "Each link can be used twice."))
    desk.run("demo", "--out", scratch)

    resting_on_it = {id for id, evidence in before.items() if any(e["sentence"] == quoted for e in evidence)}
    assert resting_on_it
    assert set(consensus(scratch)) == set(before) - resting_on_it


def test_the_check_shows_a_breach_only_while_the_code_has_it_and_records_nothing(desk, tmp_path):
    scratch = tmp_path / "scratch"
    run = desk.run("demo", "--mode", "check", "--out", scratch)
    assert run.code == 0 and "5 met, 1 broken, 1 not in this change." in run.out and "repair" not in run.err
    assert "The replies are recorded ones" in run.out and len(list(scratch.glob("docs/adr/*"))) == 1

    source = scratch / CHECKED_SOURCE
    source.write_text(source.read_text().replace("[1, 5, 25, 125]", "[1, 2]"))
    assert "4 met, 1 broken" in desk.run("demo", "--mode", "check", "--out", scratch).out


def test_the_demo_leaves_other_folders_alone(desk):
    assert "holds other files" in desk.run("demo", "--out", desk.root).err
