"""What a rendered page hides is not sent."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewbot.errors import InputError
from reviewbot.material.design.hidden import without_hidden
from tests.material.projects import DOC, InMemory, sent

# Each text holds HID where no reader sees it, and SEEN where one does.
TEXTS = {
    "md": [
        "SEEN <!-- HID --> SEEN",
        "<!--\nHID\n\n```\n-->\nSEEN <!-- HID\nHID --> SEEN",
        "- SEEN\n\n  <!-- HID\n\n  HID -->",
        "SEEN\n\n<!-- HID, never closed\n\nHID",
        "Write `<!-- SEEN -->` so.\n\n```html\n<!-- SEEN -->\n```\n\na \\<!-- SEEN --> b",
        "An <!-- open one, SEEN.\n\nSEEN --> here.",
        "<!--> SEEN <!---> SEEN",
        '[//]: # (HID)\n[comment]: <> "HID"\n[HID in a label]: #\n\nSEEN',
        "[a]: https://SEEN.example\n[b]: https://HID.example\n\nSee [the page][A].\n\n[SEEN]: #summary",
        "SEEN[^1]\n\n[^1]: SEEN as a note\n[^2]: HID as a note,\nHID still",
        "<?HID\n\nHID ?>\n\nSEEN <![CDATA[ HID ]]> <!X HID> `<?SEEN ?>` and List<? extends SEEN>",
        "```\n[//]: # (SEEN)\n```\n\n{/* SEEN */}",
    ],
    "mdx": ["SEEN {/* HID\n\nHID */} SEEN"],
    "rst": [
        "SEEN\n\n.. HID\n   HID\n\n   HID\n\nSEEN",
        "Title\n=====\n..\n   HID\n.. HID: one colon\nSEEN",
        "..\n\n   SEEN, as a quotation",
        ".. note:: SEEN\n\n   .. HID\n\n   SEEN\n\n.. _SEEN: x\n.. [1] SEEN\n.. |SEEN| replace:: x",
        "Write it so::\n\n   .. SEEN\n\n.. code-block:: rst\n\n   .. SEEN\n\n.. HID",
        "A sentence that wraps\n.. SEEN on.\n\n... SEEN",
        "- SEEN\n\n  .. HID\n- SEEN\n.. HID",
    ],
    "adoc": [
        "SEEN\n// HID\nSEEN // SEEN\n/// SEEN",
        "////\nHID\n\n----\n////\nSEEN",
        "SEEN\n\n////\nHID, never closed",
        "[source]\n----\n// SEEN\n////\n----\n// HID\n\n```go\n// SEEN\n```\n\n....\n// SEEN\n....",
        "Title\n-----\n// HID\nSEEN",
        "[comment]\nHID\nHID\n\nSEEN\n\n[comment]\n--\nHID\n\nHID\n--\nSEEN",
    ],
    "org": ["# HID\n* SEEN\n** COMMENT HID\nHID\n*** HID\n** SEEN\n* HID :noexport:\nHID\n* SEEN"],
    "tex": ["SEEN 5\\% SEEN % HID\n\\iffalse HID \\fi SEEN\n\\end{document}\nHID"],
    "typ": ["SEEN // HID\n/* HID\nHID"],
    "html": ["<p>SEEN</p><!-- HID --><script>HID</script><style>HID</style><pre><!-- HID -->SEEN</pre>"],
    "wiki": ["SEEN <!-- HID --> <nowiki><!-- SEEN --></nowiki> <includeonly>HID</includeonly>"],
    "textile": ["SEEN\n\n###. HID\nHID\n\nSEEN"],
    "rdoc": ["SEEN\n--\nHID\n++\nSEEN"],
    "pod": ["SEEN\n\n=for comment HID\n\nSEEN"],
    "texi": ["SEEN @c HID\n@code{SEEN} a@@c SEEN\n@ignore\nHID\n@end ignore"],
    "txt": ["// SEEN\n.. SEEN\n<!-- SEEN -->"],
}


@pytest.mark.parametrize(("suffix", "text"), [(suffix, text) for suffix, texts in TEXTS.items() for text in texts])
def test_hidden_text_is_blanked_and_the_rest_stays_on_its_line(suffix, text):
    visible = without_hidden(f"{text}\n", f"a.{suffix}").text
    assert "HID" not in visible
    assert [line.count("SEEN") for line in visible.split("\n")] == [n.count("SEEN") for n in f"{text}\n".split("\n")]


PIECES = sorted({line for texts in TEXTS.values() for text in texts for line in text.split("\n")} | {"\r", "\t", "\f"})


@settings(max_examples=200, derandomize=True)
@given(st.lists(st.sampled_from(PIECES), max_size=10), st.sampled_from(sorted(TEXTS)))
def test_blanking_only_removes_characters_and_keeps_every_line(pieces, suffix):
    text = "\n".join(pieces) + "\n"
    for line, visible in zip(text.split("\n"), without_hidden(text, f"a.{suffix}").text.split("\n"), strict=True):
        characters = iter(line)
        assert all(character in characters for character in visible)


def test_people_are_told_how_much_was_blanked_and_which_comment_never_closes():
    material = InMemory({}, {DOC: "# Cache\n<!-- one\ntwo -->\n\n<!-- oops\n\nEntries never expire.\n"}).gather()
    assert "expire" not in sent(material)[DOC]
    assert f"`{DOC}` opens a comment at line 5" in material.caveats[0]
    assert "on 4 of 7 lines" in material.caveats[1]


def test_a_doc_that_is_hidden_whole_is_refused_with_the_line_to_fix():
    with pytest.raises(InputError, match="opens a comment at line 2"):
        InMemory({}, {DOC: "\n<!-- oops\n# Cache\n"}).gather()
