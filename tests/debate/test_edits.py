"""Placing agreed edits, and splitting a rewrite into edits."""

import random

import pytest

from reviewbot.debate.edits import edits_for, place_edits
from reviewbot.debate.patch import revise
from reviewbot.model.disclosure import Line, StagedFile
from reviewbot.model.item import Edit, Item, Severity, Stance, Voice

VOICE = Voice(name="attacker", vendor="acme")
TEXT = "One two.\nThree four.\n\nFive two.\n"


def doc(sent=TEXT, stored=None, path="doc.md", **fields):
    lines = [Line(number, text) for number, text in enumerate(sent.split("\n")[:-1], 1)]
    return StagedFile(path=path, kind="brief", lines=lines, original=(stored or sent).encode(), **fields)


def item(old, new, path="doc.md", position="agree", **fields):
    stances = [Stance(by=VOICE, position=position)]
    return Item(title="A fault", by=VOICE, stances=stances, edit=Edit(path=path, old=old, new=new), **fields)


def placed(one, file=None):
    place_edits([one], [file or doc()])
    return one


def made(text, *edits):
    lines = text.splitlines(keepends=True)
    for edit in sorted(edits, key=lambda edit: -edit.first):
        assert "".join(lines[edit.first - 1 : edit.last]) == edit.old
        lines[edit.first - 1 : edit.last] = [edit.new]
    return "".join(lines)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("four", "4", (2, 2, "Three 4.\n")),
        ("two.\r\nThree", "2.\r\n3", (1, 2, "One 2.\n3 four.\n")),
        ("Three four.", "", (2, 2, "")),
        ("Three four.\n", "", (2, 2, "")),
        ("Three four.\n", "Three.", (2, 2, "Three.\n")),
        (" four.\n", "", (2, 2, "Three\n")),
    ],
)
def test_an_edit_is_widened_to_whole_lines(old, new, expected):
    edit = placed(item(old, new)).edit
    assert (edit.first, edit.last, edit.new) == expected


@pytest.mark.parametrize(
    ("one", "file", "why"),
    [
        (item("six", "6"), doc(), "not found"),
        (item("\n\n", "6"), doc(), "not found"),
        (item("two", "2"), doc(), "more than once"),
        (item("aa", "b"), doc("aaa\n"), "more than once"),
        (item("four", "four"), doc(), "already"),
        (item("Three", "Three four."), doc(), "already"),
        (item("four", "4", "src/a.py"), doc(), "not for a doc"),
        (item("four", "4"), doc(commit="base"), "not for a doc"),
        (item("four", "4"), doc(in_repository=False), "not for a doc"),
        (item("four", "4", "a.ipynb"), doc(path="a.ipynb"), "notebook"),
        (item("four", "4"), doc(stored=TEXT.replace("\n", "\r")), "carriage return"),
        (item("Key", "The key"), doc("Key [REDACTED:token]\n", "Key hunter2\n"), "redacted"),
        (item("four", "[REDACTED:token]"), doc(), "redacted"),
        (item("One.\n\nTwo.", "Both."), doc("One.\n\nTwo.\n", "One.\n<!-- x -->\nTwo.\n"), "hidden comment"),
        *((item("four", f"fo{hidden}ur"), doc(), "cannot see") for hidden in "\r\0\x1b\u202e\u200b\u2028"),
    ],
)
def test_an_edit_with_no_safe_place_is_dropped_with_the_reason(one, file, why):
    assert placed(one, file).edit is None and why in one.edit_dropped


def test_only_an_agreed_edit_is_kept_and_the_worse_finding_wins_an_overlap():
    disputed = item("One", "1", position="dispute", severity=Severity.DROP)
    slight, grave = item("Three", "3", severity=Severity.LOW), item("four", "4", severity=Severity.HIGH)
    place_edits([disputed, slight, grave], [doc()])
    assert (disputed.edit, disputed.edit_dropped, slight.edit) == (None, "", None)
    assert "overlaps" in slight.edit_dropped and grave.edit.new == "Three 4.\n"


def test_a_later_debate_moves_an_edit_with_its_lines_and_drops_one_that_was_made_or_rewritten():
    def later(text):
        return placed(placed(item("Three four.", "Three four.\nMore.")), doc(text)).edit

    assert later(f"Zero.\n{TEXT}").first == 3
    assert later(TEXT.replace("four.", "four.\nMore.")) is None
    assert later(TEXT.replace("Three", "Not Three")) is None


def random_text(chance, pieces):
    return "".join(chance.choices(["a", "b", "c", "缓", " ", "`", "\n", "\n"], k=pieces))


def test_placing_any_edit_replaces_its_text_and_nothing_else():
    chance, kept = random.Random(1), 0
    for _ in range(3_000):
        text = f"Start\n{random_text(chance, 25)}\n"
        start = chance.randrange(len(text))
        old, new = text[start : start + chance.randint(1, 12)], random_text(chance, chance.randint(0, 6))
        if edit := placed(item(old, new), doc(text, text.replace("\n", chance.choice(["\n", "\r\n"])))).edit:
            kept += 1
            before, after = text[:start], text[start + len(old) :]
            allowed = {before + new + after, f"{before}{new}\n{after}" if old.endswith("\n") else None}
            allowed.add(before + after.removeprefix("\n") if not new and before[-1:] in "\n" else None)
            assert made(text, edit) in allowed - {text} and edit.new[-1:] in ("", "\n")
    assert kept > 1_000


def test_the_edits_of_any_rewrite_give_the_draft_and_each_stands_once():
    chance = random.Random(2)
    for _ in range(500):
        old = [chance.choice(["", "", "same", f"line {n}"]) for n in range(chance.randint(0, 7))] + ["end"]
        new = [kept for line in old for kept in chance.choice([[line], [line], [], ["new", line], [line, ""], ["x"]])]
        text, draft = "\n".join(old) + "\n", "\n".join([*new, "last"]) + "\n"
        edits = edits_for(doc(text), revise(doc(text), draft).changes)
        assert made(text, *edits) == draft
        assert all(f"\n{text}".count(f"\n{edit.old}") == 1 for edit in edits)


def test_a_rewrites_edit_never_takes_in_a_redacted_line():
    file = doc("Key [REDACTED:token]\nEnd.\n", "Key hunter2\nEnd.\n")
    (edit,) = edits_for(file, revise(file, "Key [REDACTED:token]\nNew.\nEnd.\n").changes)
    assert (edit.old, edit.new) == ("End.\n", "New.\nEnd.\n")
