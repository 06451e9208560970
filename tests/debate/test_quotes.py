import random
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.quotes import alterations, as_html, copied_lines, rendered_sentences, staged
from reviewbot.debate.quotes.finder import MAX_QUOTE_CHARACTERS, QuoteFinder, stands_in
from reviewbot.model.disclosure import Line, StagedFile

SUFFIXES = ["md", "rst", "adoc", "org", "wiki", "textile", "tex", "typ", "pod", "rdoc"]


def find(quote, text, path="design.md", line=1):
    return QuoteFinder(staged(path, text)).find(quote, line)


def excerpt(*lines, path="cache.py"):
    return QuoteFinder(StagedFile(path=path, kind="excerpt", lines=[Line(*line) for line in lines]))


@pytest.mark.parametrize(
    ("source", "quote"),
    [
        ("Entries **never** _quite_ `expire`.", "Entries never quite expire."),
        ("Entries never expire here.", "Entries **never** `expire` here"),
        ("Entries **never** [expire](a.md) at _all_.", "Entries **never** expire at all."),
        ("Some **bold words here** and more.", "words here** and more"),
        ("See [the `ttl` option](https://x.test/a_(b)) now.", "See the ttl option now."),
        ("Use [the cache][c] and [`Store`] well.\n\n[c]: /a\n[`Store`]: /b", "Use the cache and Store well."),
        ("Entries[^1] never expire here.", "Entries never expire here."),
        ("Press <kbd>Enter</kbd> to<br>go on.", "Press Enter to go on."),
        ("Keep a &lt; b &amp; c\\_d true.", "Keep a < b & c_d true."),
        ("> Entries never\n> expire at all.", "Entries never expire at all."),
        ("> Entries never\n> expire at all.", "> Entries never expire at all."),
        ("- [x] Entries never\n  expire at all.", "Entries never expire at all."),
        ("- **One** thing\n- **Two** things", "- One thing - Two things"),
        ("| Key | **Time** to live |\n|---|---|", "Key | Time to live"),
        ("| Key | Time to live |\n|---|---|", "Key Time to live"),
        ("It’s the “hot” path — always…", 'It\'s the "hot" path - always...'),
        ("Entries\u00a0never\t expire.", "Entries never\nexpire."),
        ("The café ﬁle is ｓｌｏｗ.", unicodedata.normalize("NFD", "The café file is slow.")),
        ("Then entries never expire, sadly.", "“Entries never expire.”"),
        ("Then entries never expire, sadly.", "... entries never expire ..."),
        ("Call `__init__` before `a * b * c` runs.", "Call __init__ before a * b * c runs."),
        ("Retry while x\n> 5 holds true.", "Retry while x > 5 holds true."),
        ("Entries ~~never~~ expire here.", "Entries ~~never~~ expire here."),
        ("缓存条目**永不**过期，\n除非重启。", "缓存条目永不过期, 除非重启"),
        ("使用 `Redis` 保存会话。", "使用Redis保存会话"),
        ("Entries never\n\nexpire at all.", "1 | Entries never\n2 |\n3 | expire at all."),
        ("Entries never\nexpire at all.", "Entries never\n2 | expire at all."),
        ("Entries never\nexpire at all.", "1 | Entries never 2 | expire at all."),
        ("Mail [REDACTED:email] for the key.", "Mail [REDACTED:email] for the key."),
    ],
)
def test_form_is_forgiven(source, quote):
    assert find(quote, source)
    assert stands_in(quote, source)


@pytest.mark.parametrize(
    ("path", "source", "quote"),
    [
        ("a.rst", "Tools **must** read ``a_b`` *first*.", "Tools must read a_b first."),
        (
            "a.rst",
            "See :pep:`8` and :py:func:`open` or `the docs <https://x.test>`__.",
            "See PEP 8 and open or the docs.",
        ),
        ("a.rst", "Ask Sphinx_ or `other tools`_ [1]_ like so::\n\n    x", "Ask Sphinx or other tools like so:"),
        ("a.rst", "It was inspired [2]_ by *them*.", "It was inspired [2] by them."),
        ("a.rst", ".. note:: Entries never\n   expire at all.", "Entries never expire at all."),
        ("a.adoc", "NOTE: Use *one* _big_ `+lock+` and #wait#.", "Use one big `+lock+` and wait."),
        ("a.adoc", "Read https://x.test[the guide^] and <<ttl,the limits>>.", "Read the guide and the limits."),
        ("a.adoc", "Title\n-----\n\nIt is _very_ slow -- too slow.footnote:[So?]", "It is very slow — too slow."),
        ("a.mdx", 'It is <Badge color="red">very slow</Badge> <Icon /> today.', "It is very slow today."),
        (
            "a.org",
            "- Use *one* /big/ =a_b*c= and [[https://x.test][the\n  guide]].[fn:1]",
            "Use one big a_b*c and the guide.",
        ),
        ("a.mediawiki", "** Use '''one''' <code>a &lt; b</code> of [[b.wiki|the rest]].", "Use one a < b of the rest."),
        ("a.wiki", "It is slow<ref>See [https://x.test the old notes] too.</ref> today.", "It is slow today."),
        ("a.wiki", "It is slow<ref>See [https://x.test the old notes] too.</ref> today.", "See the old notes too."),
        ("a.textile", 'bq. Use *one* @a_b@ and "the guide":https://x.test/a.', "Use one a_b and the guide."),
        ("a.tex", r"\item Use \emph{one \texttt{a\_b}} for 5\%~\cite{x} if $n > 2$.", "Use one a_b for 5% if n > 2."),
        ("a.tex", "It is slow\\footnote{Or so\nwe think.} for 1--2 days.", "It is slow for 1–2 days."),
        ("a.typ", '+ Use *one* #emph[big] #link("https://x.test")[guide] at \\$5.', "Use one big guide at $5."),
        ("a.pod", "=item Use B<one I<big>> C<$a-E<gt>b> and L<the guide|a/b>.", "Use one big $a->b and the guide."),
        ("a.rdoc", "Use *one* +a_b+ and {the guide}[https://x.test].", "Use one a_b and the guide."),
        ("a.qmd", "It is **very** slow^[Or so we think.] today.", "It is very slow today."),
        ("a.html", "<p>It is <em>very</em>\nslow &amp; old.</p>", "It is very slow & old."),
        ("a.txt", "* Entries never\n  expire at all.", "Entries never expire at all."),
    ],
)
def test_each_markup_language_is_read(path, source, quote):
    assert find(quote, source, path)
    assert find(source, source, path)


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.org", "Entries +never+ expire here."),
        ("a.org", "# Entries never expire here.\nText."),
        ("a.wiki", "Entries <s>never</s> expire here."),
        ("a.wiki", "<!-- Entries never expire here. -->"),
        ("a.textile", "Entries -never- expire here."),
        ("a.tex", r"Entries \sout{never} expire here."),
        ("a.tex", "Text. % Entries never expire here."),
        ("a.typ", "#strike[Entries never expire here.]"),
        ("a.typ", "Text. /* Entries never expire here. */"),
        ("a.pod", "=for comment\nEntries never expire here.\n\nText."),
        ("a.adoc", "Entries [line-through]#never# expire here."),
    ],
)
def test_what_a_markup_strikes_out_or_hides_verifies_nothing(path, source):
    assert find("Entries never expire here.", source, path) is None
    assert find("Entries expire here.", source, path) is None


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_no_markup_swallows_an_operator(suffix):
    source = "The cost is a / b / c, or d * e * f, or g - h - i, if j = k = l + m + n."
    assert find(source, source, f"a.{suffix}")
    for operator in "/*-=+":
        assert find(source.replace(f" {operator} ", " "), source, f"a.{suffix}") is None


@pytest.mark.parametrize(
    ("source", "quote"),
    [
        ("Entries do not expire here.", "Entries do expire here."),
        ("Entries do not expire here.", "Entries do ... expire here."),
        ("Clients MUST retry the call.", "Clients must retry the call."),
        ("We'll keep the old cache.", "Well keep the old cache."),
        ("The cache is not able to.", "The cache is notable to."),
        ("The cost is a * b bytes.", "The cost is a b bytes."),
        ("The cost is a b bytes.", "The cost is a * b bytes."),
        ("The cost is 2*3*4 bytes.", "The cost is 234 bytes."),
        ("The cost is abc bytes.", "The cost is a*b*c bytes."),
        ("The cost is 2**3 and 2**4.", "The cost is 23 and 24."),
        ("The cost is `*p*` bytes.", "The cost is p bytes."),
        ("Retry while x\n> 5 holds true.", "Retry while x 5 holds true."),
        ("The cost is a\n- b in all.", "The cost is a b in all."),
        ("Use x < 5 retries at most.", "> 5 retries at most"),
        ("So a - b is the total.", "+ b is the total"),
        ("Retry while x >= 5 holds.", "Retry while x > 5 holds."),
        ("Retry while x >= 5 holds.", "= 5 holds"),
        ("Retry while x >= 5 holds.", "Retry while x >"),
        ("Stop if !ready is still true.", "ready is still true"),
        ("The offset is -5 at most.", "The offset is 5 at most."),
        ("The offset is -5 at the most.", "5 at the most"),
        ("Wait for 1.5 seconds each time.", "Wait for 15 seconds each time."),
        ("Wait for 1.5 seconds each time.", "5 seconds each time"),
        ("Wait for about 1.5 seconds.", "Wait for about 1."),
        ("The limit is 1,000 keys.", "The limit is 1"),
        ("The limit is **10**0 keys.", "The limit is 10"),
        ("The loss is 10% at most.", "The loss is 10"),
        ("The limit is 10² keys.", "The limit is 102 keys."),
        ("The limit is 10<sup>2</sup> keys.", "The limit is 102 keys."),
        ("It is unsafe to use here.", "safe to use here"),
        ("It is non-blocking in all cases.", "blocking in all cases"),
        ("So the cache can't grow.", "So the cache can"),
        ("It is written in C++ now.", "It is written in C"),
        ("Set max_retry_count to five.", "Set maxretrycount to five."),
        ("Set max_retry_count to five.", "Set max retry count to five."),
        ("So max_retries is set to five.", "retries is set to five"),
        ("Call init before all else.", "Call __init__ before all else."),
        ("Keep a Vec in each shard.", "Keep a Vec<u8> in each shard."),
        ("Entries ~~never~~ expire here.", "Entries never expire here."),
        ("Entries ~~never~~ expire here.", "Entries expire here."),
        ("~~Entries never expire here.~~", "Entries never expire here."),
        ("<del>Entries never expire here.</del>", "Entries never expire here."),
        ("5 | slow | kept for ever", "6 | slow | kept for ever"),
        ("缓存条目不会过期。", "缓存条目会过期。"),
        ("不能删除缓存条目。", "能删除缓存条目"),
        ("十五秒之后缓存过期。", "五秒之后缓存过期"),
        ("<!-- Entries never expire here. -->\nText.", "Entries never expire here."),
    ],
)
def test_a_changed_word_digit_or_operator_is_not(source, quote):
    assert find(quote, source) is None


@pytest.mark.parametrize(
    "quote",
    [
        "",
        "...",
        "never expire",
        "- never expire",
        "state-of-the-art",
        "缓存条目",
        "[REDACTED:token] [REDACTED:private-key] [REDACTED:email]",
        "key [REDACTED:token] [REDACTED:private-key]",
    ],
)
def test_a_word_or_two_and_redaction_marks_are_no_evidence(quote):
    source = "- never expire... state-of-the-art 缓存条目 key [REDACTED:token] [REDACTED:private-key] [REDACTED:email]"
    assert find(quote, source) is None


def test_a_quote_past_the_limit_is_not_looked_for():
    text = "word " * MAX_QUOTE_CHARACTERS
    assert stands_in(text[:MAX_QUOTE_CHARACTERS], text)
    assert not stands_in(text, text)


def test_removed_lines_verify_nothing():
    finder = excerpt((7, "def get(key):"), (8, "    return load(key, ttl=60)", "-"), (8, "    return load(key)", "+"))
    assert finder.find("return load(key, ttl=60)", 8) is None
    assert finder.find("-|     return load(key, ttl=60)", 8) is None
    assert finder.find("def get(key): return load(key)", 7).line == 7
    assert finder.find("8+|     return load(key)", 8).sentence == "return load(key)"


@pytest.mark.parametrize("path", ["cache.py", "notes.md"])
@pytest.mark.parametrize("between", [" ", "\n...\n", " \3 "])
def test_no_quote_spans_the_gap_between_hunks(path, between):
    finder = excerpt((3, "always check the token"), (40, "unless it is cached"), path=path)
    assert finder.find(f"always check the token{between}unless it is cached", 3) is None
    found = finder.find("unless it is cached", 3)
    assert (found.path, found.lines, found.sentence) == (path, range(40, 41), "unless it is cached")


def test_source_code_holds_no_markup():
    finder = excerpt((1, "total = (price"), (2, "    * count"), (3, "    * rate)"), (4, "f(*args, _x_, b[i](y))"))
    assert finder.find("total = (price * count * rate)", 1)
    assert finder.find("total = (price * count rate)", 1) is None
    assert finder.find("f(*args, _x_, b[i](y))", 4)
    assert finder.find("f(*args, x, b[i](y))", 4) is None


def test_a_short_assignment_is_enough():
    assert excerpt((1, "MAX_RETRIES = 0")).find("MAX_RETRIES = 0", 1)


def test_a_comment_reads_across_its_lines_and_is_shown_as_a_comment():
    finder = excerpt((1, "x = 1"), (2, "// Callers must not"), (3, "// hold the lock here."), (5, "// check(a, b)"))
    assert finder.find("must not hold the lock", 2).line == 2
    assert finder.find("hold the lock here", 3).sentence == "// Callers must not // hold the lock here."
    assert finder.find("check(a, b)", 5).sentence == "// check(a, b)"


def test_a_wrong_line_is_corrected_only_if_the_quote_is_unique():
    text = "Keys expire hourly.\n\nThe cache is shared.\n\nFiller.\n\nThe *cache* is shared.\n"
    for line in (158, None, 0, -3, 3):
        assert find("Keys expire hourly.", text, line=line).line == 1
    assert [find("The cache is shared.", text, line=line).line for line in (3, 7)] == [3, 7]
    assert find("The cache is shared.", text, line=158) is None
    assert stands_in("The cache is shared.", text)


def test_a_repeated_line_is_found_far_down():
    assert find("The cache is shared.", "The cache is shared.\n" * 5_000, line=4_321).line == 4_321


@pytest.mark.parametrize(
    ("source", "quote", "sentence"),
    [
        (
            "First. Clients **MUST NOT**\n[delete](a.md) the `old` keys. Last.",
            "delete the old keys",
            "Clients MUST NOT delete the `old` keys.",
        ),
        ("# Title\nNever, e.g. Redis 7.2, drop a key. More.", "drop a key", "Never, e.g. Redis 7.2, drop a key."),
        ("One. Two is here. Three is there. Four.", "is here. Three is", "Two is here. Three is there."),
        ("- first item\n- keys never\n  expire here\n- last", "never expire here", "keys never expire here"),
        ("| a | b |\n|---|---|\n| ttl | one whole day |", "one whole day", "| ttl | one whole day |"),
        ("前言。客户端禁止在夜间删除缓存条目。结束。", "删除缓存条目", "客户端禁止在夜间删除缓存条目。"),
        (
            "Intro. Clients MUST NOT:\n\n- log keys\n- delete the old keys\n- stop",
            "delete the old keys",
            "Clients MUST NOT: - log keys - delete the old keys",
        ),
        ("Do not:\n\n- log keys\n\nWe delete the old keys.", "delete the old keys", "We delete the old keys."),
        ("```py\nx = 1\nif not ok: drop(all, keys)\n```", "drop(all, keys)", "if not ok: drop(all, keys)"),
    ],
)
def test_evidence_is_the_sources_own_whole_sentence(source, quote, sentence):
    assert find(quote, source).sentence == sentence
    assert find(sentence, source)


def test_a_long_sentence_is_cut_but_keeps_the_quote_and_the_prohibition():
    source = "blah " * 2_000 + "clients MUST NOT " + "ever, " * 60 + "delete the old keys " + "blah " * 2_000
    sentence = find("delete the old keys", source).sentence
    assert sentence.startswith("…") and sentence.endswith("blah…")
    assert "MUST NOT ever" in sentence and "delete the old keys" in sentence
    assert len(sentence) < 750
    assert find(sentence, source)


_WORDS = st.sampled_from(
    [
        *("cache", "entries", "not", "never", "expire", "the", "can't", "15", "1.5", "max_age", "re-read", "café"),
        *("缓存条目", "x > 5", "a * b", "n - 1", "k <= 3", "(soon)", '"hot"', "and/or", "first,"),
    ]
)
_MARKUP = st.sampled_from(
    ["{}"] * 6 + ["**{}**", "*{}*", "_{}_", "`{}`", "***{}***", "[{}](https://x.test/a_b)", "[{}][ref]", "<b>{}</b>"]
)
_PHRASES = st.builds(
    lambda markup, words: markup.format(" ".join(words)), _MARKUP, st.lists(_WORDS, min_size=1, max_size=3)
)


@st.composite
def _paragraphs(draw):
    first, rest = draw(st.sampled_from([("", ""), ("- ", "  "), ("1. ", "   "), ("> ", "> "), ("> * ", ">   ")]))
    phrases = draw(st.lists(_PHRASES, min_size=2, max_size=6))
    wrapped = "".join(f"{phrase}{draw(st.sampled_from([' ', ' ', f'{chr(10)}{rest}']))}" for phrase in phrases)
    return f"{first}Here we say {wrapped}today."


@settings(max_examples=60)
@given(st.lists(_paragraphs(), min_size=1, max_size=3), st.integers(0, 1_000))
def test_every_rendered_or_copied_sentence_verifies_and_no_altered_one(paragraphs, seed):
    text = "\n\nBreak.\n\n".join(paragraphs) + "\n\n[ref]: https://x.test\n"
    file = staged("design.md", text)
    finder, sentences = QuoteFinder(file), rendered_sentences(as_html("design.md", text))
    assert len(sentences) == len(paragraphs)
    for sentence in sentences:
        assert finder.holds(sentence)
        for _, altered in alterations(sentence, random.Random(seed)):
            assert any(altered.lower().rstrip(".") in true.lower() for true in sentences) or not finder.holds(altered)
    for quote, line in copied_lines(file):
        if quote.startswith(("Here", f"{line} | Here")):
            assert finder.holds(finder.find(quote, line).sentence)


_NOISE = st.lists(
    st.sampled_from(
        [
            *"*_`[]()<>|\\~#-+:&;.!'\"\n\n  \0\3…ﬁ½缓\u0301\ud800=@${}/",
            *("ab", "12", "```", "::", "&lt;", ":pep:`1`", "C<", "E<lt>", "<code>", "</code>", "\\emph{", "#emph["),
        ]
    )
).map("".join)


@settings(max_examples=150)
@given(_NOISE, _NOISE, st.sampled_from([*(f"a.{suffix}" for suffix in SUFFIXES), "a.py"]), st.integers(-1, 9))
def test_any_text_around_a_sentence_leaves_it_at_its_line(before, after, path, line):
    text = f"{before}\n\nEntries never expire here.\n\n{after}"
    finder = excerpt(*enumerate(text.split("\n"), 1), path=path)
    evidence = finder.find("Entries never expire here.", line)
    assert (evidence.line, evidence.sentence) == (before.count("\n") + 3, "Entries never expire here.")
    assert finder.find(f"{before} something else entirely {after}", line) is None


def test_a_line_that_assigns_a_redacted_value_can_be_quoted():
    assert stands_in('MAIL_KEY = "[REDACTED:token]"', 'x\nMAIL_KEY = "[REDACTED:token]"')
    assert not stands_in("[REDACTED:token] = [REDACTED:token]", "[REDACTED:token] = [REDACTED:token]")


@pytest.mark.parametrize(
    "line", ["max_open_files: 10,", "maxOpenFiles int", 'count!("bytes_sent_total")', "Name-to-id map"]
)
def test_two_words_say_enough_if_one_is_a_long_name(line):
    assert stands_in(line, f"```\n{line}\n```")


@pytest.mark.parametrize("line", ["max_open_files", "open_files: int", "openFiles int", "__init__ method"])
def test_a_long_name_alone_or_a_short_one_with_one_word_does_not(line):
    assert not stands_in(line, f"```\n{line}\n```")


def test_a_key_with_its_value_says_enough_and_a_label_does_not():
    line = '"course_id__startswith": "course-v1:",'

    assert stands_in(line, f"```\n{line}\n```") and not stands_in("Note: careful", "Note: careful")
