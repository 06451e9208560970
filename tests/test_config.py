import codecs

import pytest

from reviewbot.config import MAX_CONFIG_BYTES, Config, parse_config
from reviewbot.errors import ConfigError

TEXT = '# Café\nlanguage = "Français"\n\n[roles]\nattacker = ["codex"]\n'


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        codecs.BOM_UTF8 + TEXT.encode(),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.encode("utf-16"),
        TEXT.rstrip().encode(),
    ],
)
def test_how_the_file_was_saved_makes_no_difference(data):
    config = parse_config(data)
    assert (config.language, config.roles.attacker) == ("Français", ["codex"])


@pytest.mark.parametrize("data", [None, b"", b"# Nothing yet\n"])
def test_no_settings_give_the_defaults(data):
    assert parse_config(data) == Config()


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('langauge = "de"', "`langauge` is not a known key. Did you mean `language`?"),
        ("[channels.codex]\ntimeuot = 5", "`channels.codex.timeuot` is not a known key. Did you mean `timeout`?"),
        ('[roles]\nattacker = ["codx"]', "`codx`, which is no channel. Did you mean `codex`?"),
        ('[roles]\nattacker = "codex"', "`roles.attacker`"),
        ("roles = 1", "`roles` must be a table."),
        ('[channels.codex]\ntimeout = "60"', "`channels.codex.timeout`"),
        ('[channels.mine]\nkind = "Command"', "'command'"),
        ('[channels.mine]\nkind = "command"\nvendor = "acme"', "`channels.mine.command` is required"),
        ('[redaction]\npatterns = ["("]', "not a regular expression"),
        ('decisions = "../elsewhere"', "inside the repository"),
        (f'decisions = "{"a" * 201}"', "at most 200"),
        ('[redaction]\npatterns = ["a{99999999999}"]', "not a regular expression"),
        ("a." * 20_000 + "b = 1", "more than 50 dotted parts"),
        ("x = {" + "'a' . " * 10_000 + "b = 1}", "more than 50 dotted parts"),
        ("calls = 3", "It belongs under `[budget]`."),
        ("[channels.codex]\nmax_objections = 3", "It belongs above the first `[table]`."),
        ("version = 2", "`version`"),
        ('deny = []\nlanguage = "de', "is not valid TOML"),
        ("deny = []\nlanguage =\n", "at line 2"),
        ('```toml\nlanguage = "de"\n```', "Remove the Markdown fence."),
        ('deny = []\nlanguage\u00a0= "de"', "Replace the no-break space"),
        ("language = “de”", "Replace the left double quotation mark"),
        ("deny = " + "[" * 5_000, "is not valid TOML"),
        ("\0\0\0\1", "is not UTF-8"),
        ("#" * (MAX_CONFIG_BYTES + 1), "is larger than 100,000 bytes"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_an_error_names_its_cause_and_a_next_step(text, said):
    with pytest.raises(ConfigError) as refusal:
        parse_config(text.encode())
    assert said in str(refusal.value)
    assert refusal.value.next_step


@pytest.mark.parametrize("typed", ["docs//adr", "./docs/adr/", "docs/./adr", "docs\\adr"])
def test_a_decisions_folder_gets_its_plain_spelling(typed):
    assert parse_config(f"decisions = '{typed}'".encode()).decisions == ["docs/adr"]


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16-be"])
def test_another_encoding_is_refused_with_the_command_that_converts_it(encoding):
    with pytest.raises(ConfigError, match=r"iconv .* my\.toml"):
        parse_config(TEXT.encode(encoding), "my.toml")
