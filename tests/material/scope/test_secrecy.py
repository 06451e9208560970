"""Whatever is asked, no answer holds, or depends on, anything that is redacted or outside the scope."""

import random
import string
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewbot.config import Config
from reviewbot.material.redaction import Redactor
from reviewbot.material.scope import Lookup, limits
from tests.material.projects import DESIGN, DOC
from tests.material.scope.asking import ROOM, holding, loaded, served, token
from tests.support.github.storage import Entry

# With this pattern a secret can be any text at all: code, a word that is searched for, or part of a mark.
CONFIG = {"redaction": {"patterns": ["«(?P<secret>[^«»\n]+)»"]}}
WORDS = ["retry", "def retry():", "class Job:", "Job", "(", ") {", ";", "red", "TED:cus", "]", "=", " ", "Σ", "x" * 99]
PATHS = ["a.py", "b.py", "job.py", "c.js", "d.c", "e.go", "tests/f.py", "docs/g.md"]
words = st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map("".join)
secrets = st.lists(st.sampled_from(WORDS), max_size=9).map(lambda parts: f"r{''.join(parts)}y")
rows = st.lists(
    words.map(lambda text: (text, text)) | st.tuples(secrets, secrets).map(lambda two: [f"«{one}»" for one in two]),
    max_size=3,
)
asked = st.sampled_from([*WORDS, *PATHS, "Job.retry", "«r", "«[", "y»", "m]»", "[REDACTED:custom]", "rret", ""]) | words
lookups = st.builds(
    Lookup, st.sampled_from(["search", "search", "define", "read", "list"]), asked, st.sampled_from(["", "", "*.py"])
)


@settings(max_examples=150)
@given(
    st.dictionaries(st.sampled_from(PATHS), st.lists(rows, min_size=1, max_size=4), min_size=3),
    st.lists(lookups, max_size=8),
    st.sampled_from([(2, 10**6), (40, 60), (40, 10**6)]),
    st.sampled_from([400, ROOM]),
)
def test_no_answer_depends_on_a_redacted_value(files, more, caps, room):
    one, other = (
        {path: "".join("".join(part[side] for part in row) + "\n" for row in lines) for path, lines in files.items()}
        for side in (0, 1)
    )
    redact = Redactor(Config(**CONFIG).redaction).redact
    alike = [path for path in files if redact(one[path]) == redact(other[path])]
    libraries = [holding({path: texts[path] for path in alike}, config=CONFIG) for texts in (one, other)]
    assert libraries[0].map() == libraries[1].map()
    with pytest.MonkeyPatch.context() as patch:  # low caps, so that a few small files reach them
        patch.setattr(limits, "MAX_MATCHED_FILES", caps[0])
        patch.setattr(limits, "MAX_MATCHED_BYTES", caps[1])
        everything = [Lookup("search", "retry"), Lookup("define", "retry"), Lookup("define", "Job.retry"), *more]
        first = [libraries[0].answer(lookup, {}, room) for lookup in everything]
        # In the other order, so that nothing depends on what was asked before either.
        assert first == [libraries[1].answer(lookup, {}, room) for lookup in reversed(everything)][::-1]


def test_a_right_guess_at_a_key_looks_like_a_wrong_one():
    library = holding({"a.py": f"KEY = '{token(1)}'\n"})
    guesses = [token(1), token(1)[:5], f"KEY = '{token(1)[:1]}", token(2), "KEY = 'x", "KEY = '[", "token]"]
    assert {library.answer(Lookup("search", guess), {}, ROOM).note for guess in guesses} == {"No hits in the scope."}


def test_nothing_outside_the_scope_is_returned_or_told_from_what_does_not_exist(project):
    outside = ["private/zebra.py", "src/zebra.pem", "src/zebra/.env", "src/denied_zebra.py", "src/zebra.png"]
    hidden = dict.fromkeys(outside, "def hidden():\n    return 'okapi'\n")
    hidden |= {"src/zebra.py": Entry("120000", "../private/zebra.py"), "src/zebra.dat": b"okapi\0\0\1"}
    code = f"def shown():\n    return '{token(1)}'\n"
    project.change({"src/a.py": code, f"src/{token(2)}/b.py": code}, {DOC: f"{DESIGN}<!-- okapi -->\n"})
    options = {"config": {"deny": ["denied_*"]}, "staged": project.gather().files}
    without = loaded(project, "src", "docs", **options)
    if hasattr(project, "hub"):
        project.head = project.hub.commit({**hidden, DOC: f"{DESIGN}<!-- okapi -->\n"})
    else:
        project.commit(hidden)
    library = loaded(project, "src", "docs", **options)
    assert library.map() == without.map()

    generator = random.Random(1)
    texts = [*hidden, DOC, "src/a.py", "hidden", "shown", "okapi", "def", "return", "zebra", token(1), token(2)]
    texts += [
        "src",
        "private",
        "",
        "*",
        "**",
        ".",
        "..",
        "/",
        "./",
        "../",
        "src/../",
        ".git/config",
        *string.punctuation,
    ]
    seen = []
    for _ in range(3_000):
        text, within = ("".join(generator.choices(texts, k=generator.choice(k))) for k in ((1, 1, 2, 3), (0, 0, 1, 2)))
        lookup = Lookup(generator.choice(["search", "read", "define", "list"]), text, within)
        found = library.answer(lookup, {}, ROOM)
        assert found == without.answer(lookup, {}, ROOM)
        seen.append(f"{found.note} {served(found)}")
    everything = "\n".join(seen)
    assert "def shown" in everything and not any(word in everything for word in ("okapi", "zebra", "hidden", "ghp_"))


def test_a_debate_without_lookups_does_not_import_the_package():
    code = (
        "import sys, reviewbot.pipeline, reviewbot.cli.commands.debate, reviewbot.action.workspace; print(*sys.modules)"
    )
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "reviewbot.material.gather" in modules and "reviewbot.material.scope" not in modules
