"""What a check is held to, what it is refused for, and that a refusal costs nothing."""

import random
import re
import shlex

import pytest

from reviewbot.material.limits import MAX_CHECKED_DIFF_BYTES, MAX_RECORD_BYTES
from tests.debate.modes.scripts import CODE, CODE_PATH, checked
from tests.support.models import DOC, DOC_PATH


def record(title, decision="Keep it so.", status="Accepted", more=""):
    return f"# {title}\n\n{more}\n\n## Status\n\n{status}\n\n## Decision\n\n{decision}\n"


@pytest.fixture
def check(desk, models):
    def run(base, change, *arguments):
        desk.write(base)
        desk.commit()
        desk.git("checkout", "-b", "change")
        desk.write(change)
        desk.git("add", "--all")
        desk.git("commit", "--allow-empty", "--message=Change")
        return desk.run("debate", *arguments, "--mode", "check", "--yes", "--out", desk.out)

    models.script(attack=[checked()])
    return run


def sent(run, kind):
    return [file["path"] for file in run.stored["disclosure"]["material"]["files"] if file["kind"] == kind]


def test_binding_records_go_with_those_that_name_a_changed_file_first_and_amendments_follow(check, models):
    log = {
        "docs/adr/0001-mail.md": record("Mail"),
        "docs/adr/0002-profiles.md": record("Profiles", f"`{CODE_PATH}` keeps no names."),
        "docs/adr/0003-old.md": record("Old", "A replaced rule.", "Superseded by 0001"),
        "docs/adr/0004-names.md": record("Names", "First names may stay.", more="Amends: [P](0002-profiles.md)"),
    }
    run = check(log, {CODE_PATH: CODE})

    assert sent(run, "record") == ["docs/adr/0002-profiles.md", "docs/adr/0004-names.md", "docs/adr/0001-mail.md"]
    assert 'It amends ["docs/adr/0002-profiles.md"]' in models.received and "A replaced rule" not in models.received
    assert "1 other record" in run.report and not sent(run, "brief")


@pytest.mark.parametrize("flags", [[], ["--diff", "src/"]])
def test_a_change_cannot_move_its_own_target(check, models, flags):
    path = "docs/adr/0001-names.md"
    change = {
        DOC_PATH: DOC.replace("never expire", "live one hour"),
        path: record("Names", "Keep no names.", "Superseded"),
        "docs/adr/0002-new.md": record("Anything goes"),
        CODE_PATH: CODE,
    }
    run = check({path: record("Names", "Keep no names.")}, change, DOC_PATH, *flags)
    rules, _, diff = models.received.partition("## The change")

    assert "5 | Entries never expire." in rules and "5+| Entries live one hour." in diff and "one hour" not in rules
    assert sent(run, "record") == [path] and "+| Superseded" in diff and '"title": "Anything goes"' not in diff
    assert f"also edits `{path}` and `{DOC_PATH}`" in run.report
    assert ("Not checked: 1 changed file" in run.report) == bool(flags)


def test_with_base_the_rules_are_read_there_even_on_the_default_branch(desk, models):
    desk.commit()
    desk.write({DOC_PATH: DOC.replace("never expire", "live one hour"), CODE_PATH: CODE})
    desk.commit()
    models.script(attack=[checked()])
    desk.debate("--mode", "check", "--yes", "--base", "HEAD~1")

    assert "5 | Entries never expire." in models.received


def test_a_spec_folder_is_read_whole_with_the_records_that_amend_it(check):
    spec = {f"specs/001-cache/{name}.md": f"# {name}\n\nDo the {name}.\n" for name in ("tasks", "plan", "spec")}
    amendment = {"docs/adr/0001-a.md": record("A", more="Amends: [Plan](../../specs/001-cache/plan.md)")}
    run = check(spec | amendment, {CODE_PATH: CODE}, "specs/001-cache")

    assert sent(run, "brief") == [f"specs/001-cache/{name}.md" for name in ("spec", "plan", "tasks")]
    assert sent(run, "record") == [*amendment]


def test_of_a_large_log_the_closest_records_go_and_the_report_counts_the_rest(check, models):
    log = {f"docs/adr/{n:04}-a.md": record(f"Rule {n}", "Send mail by day. " * 300) for n in range(1, 100)}
    log["docs/adr/0050-a.md"] = record("Profiles", "Cached profiles never expire. " * 200)
    run = check(log, {CODE_PATH: CODE})
    records = sent(run, "record")

    assert records[0] == "docs/adr/0050-a.md" and sum(len(log[path]) for path in records) <= MAX_RECORD_BYTES
    assert f"{99 - len(records)} more decisions" in run.report and "Rule 99" in models.received


def test_records_are_redacted_blanked_and_denied_like_any_file(check, desk, models):
    token = "ghp_" + "a1B2c3" * 6
    desk.configure('deny = ["*-private.md"]')
    log = {
        "docs/adr/0001-a.md": record(f"Use {token}", f"Sign in with {token}. <!-- a hidden aside -->"),
        "docs/adr/0002-private.md": record("Private", "A confidential rule."),
    }
    run = check(log, {CODE_PATH: CODE})

    everything = models.received + run.file("debate.json") + run.out + run.err
    assert not any(text in everything for text in (token, "hidden aside", "confidential"))
    assert "not checked against `docs/adr/0002-private.md`" in run.report


@pytest.mark.parametrize(
    ("base", "change", "arguments", "named"),
    [
        ({}, {}, [DOC_PATH], "Nothing has changed"),
        ({}, {DOC_PATH: DOC + "More.\n"}, [DOC_PATH], "no code"),
        ({}, {".env": "A=1\n"}, [DOC_PATH], "deny list"),
        ({}, {CODE_PATH: CODE}, [], "no decision record"),
        ({"docs/adr/0001-a.md": record("A", status="Proposed")}, {CODE_PATH: CODE}, [], "`docs/adr/`"),
        ({}, {CODE_PATH: CODE}, ["docs/design/cash.md"], f"Did you mean `{DOC_PATH}`"),
        ({}, {CODE_PATH: CODE, "docs/design/new.md": DOC}, ["docs/design/new.md"], "not in the base"),
        ({"docs/design/a.pdf": "%PDF-1"}, {CODE_PATH: CODE}, ["docs/design/a.pdf"], "`docs/design/a.pdf`"),
        ({"docs/design/a.md": b"caf\xe9 au lait"}, {CODE_PATH: CODE}, ["docs/design/a.md"], "UTF-8"),
        ({"docs/design/a.md": "\n"}, {CODE_PATH: CODE}, ["docs/design/a.md"], "empty"),
        ({}, {CODE_PATH: CODE}, ["https://github.com/acme/rfcs/blob/main/a.md"], "this repository"),
        ({}, {CODE_PATH: CODE}, ["description"], "its own description"),
    ],
)
def test_bad_input_gets_its_cause_and_no_call(check, models, base, change, arguments, named):
    run = check(base, change, *arguments)

    assert run.code == 2 and named in run.err and not models.calls("probe")


@pytest.mark.parametrize(
    "shares",
    [
        {"src/a.py": 1.2},
        {"src/a.py": 1.2, "b.py": 1.2},
        {"data/rows.csv": 6, "src/a.py": 0.1},
        {f"{folder}/{name}.py": 0.3 for folder in ("api", "web/app", "web/lib") for name in "ab"},
        {f"f{number}.py": 0.1 for number in range(12)},
    ],
)
def test_a_diff_that_is_too_large_is_refused_with_a_command_that_fits(check, desk, models, shares):
    def text(path, share):
        words = random.Random(path).choices(["one", "two", "six", "ten"], k=int(share * MAX_CHECKED_DIFF_BYTES / 100))
        return "".join(f"{f'{word} ' * 25}\n" for word in words)

    run = check({}, {path: text(path, share) for path, share in shares.items()}, DOC_PATH)
    assert run.code == 2 and not models.calls("probe")

    narrower = shlex.split(re.search(r"`reviewbot debate (.*)`", run.err)[1])
    assert "check" in narrower and desk.run("stage", *narrower, "--out", desk.out).code == 0
