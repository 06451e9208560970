import pytest

from reviewbot.channels.doctor import examine
from reviewbot.report.status import render_checkup
from tests.channels.machine import READY, config, table


def like_a_model(request):
    return {"objections": [], "cost_of_inaction": "None."} if "response_format" in request.body else "ready"


def states(checkup):
    return {state.route.name: (state.installed, state.signed_in, state.answering) for state in checkup.channels}


def test_it_says_what_is_installed_signed_in_and_answering_and_who_would_play(machine, api):
    machine.python_program("codex", "import sys; sys.exit('401 Unauthorized')")
    machine.python_program("claude", "")
    machine.environment |= {"OPENAI_API_KEY": "expired", "XAI_API_KEY": "dummy"}
    api.answer = like_a_model
    settings = config(
        table("local", kind="endpoint", base_url=api.url, model="gemma3"),
        table("mine", kind="command", vendor="acme", command=READY),
        table("gone", kind="command", vendor="bolt", command=["ask-bolt"]),
        table("guest", kind="folder", vendor="core"),
    )

    checkup = examine(settings, machine.host(in_action=False))

    assert states(checkup) == {
        "local": (True, None, True),
        "mine": (True, None, True),
        "gone": (False, None, False),
        "guest": (None, None, None),
        "codex": (True, False, False),
        "claude": (True, False, None),
        "grok": (False, True, None),
        **dict.fromkeys(["gemini", "copilot", "cursor"], (False, False, None)),
    }
    said = {state.route.name: state.problem + state.note for state in checkup.channels}
    assert "Renew the key in `OPENAI_API_KEY`" in said["codex"] and "claude auth login" in said["claude"]
    assert "Untested against the real program" in said["cursor"]
    assert checkup.roles == {"attacker": "local", "defender": "mine", "judge": "mine"}
    assert "No third vendor" in checkup.missing[0]
    assert f"google via {api.url.removeprefix('http://')}" in render_checkup(checkup).replace("\\", "")


@pytest.mark.parametrize(("reply", "said"), [("", "an empty reply"), ("Gladly!", "asked for JSON it said: Gladly!")])
def test_a_model_that_answers_a_word_but_not_a_schema_is_not_ready(machine, api, reply, said):
    api.answer = lambda request: reply if "response_format" in request.body else "ready"
    local = table("local", kind="endpoint", base_url=api.url, model="gemma3")

    checkup = examine(config(local, table("mine", kind="command", vendor="acme", command=READY)), machine.host())

    assert not checkup.ready and said in checkup.channels[0].problem
    assert "objections" in api.requests[-1].body["response_format"]["json_schema"]["schema"]["required"]


def test_with_nothing_set_up_it_is_not_ready_and_names_the_secrets(machine):
    checkup = examine(config(), machine.host())

    assert not checkup.ready
    assert checkup.missing == ["A debate needs models from two vendors, and none is available."]
    assert "`OPENAI_API_KEY`" in checkup.channels[0].problem and "`ANTHROPIC_API_KEY`" in checkup.channels[1].problem
