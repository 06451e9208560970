"""`/debate --mode check` and `auto_check`, and one decision from its design to the code that breaks it."""

import pytest

from tests.debate.modes.scripts import AGREE, BROKEN, CHECK, CODE, CODE_PATH, EXPIRY, MET, breach, checked, requirement
from tests.support.github.story import Story
from tests.support.models import CRASH, DOC, DOC_PATH, anchor, attack, defence, objection, ruling
from tests.support.rendering import OUR_TAGS, Page

SHARE, RECORD = "debate:share", "debate:record"
RECORD_PATH = "docs/adr/0001-log-no-names.md"
LOG = {RECORD_PATH: f"# Log no names\n\n## Status\n\nAccepted\n\n## Decision\n\n`{CODE_PATH}` logs no names.\n"}


@pytest.fixture
def code_pull(hub, models):
    def open_pull(body=f"Implements {DOC_PATH}.", base=None, files=None, setting="", **pull):
        hub.commit({DOC_PATH: DOC, **(base or {})})
        story = Story(hub, models, files or {CODE_PATH: CODE}, title="Build the cache", body=body, **pull)
        if setting:
            story.configure(setting)
        return story

    models.script(CHECK)
    return open_pull


def run_check(story, command="/debate --mode check"):
    assert story.comment(command).result == (0, "requested"), story.last
    return story.label(SHARE)


@pytest.mark.parametrize("merge_starts_a_run", [True, False])
def test_one_decision_from_its_design_through_the_merge_to_the_code_that_breaks_it(hub, models, merge_starts_a_run):
    decision = f"Expire each entry in `{CODE_PATH}` after one minute."
    design = Story(hub, models, {DOC_PATH: DOC})
    design.configure('auto_check = ""')
    models.script(attack=[attack(objection())], defence=[defence(ruling(decision=decision))])
    design.comment("/debate")
    design.label(RECORD)
    design.pr.merge()
    if merge_starts_a_run:
        design.run()
    ((path, text),) = design.records().items()
    assert ("status: accepted" in text) == merge_starts_a_run

    calls, code = len(models.calls()), Story(hub, models, {CODE_PATH: CODE}, title="Build it", body="Fixes #2700")
    assert code.run().result == (0, "requested") and len(models.calls()) == calls
    assert path in code.last.partition("These decisions name a file")[2]

    quotes = [anchor("after one minute.", None, path), anchor(EXPIRY, 1, CODE_PATH)]
    quotes[0]["line"] = next(n for n, line in enumerate(text.split("\n"), 1) if "after one minute" in line)
    models.script(
        attack=[checked(requirement("broken", quotes), objections=[breach(anchors=quotes, conflicts=path)])],
        defence=[{"rulings": [ruling(anchors=quotes)]}],
        final=[AGREE],
    )
    assert code.label(SHARE).result == (0, "complete")
    assert "0 met, 1 broken." in code.last and "after one minute" in code.finding("O1") and EXPIRY in code.finding("O1")
    assert code.outcome.item("O1").conflicts == path
    assert [(thread.path, thread.last) for thread in code.pr.bot_threads] == [(CODE_PATH, 1)]
    code.label(RECORD)
    assert not code.records() and not hub.issues

    fixed = "PROFILES = Cache(expire_after=60)"
    code.pr.push({CODE_PATH: CODE.replace(EXPIRY, fixed)})
    quotes[1] = anchor(fixed, 1, CODE_PATH)
    said = [{"id": "O1", "status": "fixed", "anchors": quotes[1:]}]
    models.script(attack=[checked(requirement("met", quotes), earlier=said)])
    run_check(code)
    assert "**1 met, 0 broken.** Fixed since an earlier check: O1." in code.last


def test_a_maintainers_ruling_is_read_with_what_it_amends_in_later_checks(code_pull, hub, models):
    story = code_pull()
    run_check(story)
    story.comment("/debate decide O1 Entries may expire after an hour.")
    assert any("1 met, 0 broken, 1 settled by a maintainer" in said for said in story.said)
    story.label(RECORD)
    story.pr.merge()
    story.run()

    later = Story(hub, models, {CODE_PATH: CODE + "# More.\n"}, body=f"Implements {DOC_PATH}.")
    models.script(attack=[checked()])
    run_check(later)
    prompt = models.calls("lookup")[-1]["prompt"]
    assert f'It amends ["{DOC_PATH}"]' in prompt and "Entries may expire after an hour." in prompt
    assert hub.file(DOC_PATH) == DOC


def test_the_linked_design_is_read_from_the_base_and_the_description_is_only_context(code_pull, hub, models):
    edited = {CODE_PATH: CODE, DOC_PATH: DOC.replace("never expire", "live one hour")}
    story = code_pull(f"Implements {DOC_PATH}. Entries should last an hour.", files=edited)
    own_word = requirement("met", [anchor("Entries should last an hour.", 1, "description"), BROKEN[1]])
    models.script(attack=[checked(requirement(), own_word)])

    story.comment("/debate --mode check")
    assert "checked against" in story.last and "context only" in story.last and not models.calls("probe")
    story.label(SHARE)

    assert "1 met, 0 broken, 1 not checked" in story.last and "also edits" in story.last
    assert f"/blob/{hub.storage.branch('main')}/{DOC_PATH}?plain=1#L6" in story.last
    assert f"/blob/{story.pr.head}/{CODE_PATH}#L{MET[1]['line']}" in story.last
    Page(story.last).assert_inert({*OUR_TAGS, "!--"}, hub.url)


def test_a_change_to_the_merged_design_voids_the_request(code_pull, hub, models):
    story = code_pull()
    story.comment("/debate --mode check")
    hub.commit({DOC_PATH: DOC + "A new rule.\n"})

    assert story.label(SHARE).result == (0, "refused") and not models.calls()


def test_a_check_that_broke_off_is_resumed_and_pays_for_no_step_twice(code_pull, models):
    story = code_pull()
    models.script(CHECK, defence=[CRASH])
    assert run_check(story).result == (1, "incomplete") and "1 met, 0 broken, 1 not checked so far" in story.last

    models.script(CHECK)
    assert story.comment("/debate resume").result == (0, "complete")
    assert "1 met, 1 broken." in story.last and models.steps.count("attack") == 1


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ("Implements docs/design/cash.md.", f"Did you mean `{DOC_PATH}`"),
        ("Implements the design in {own}/blob/main/docs/design/gone.md", "does not have"),
        ("Implements https://github.com/acme/rfcs/blob/main/text/0001-cache.md", "only the files of this repository"),
        ("Implements the design in docs/design/slides.pdf.", "`docs/design/slides.pdf`"),
    ],
)
def test_a_link_that_cannot_be_followed_is_refused_and_the_records_alone_are_offered(code_pull, models, body, named):
    story = code_pull(base=LOG | {"docs/design/slides.pdf": "%PDF-1"})
    story.pr.body = body.format(own="{GITHUB_SERVER_URL}/{GITHUB_REPOSITORY}".format(**story.pr.environment()))

    assert story.comment("/debate --mode check").result == (0, "refused") and not models.calls("probe")
    assert named in story.last and "`/debate --mode check docs/adr`" in story.last
    assert story.comment("/debate --mode check docs/adr").result == (0, "requested")


def test_a_ticket_or_a_new_record_in_the_description_is_named_as_not_used(code_pull):
    files = {CODE_PATH: CODE, "docs/adr/0002-new.md": "# New\n"}
    story = code_pull("The design is in #12. Adds docs/adr/0002-new.md.", LOG, files)

    assert story.comment("/debate --mode check").result == (0, "requested")
    assert "`#12`, which reviewbot cannot read" in story.last and "which this change adds" in story.last


@pytest.mark.parametrize(("body", "base"), [(f"Implements {DOC_PATH}.", {}), ("Fixes #2700", LOG)])
def test_auto_check_asks_once_and_calls_no_model(code_pull, models, body, base):
    story = code_pull(body, base, setting='auto_check = "--diff --lookup src/"')

    assert [story.run().result for _ in range(2)] == [(0, "requested"), (0, "idle")]
    assert ("Log no names" in story.last) == bool(base) and not models.calls("probe")
    assert story.label(SHARE).result[0] == 0 and story.outcome.disclosure.terms.mode == "check"


@pytest.mark.parametrize(
    "pull",
    [
        {"setting": ""},
        {"fork": True},
        {"draft": True},
        {"files": {CODE_PATH: CODE, DOC_PATH: DOC + "More.\n"}},
        {"files": {"src/mail.py": CODE}, "body": "Fixes #2700"},
        {"files": {"src/mail.py": CODE}, "body": "Implements docs/design/gone.md"},
    ],
    ids=["off", "fork", "draft", "changes a design", "nothing applies", "a dead link"],
)
def test_other_pull_requests_hear_nothing_from_auto_check(code_pull, hub, pull):
    story = code_pull(base=LOG, **{"setting": 'auto_check = ""', **pull})

    assert story.run().result == (0, "idle") and not hub.writes


@pytest.mark.parametrize("flags", ["--dif", "--mode duet"])
def test_a_bad_auto_check_is_explained(code_pull, flags):
    story = code_pull(setting=f'auto_check = "{flags}"')
    story.run()
    story.comment("/debate doctor")

    assert len(story.said) == 2 and all("`auto_check` in" in said for said in story.said)
