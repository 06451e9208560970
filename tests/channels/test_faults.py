"""What vendors say when a call fails, in the words that their users report."""

import pytest

from reviewbot.channels.faults import diagnose
from tests.channels.machine import failure_of, say

FREE_TIER = (
    "You exceeded your current quota. * Quota exceeded for metric: generativelanguage.googleapis.com/"
    "generate_content_free_tier_requests, limit: 0, model: gemini-3.1-pro\nPlease retry in 25.465784708s."
)
WORKSPACE_REFUSALS = (
    "anthropic-workspace-id is required when authenticating with an identity-linked API key; "
    "send the id of the workspace this request acts in.",
    "This API key is not scoped to a workspace, so this request must include the anthropic-workspace-id header.",
    "anthropic-workspace-id header must be a valid workspace ID.",
)


@pytest.mark.parametrize(
    ("message", "status", "fault"),
    [
        ("You exceeded your current quota. Please retry in 23.4s.", 429, "rate-limit"),
        ("You exceeded your current quota, check your plan.", 429, "quota"),
        ("Rate limit reached on tokens per min. Add a payment method under billing.", 429, "rate-limit"),
        ("API key not valid. Please pass a valid API key.", 400, "auth"),
        ("Not logged in · Please run /login", None, "auth"),
        ("API Error: 529 Overloaded", None, "server"),
        ("the request exceeds the available context size", 400, "overflow"),
        ("Input exceeds the maximum length of 1048576 characters.", None, "overflow"),
        ('File "ask.py", line 429, in main', None, "crashed"),
        ("Selected model is at capacity. Please try a different model.", None, "server"),
        ("API Error: Server is temporarily limiting requests (not your usage limit) · Rate limited", 429, "rate-limit"),
        ("API Error: Server is temporarily limiting requests (not your usage limit)", None, "rate-limit"),
        ("Resource has been exhausted (e.g. check quota).", None, "rate-limit"),
        ("You have exhausted your capacity on this model. Your quota will reset after 0s", 429, "rate-limit"),
        ("Quota exceeded for limit 'Gemini 2.5 Pro Requests per day per user'. Please retry in 15s.", 429, "quota"),
        (FREE_TIER, 429, "model"),
        ('Model "gpt-5.5" is not available. It may be disabled by your organization\'s policy.', None, "model"),
        ("The 'gpt-5.3-codex' model is not supported when using Codex with a ChatGPT account.", 400, "model"),
        ("Model not found gpt-5.6-luna", 404, "model"),
        ("This client is no longer supported for Gemini Code Assist for individuals.", None, "auth"),
        ("This content was flagged for possible cybersecurity risk.", None, "policy"),
        ("Your chosen model requires moderation and your input was flagged", 403, "policy"),
        ("Incomplete response returned, reason: max_output_tokens", None, "overflow"),
        # The status outranks the words, and so does a code.
        ("The quota service is down.", 503, "server"),
        ("The model is not available.", 503, "server"),
        ("This key has no quota.", 401, "auth"),
        ("Your credentials need a quota project.", 403, "auth"),
        ('{"error": {"code": "rate_limit_exceeded", "message": "Ask for more quota."}}', 429, "rate-limit"),
        ('{"error": {"code": "server_is_overloaded", "message": "Check your usage limit."}}', None, "server"),
    ],
)
def test_an_error_message_is_put_down_to_its_cause(message, status, fault):
    assert diagnose(message, status).fault == fault


def test_a_wait_that_is_given_in_words_is_kept():
    assert diagnose("Please retry in 23.4s.", 429).retry_after == 23.4


def test_codex_at_capacity_is_asked_again_and_keeps_the_query_of_its_address(real_cli, api):
    api.fail((200, {"error": {"code": "server_is_overloaded", "message": "Try later."}}), times=1)

    assert say(real_cli("codex", base_url=f"{api.url}/openai/v1?api-version=preview").open()).text == "ready"
    assert [request.path for request in api.requests] == ["/openai/v1/responses?api-version=preview"] * 2


@pytest.mark.parametrize("name", ["claude", "endpoint"])
@pytest.mark.parametrize("refusal", WORKSPACE_REFUSALS)
def test_a_key_without_a_workspace_is_a_key_problem_with_both_remedies(real_cli, endpoint, api, name, refusal):
    channel = real_cli("claude") if name == "claude" else endpoint(key_env="ANTHROPIC_API_KEY")
    api.fail((400, {"type": "error", "error": {"type": "invalid_request_error", "message": refusal}}))

    error = failure_of(channel.open(), schema={"type": "object"})

    assert error.fault == "auth"
    assert "scoped to one workspace" in error.next_step and "`ANTHROPIC_API_KEY`" in error.next_step
    assert f"`channels.{channel.name}.workspace_id`" in error.next_step


def test_a_workspace_id_is_sent_beside_the_users_own_headers(real_cli, endpoint, api, machine):
    machine.environment["ANTHROPIC_CUSTOM_HEADERS"] = "x-team: storage"

    say(real_cli("claude", workspace_id="wrkspc_01", env=["ANTHROPIC_CUSTOM_HEADERS"]).open())
    say(endpoint(workspace_id="wrkspc_02").open())
    say(real_cli("claude").open())

    sent = [(r.headers.get("anthropic-workspace-id"), r.headers.get("x-team")) for r in api.requests]
    assert sent == [("wrkspc_01", "storage"), ("wrkspc_02", None), (None, None)]


def test_gemini_on_the_free_tier_is_told_a_model_that_its_key_may_use(real_cli, api):
    api.fail((429, {"error": {"code": 429, "status": "RESOURCE_EXHAUSTED", "message": FREE_TIER}}))

    error = failure_of(real_cli("gemini").open())

    assert "`channels.gemini.model`" in error.next_step and "`flash`" in error.next_step
    assert len(api.requests) == 1


def test_a_model_that_copilot_has_retired_is_not_its_default_and_says_what_to_set(machine):
    machine.environment["COPILOT_GITHUB_TOKEN"] = "dummy"
    machine.python_program("copilot", """import sys; sys.exit('Model "gpt-5.5" is not available.')""")

    assert "Set `channels.copilot.model`" in failure_of(machine.channel("copilot", model="gpt-5.5").open()).next_step
    assert machine.channel("copilot").model == "gpt-6.1-sol"


def test_gemini_advises_a_key_and_not_the_sign_in_that_has_ended(machine):
    machine.python_program("gemini", "")

    assert machine.channel("gemini", in_action=False).obstacle().next_step == "Set `GEMINI_API_KEY`."
