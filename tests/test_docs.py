"""The docs stay true: their links resolve, their examples parse, and they leave out no key, command or flag."""

import re
import shlex
from collections import Counter
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from reviewbot import config
from reviewbot.cli.main import build_parser
from reviewbot.comment_commands import KEYWORDS, VERBS, parse_comment, parse_item_command
from reviewbot.errors import UsageError
from reviewbot.request import MODES, build_request
from tests.support.rendering import Page

ROOT = Path(__file__).parents[1]
DOCS = sorted((ROOT / "docs").glob("*.md"))
MANUAL = [ROOT / "README.md", *DOCS]
every_page = pytest.mark.parametrize("page", [*MANUAL, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)

COMMANDS = build_parser()._subparsers._group_actions[0].choices
COMMENT_COMMANDS = ("record", *VERBS, *KEYWORDS)
# A value for each placeholder that could not be typed as it stands.
PLACEHOLDERS = {
    r"<[\w ]+>|\bTEXT\b": "words",
    r"\bDOC\b": "design.md",
    r"\b(ID|ITEM)\b": "O1",
    r"\bM(ODE)?\b": "review",
    r"\bN\b": "2",
}
SHOWN_AS_MISTAKES = {"/debate dismiss O1 O2 TEXT"}


@cache
def tokens(page):
    blocks = MarkdownIt("commonmark").enable("table").parse(page.read_text())
    return [token for block in blocks for token in (block, *(block.children or ()))]


def code_in(page):
    """Each code span, and each line of a code block."""
    code = [token.content for token in tokens(page) if token.type in ("code_inline", "fence")]
    return [line.strip() for text in code for line in text.replace("\\\n", " ").splitlines()]


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = [tokens(page)[at + 1] for at, token in enumerate(tokens(page)) if token.type == "heading_open"]
    texts = ["".join(child.content for child in heading.children) for heading in headings]
    slugs = Counter(re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in texts)
    return {f"{slug}-{number}" if number else slug for slug, count in slugs.items() for number in range(count)}


def relative_links(page):
    """Each link and picture, as its file and its anchor."""
    links = [urlsplit(link) for link in Page(page.read_text()).links]
    local = [link for link in links if not link.scheme]
    return [((page.parent / unquote(link.path or page.name)).resolve(), unquote(link.fragment)) for link in local]


def parse_example(example):
    """Raise UsageError if a reader could not type this, once its placeholders are filled in."""
    typed = re.sub(r"[\[\]]|\.\.\.|\|\w+", "", example.partition("   ")[0])  # a wide gap starts an explanation
    for placeholder, value in PLACEHOLDERS.items():
        typed = re.sub(placeholder, value, typed)
    program, *words = typed.split()
    if program == "/debate":
        if len(words) != 1 or words[0] not in COMMENT_COMMANDS:  # a command's name alone is no example
            assert parse_comment(typed)
    elif words[-1] not in ("--help", "--version") and (len(words) != 1 or words[0] not in COMMANDS):
        arguments = build_parser().parse_args(shlex.split(re.split(r" [|>&]", typed)[0], comments=True)[1:])
        if arguments.command in ("debate", "stage"):
            build_request(arguments)
        elif arguments.command in VERBS:
            parse_item_command(arguments.command, " ".join(arguments.words))


def fault_in(example):
    try:
        parse_example(example)
    except UsageError as error:
        return error.cause
    return None


@every_page
def test_links_pictures_and_anchors_resolve(page):
    links = relative_links(page)

    assert [str(file) for file, _ in links if not file.exists()] == []
    assert [f"{file.name}#{anchor}" for file, anchor in links if anchor and anchor not in anchors(file)] == []


def test_the_readme_links_every_page_and_every_picture_is_shown():
    from_readme = {file for file, _ in relative_links(ROOT / "README.md")}
    from_anywhere = {file for page in MANUAL for file, _ in relative_links(page)}

    assert {*DOCS, ROOT / "CHANGELOG.md"} - from_readme == set()
    assert set((ROOT / "docs").rglob("*.png")) - from_anywhere == set()


@every_page
def test_examples_of_commands_parse(page):
    lines = [line.removeprefix("$ ").replace("python3 scripts/run.py ", "reviewbot ") for line in code_in(page)]
    examples = {line for line in lines if re.match(r"/debate( |$)|reviewbot \S", line)}
    faults = {example: fault for example in examples if (fault := fault_in(example))}

    assert set(faults) == examples & SHOWN_AS_MISTAKES, faults


@pytest.mark.parametrize(
    "example",
    ["/debate --lookups", "/debate decide TEXT", "reviewbot recrod", "reviewbot debate DOC --rounds N"],
)
def test_a_wrong_example_would_be_noticed(example):
    assert fault_in(example)


@every_page
def test_toml_examples_are_valid_configurations(page):
    for token in tokens(page):
        if token.type == "fence" and token.info == "toml":
            assert config.parse_config(token.content.encode(), f"{page.name}, line {token.map[0] + 1}")


def test_every_key_is_on_the_configuration_page():
    tables = (config.Config, config.Roles, config.ChannelConfig, config.RedactionConfig, config.Budget)
    named = set(re.findall(r"\w+", " ".join(code_in(ROOT / "docs/configuration.md"))))

    assert {key for table in tables for key in table.model_fields} - named == set()


def test_every_command_mode_and_flag_is_in_the_manual():
    code = "\n".join(line for page in MANUAL for line in code_in(page))
    flags = {flag for command in COMMANDS.values() for flag in command._option_string_actions} - {"-h"}
    terminal = {line.removeprefix("reviewbot ").split()[0] for line in code_in(ROOT / "docs/command-line.md") if line}

    assert flags - set(re.findall(r"--[\w-]+", code)) == set()
    assert set(COMMANDS) - terminal == set()
    assert set(COMMENT_COMMANDS) - set(re.findall(r"(?m)^(?:/debate )?(\w+)", code)) == set()
    assert set(MODES) - set(re.findall(r"(?m)(?:^|--mode )(\w+)", code)) == set()


def test_the_paths_on_the_architecture_page_exist():
    """The page gives most paths from the package that it is describing, so any path may end with one."""
    found = [path for top in ("reviewbot", "prompts", "tests", "scripts", "benchmarks") for path in _below(ROOT / top)]
    named = [code for code in code_in(ROOT / "docs/architecture.md") if re.fullmatch(r"[\w./-]+(/|\.py|\.j2)", code)]
    patterns = {name: "/" + re.sub(r"NAME|STEP", r"\\w+", re.escape(name)) + "$" for name in named}

    assert named
    assert [name for name, pattern in patterns.items() if not any(re.search(pattern, path) for path in found)] == []


def _below(folder):
    paths = [path for path in (folder, *folder.rglob("*")) if "__pycache__" not in path.parts]
    return [f"/{path.relative_to(ROOT).as_posix()}{'/' if path.is_dir() else ''}" for path in paths]


@every_page
def test_no_page_cites_an_issue_or_a_path_of_its_writers_machine(page):
    prose = " ".join(token.content for token in tokens(page) if token.type == "text")

    assert re.findall(r"(?i)\bissues? #?\d+|(?<![\w&])#\d+", prose) == []
    assert re.findall(r"(?<![\w.~/-])/(?:tmp|work|root|home|Users)/\S*|\.\./shared/", page.read_text()) == []
