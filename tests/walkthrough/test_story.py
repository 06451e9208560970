"""docs/walkthrough.md says what really happens. If this fails, mend the page and run scripts/render_pictures.py."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

from reviewbot.cli.commands.demo import EXAMPLE, SOURCE, create_example
from reviewbot.config import CONFIG_PATH
from tests.walkthrough.pages import pages
from tests.walkthrough.story import DATA, RECORD, Recordings, walk_through

DOCS = Path(__file__).parents[2] / "docs"


def test_a_design_goes_from_its_pull_request_to_its_record_and_the_check_of_its_code(tmp_path):
    seen = walk_through(tmp_path)

    assert [item.id for item in seen.first_debate.items if item.blocks] == ["O1", "O2", "O3", "O4"]
    assert [item.id for item in seen.second_debate.fixed] == ["O1", "O2", "O3", "O5"]
    assert not any(item.blocks for item in seen.second_debate.items)
    assert "Accepted" in seen.record
    assert [number for number in range(1, 9) if f"### O{number}." in seen.record] == [1, 3]
    assert len(seen.issues) == 2
    statuses = sorted(requirement.status for requirement in seen.check.requirements)
    assert statuses == ["broken", *["met"] * 5, "missing", "unchecked"]
    assert set(pages(seen)) == {picture.stem for picture in (DOCS / "pictures").glob("*.png")}


def test_the_same_steps_work_at_a_terminal(tmp_path):
    project, models = tmp_path / "shop", Recordings(tmp_path / "models")
    create_example(project)
    (project / CONFIG_PATH).parent.mkdir()
    (project / CONFIG_PATH).write_text(models.config())
    commands = re.findall(r"(?m)^reviewbot (.*)", (DOCS / "walkthrough.md").read_text())

    def git(*arguments):
        subprocess.run(
            ["git", "-c", "user.name=a", "-c", "user.email=a@example.com", *arguments], cwd=project, check=True
        )

    def type_next(count):
        for _ in range(count):
            words = shlex.split(commands.pop(0), comments=True)
            words += ["--yes"] if words[0] in ("debate", "apply", "record") else []
            done = subprocess.run(
                [sys.executable, "-m", "reviewbot", *words], cwd=project, capture_output=True, text=True
            )
            assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    models.play(EXAMPLE / "replies/review.jsonl")
    type_next(5)
    git("checkout", SOURCE)
    models.play(DATA / "second-debate.jsonl")
    type_next(2)
    assert "### O3." in (project / RECORD).read_text()

    git("add", "docs")
    git("commit", "--message=Design the password reset")
    (project / SOURCE).write_text((DATA / "reset.py.txt").read_text())
    models.play(DATA / "check.jsonl")
    assert "1 broken" in type_next(1)
    assert commands == []
