"""Who plays which role, and what a person is told when nobody can."""

import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewbot.channels.roles import choose, fill_roles, find_candidates, require_vendors, without
from reviewbot.channels.vendors import canonical, maker_of
from reviewbot.config import ROLES
from reviewbot.errors import ConfigError, DebateError, InputError
from reviewbot.route import Route
from tests.channels.machine import READY, config, table

REFUSED = ["sh", "-c", "echo '401 Unauthorized' >&2; exit 1"]


def vendor(name, maker, command=READY):
    return table(name, kind="command", vendor=maker, command=command)


def roles(**candidates):
    return "[roles]\n" + "".join(f"{role} = {json.dumps(names.split())}\n" for role, names in candidates.items())


def cast_of(machine, *parts, one_vendor=False, **options):
    settings, host = config(*parts), machine.host(**options)
    cast = fill_roles(find_candidates(settings, host), settings, host, one_vendor=one_vendor)
    return [cast.channels[role].route.name for role in ROLES], {skip.name: skip.reason for skip in cast.skipped}


def refusal(machine, *parts, **options):
    settings, host = config(*parts), machine.host(**options)
    with pytest.raises(InputError) as raised:
        require_vendors(find_candidates(settings, host), settings, host)
    return str(raised.value)


def names(machine, *parts, role="attacker"):
    return [route.name for route in find_candidates(config(*parts), machine.host())[role]]


def test_a_dead_channel_and_one_with_no_key_are_skipped_and_named(machine):
    channels = vendor("dead", "acme", REFUSED), vendor("red", "core"), vendor("blue", "bolt")

    cast, skipped = cast_of(machine, roles(attacker="dead codex red", defender="blue"), *channels)

    assert cast == ["red", "blue", "blue"]
    assert "401 Unauthorized" in skipped["dead"]
    assert skipped["codex"] == "`codex` has no key. Add the secret `OPENAI_API_KEY` and pass it to the Action."


def test_roles_are_filled_jointly_so_the_attacker_gives_way_to_the_only_defender(machine):
    channels = vendor("first", "OpenAI"), vendor("second", "acme"), vendor("only", "chatgpt")

    cast, skipped = cast_of(machine, roles(attacker="first second", defender="only", judge="second"), *channels)

    assert cast == ["second", "only", "only"]
    assert skipped == {"first": "Its vendor, openai, already has another role."}


def test_with_no_roles_three_vendors_take_one_each(machine):
    channels = vendor("a", "acme"), vendor("a2", "ACME"), vendor("b", "bolt"), vendor("c", "core")

    assert cast_of(machine, *channels) == (["a", "b", "c"], {})
    assert [names(machine, *channels, role=role)[0] for role in ROLES] == ["a", "b", "c"]


def test_probes_run_side_by_side_once_for_each_channel_and_carry_no_material(machine):
    meet = (
        "import os, sys, time; open(sys.argv[1], 'x').write(sys.stdin.read())\n"
        "while len(os.listdir()) < 3: time.sleep(0.01)\n"
        "print('ready')"
    )
    settings, host = config(*(vendor(n, n, [sys.executable, "-ISc", meet, n]) for n in "abc")), machine.host()

    assert fill_roles(find_candidates(settings, host), settings, host).skipped == []

    probes = [json.loads(file.read_text()) for file in host.stage.iterdir()]
    assert [(probe["round"], probe["prompt"]) for probe in probes] == [("probe", "Reply with one word: ready")] * 3


def test_only_the_routes_that_were_approved_are_tried(machine):
    settings, host = (
        config(vendor("a", "acme"), vendor("b", "bolt"), vendor("new", "core", ["touch", "x"])),
        machine.host(),
    )
    approved = without(find_candidates(settings, host), ["new"])

    assert fill_roles(approved, settings, host).channels["judge"].route.name == "b"
    assert list(host.stage.iterdir()) == []


def test_when_a_side_has_nobody_left_the_error_gives_each_cause(machine):
    with pytest.raises(DebateError, match=r"only acme is available\. `blue` was refused: 401 Unauthorized"):
        cast_of(machine, vendor("red", "acme"), vendor("blue", "bolt", REFUSED))


def test_one_vendor_may_take_every_role_only_when_asked(machine):
    assert cast_of(machine, vendor("red", "acme"), one_vendor=True) == (["red"] * 3, {})
    assert "only acme is available" in refusal(machine, vendor("red", "acme"), vendor("blue", " Acme"))


def test_with_one_key_the_action_names_the_secrets_that_would_add_a_vendor(machine):
    machine.environment |= {"CODEX_API_KEY": "dummy", "ANTHROPIC_API_KEY": " ", "GITHUB_TOKEN": "dummy"}

    said = refusal(machine)

    assert "only openai is available" in said and "OPENAI_API_KEY" not in said
    assert all(f"`{maker}_API_KEY`" in said for maker in ("ANTHROPIC", "GEMINI", "XAI"))


def test_a_laptop_is_told_what_to_install_and_where_to_sign_in(machine):
    machine.python_program("codex", "")

    said = refusal(machine, in_action=False)

    assert "For openai: Sign in with `codex login`, or set `OPENAI_API_KEY`." in said
    assert "For anthropic: Run `npm install --global @anthropic-ai/claude-code`. Sign in with" in said


@pytest.mark.parametrize(
    ("key", "channel"),
    [
        ("OPENAI_API_KEY", "codex"),
        ("CODEX_API_KEY", "codex"),
        ("ANTHROPIC_API_KEY", "claude"),
        ("CLAUDE_CODE_OAUTH_TOKEN", "claude"),
        ("GEMINI_API_KEY", "gemini"),
        ("GOOGLE_API_KEY", "gemini"),
        ("XAI_API_KEY", "grok"),
        ("COPILOT_GITHUB_TOKEN", "copilot"),
        ("CURSOR_API_KEY", "cursor"),
    ],
)
def test_a_key_under_its_usual_name_puts_its_channel_among_the_candidates(machine, key, channel):
    machine.python_program("cursor-agent", "")
    machine.environment[key] = ""
    assert names(machine) == []
    machine.environment[key] = "dummy"
    assert names(machine) == [channel]


def test_naming_both_sides_keeps_an_unnamed_vendor_from_judging(machine):
    machine.environment["GEMINI_API_KEY"] = "dummy"
    channels = vendor("red", "acme"), vendor("blue", "bolt")

    assert names(machine, roles(attacker="red", defender="blue"), *channels, role="judge") == ["blue", "red"]
    assert "gemini" in names(machine, roles(attacker="red"), *channels, role="judge")


def test_a_routers_vendor_follows_its_model_whatever_it_is_called(machine):
    machine.environment |= {"ANTHROPIC_API_KEY": "dummy", "GITHUB_TOKEN": "workflow"}
    router = table("copilot", model="claude-sonnet-5", vendor="github")

    assert "only anthropic is available" in refusal(machine, roles(attacker="copilot", defender="claude"), router)
    with pytest.raises(ConfigError, match=r"`channels\.copilot\.vendor`"):
        names(machine, table("copilot", model="auto"))


def test_a_guest_is_opened_by_the_host_and_refused_in_the_action(machine):
    parts = (
        roles(attacker="guest", defender="blue"),
        table("guest", kind="folder", vendor="Claude"),
        vendor("blue", "b"),
    )
    opened = []

    def guest(route):
        opened.append(route)
        return type("Guest", (), {"route": route})

    assert cast_of(machine, *parts, in_action=False, guest=guest) == (["guest", "blue", "blue"], {})
    assert opened == [Route(name="guest", vendor="anthropic", confined=False)]
    assert "Use it at a terminal" in refusal(machine, *parts)


ROUTES = st.lists(st.builds(Route, name=st.just("channel"), vendor=st.sampled_from("abcd")), max_size=4)


@given(ROUTES, ROUTES, ROUTES)
def test_sides_differ_whenever_they_can_and_the_judge_is_as_far_from_them_as_it_can_be(attackers, defenders, judges):
    chosen = choose({"attacker": attackers, "defender": defenders, "judge": judges})

    assert bool(chosen) == any(a.vendor != d.vendor for a in attackers for d in defenders)
    if chosen:
        attacker, defender, judge = (chosen[role].vendor for role in ROLES)
        thirds = [route.vendor for route in judges if route.vendor not in (attacker, defender)]
        assert attacker != defender
        assert judge == (thirds[0] if thirds else defender)


@pytest.mark.parametrize(
    ("model", "maker"),
    [
        ("GPT-5.5", "openai"),
        ("openai/o3-mini", "openai"),
        ("gpt-oss:20b", "openai"),
        ("us.anthropic.claude-opus-5", "anthropic"),
        ("sonnet-4.5-thinking", "anthropic"),
        ("gemma3:27b", "google"),
        ("x-ai/grok-4.6", "xai"),
        ("Meta-Llama-3.1-8B-Instruct", "meta"),
        ("deepseek-r1-distill-qwen-32b", "deepseek"),
        ("hf.co/unsloth/Qwen3-30B-GGUF", "alibaba"),
        ("dolphin-x1", None),
        ("auto", None),
    ],
)
def test_a_models_name_tells_its_maker(model, maker):
    assert maker_of(model) == maker


def test_spellings_of_one_maker_are_one_vendor():
    assert {canonical(name) for name in ("xAI", "x-ai", "X.AI", "Grok")} == {"xai"}
    assert canonical("深度  Acme") == "深度 acme"
