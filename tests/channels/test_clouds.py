"""Claude on Bedrock and Vertex, and Gemini on Vertex. Every credential is made up, and every address is loopback."""

import json

import pytest

from reviewbot.channels.roles import find_candidates
from reviewbot.config import RedactionConfig
from reviewbot.material.redaction import Redactor
from tests.channels.machine import config, failure_of, say, write
from tests.support.tools import cli_path

AWS_KEYS = {
    name: f"made-up-{name.lower()}" for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")
}
BEDROCK = {"CLAUDE_CODE_USE_BEDROCK": "1", "AWS_REGION": "eu-west-1"}
CLAUDE_ON_VERTEX = {"CLAUDE_CODE_USE_VERTEX": "1", "CLOUD_ML_REGION": "europe-west1"}
GEMINI_ON_VERTEX = {"GOOGLE_GENAI_USE_VERTEXAI": "true", "GOOGLE_CLOUD_LOCATION": "global"}
VENDOR_KEYS = {"ANTHROPIC_API_KEY": "the-vendors-own-key", "GEMINI_API_KEY": "the-vendors-own-key"}
GOOGLE_FILE = "GOOGLE_APPLICATION_CREDENTIALS"
MODEL = "eu.anthropic.claude-opus-5-5"


@pytest.fixture
def runner(machine, api):
    """As `aws-actions/configure-aws-credentials` and `google-github-actions/auth` leave it."""
    federation = {
        "type": "external_account",
        "audience": "//iam.googleapis.com/projects/1/locations/global/workloadIdentityPools/ci/providers/github",
        "subject_token_type": "urn:ietf:params:oauth:token-type:jwt",
        "token_url": f"{api.url}/exchange",
        "credential_source": {
            "url": f"{api.url}/identity",
            "headers": {"Authorization": "Bearer made-up-request-token"},
            "format": {"type": "json", "subject_token_field_name": "value"},
        },
    }
    write(machine.root, {"google.json": federation})
    api.pages["/identity"] = 200, {"value": "made-up-identity"}
    api.pages["/exchange"] = 200, {"access_token": "made-up-access", "expires_in": 3600, "token_type": "Bearer"}
    machine.environment |= {GOOGLE_FILE: str(machine.root / "google.json"), "GOOGLE_CLOUD_PROJECT": "acme-reviews"}
    machine.environment |= AWS_KEYS | VENDOR_KEYS
    machine.reach_only(api)
    return machine


@pytest.fixture
def real(runner, api, cli_cache):
    def session(name, environment, **settings):
        runner.environment |= environment
        runner.watched_program(name, f"{cli_path()}/{name}", cli_cache)
        return runner.channel(name, timeout=120, **settings).open()

    yield session
    assert [request.path for request in api.received if not request.path.startswith("/")] == []
    assert "the-vendors-own-key" not in api.wire


def authorization(request):
    return {name.lower(): value for name, value in request.headers.items()}.get("authorization", "")


def test_claude_signs_its_calls_to_bedrock_with_the_jobs_credentials(real, runner, api):
    session = real("claude", BEDROCK | {"ANTHROPIC_BEDROCK_BASE_URL": api.url}, model=MODEL)

    assert [say(session, "Here is the material.").text, say(session).text] == ["ready", "ready"]

    last = api.requests[-1]
    assert last.path == f"/model/{MODEL}/invoke-with-response-stream" and "Here is the material." in last.text
    assert "Credential=made-up-aws_access_key_id/" in authorization(last) and "/eu-west-1/" in authorization(last)
    assert "AWS_EC2_METADATA_DISABLED=true" in runner.noted("claude.env")
    assert GOOGLE_FILE not in runner.noted("claude.env")


@pytest.mark.parametrize(
    ("environment", "sent"),
    [
        ({"AWS_PROFILE": "work"}, "Credential=made-up-profile-id/"),
        ({"AWS_BEARER_TOKEN_BEDROCK": "made-up"}, "Bearer made-up"),
    ],
)
def test_a_profile_or_a_bedrock_key_will_do_and_a_refusal_names_it(real, runner, api, environment, sent):
    profile = "[work]\naws_access_key_id = made-up-profile-id\naws_secret_access_key = made-up-profile-secret\n"
    write(runner.home, {".aws/credentials": profile})
    api.fail((403, {"message": "The security token included in the request is expired"}))

    session = real("claude", BEDROCK | dict.fromkeys(AWS_KEYS, "") | environment, base_url=api.url, model=MODEL)
    error = failure_of(session)

    assert sent in authorization(api.requests[-1])
    assert error.fault == "auth" and "bedrock" in error.next_step.lower()


def test_claude_speaks_to_vertex_through_a_gateway_that_holds_the_credentials(real, api):
    session = real("claude", CLAUDE_ON_VERTEX | {"CLAUDE_CODE_SKIP_VERTEX_AUTH": "1"}, base_url=api.url, model="opus")

    assert say(session).text == "ready"

    assert api.requests[-1].path.startswith("/v1/projects/acme-reviews/locations/europe-west1/publishers/anthropic/")


def test_claude_reads_the_google_credentials_file(real, runner, api):
    """It takes a token only from Google's own host, so this is as far as loopback goes."""
    error = failure_of(real("claude", CLAUDE_ON_VERTEX, base_url=api.url))

    assert error.fault == "auth" and "token_url" in error.cause and "Vertex AI" in error.next_step
    assert "METADATA_SERVER_DETECTION=none" in runner.noted("claude.env") and "AWS_" not in runner.noted("claude.env")


def test_gemini_goes_to_vertex_with_a_federated_token(real, runner, api):
    assert say(real("gemini", GEMINI_ON_VERTEX | {"GOOGLE_VERTEX_BASE_URL": api.url})).text == "ready"

    assert "/projects/acme-reviews/locations/global/publishers/google/" in api.requests[-1].path
    assert authorization(api.requests[-1]) == "Bearer made-up-access"
    assert "METADATA_SERVER_DETECTION=none" in runner.noted("gemini.env") and "AWS_" not in runner.noted("gemini.env")


def test_cloud_credentials_count_as_signed_in_and_the_route_names_the_cloud(runner):
    runner.environment |= BEDROCK | GEMINI_ON_VERTEX | dict.fromkeys(VENDOR_KEYS, "")

    hosts = {route.name: route.host for route in find_candidates(config(), runner.host())["attacker"]}

    assert hosts == {"claude": "bedrock-runtime.eu-west-1.amazonaws.com", "gemini": "aiplatform.googleapis.com"}


@pytest.mark.parametrize(
    ("name", "environment", "said"),
    [
        ("claude", BEDROCK | {"AWS_SECRET_ACCESS_KEY": ""}, "has no credentials for Bedrock. Set `AWS_ACCESS_KEY_ID`"),
        ("claude", BEDROCK | {"AWS_REGION": ""}, "Set `AWS_REGION`."),
        ("claude", CLAUDE_ON_VERTEX | {"GOOGLE_CLOUD_PROJECT": ""}, "Set `ANTHROPIC_VERTEX_PROJECT_ID`."),
        ("claude", {"CLAUDE_CODE_USE_FOUNDRY": "1"}, "`CLAUDE_CODE_USE_FOUNDRY` names a cloud"),
        ("gemini", GEMINI_ON_VERTEX | {GOOGLE_FILE: "{" * 5_000}, f"Set `{GOOGLE_FILE}` to a credentials file"),
        ("gemini", GEMINI_ON_VERTEX | {"GOOGLE_CLOUD_LOCATION": ""}, "Set `GOOGLE_CLOUD_LOCATION`."),
    ],
)
def test_a_cloud_that_is_half_set_up_never_falls_back_on_the_vendor(runner, name, environment, said):
    runner.environment |= environment

    assert said in str(runner.channel(name).obstacle())


def test_a_channel_with_its_own_key_and_every_other_channel_get_no_cloud_credentials(runner):
    runner.environment |= BEDROCK | {"GOOGLE_GENAI_USE_VERTEXAI": "false", "ROUTER": "its-own-key"}
    channels = [runner.channel(name) for name in ("codex", "gemini", "grok", "copilot", "cursor")]
    channels.append(runner.channel("claude", key_env="ROUTER"))
    program = runner.channel("mine", kind="command", vendor="acme", command=["env"])

    seen = str([channel.variables() for channel in channels]) + say(program.open()).text

    assert "its-own-key" in seen and "made-up" not in seen and "google.json" not in seen


def test_credentials_are_the_runs_own_secrets_in_variables_and_in_files(runner):
    pem = "\n".join([f"-----{edge} PRIVATE KEY-----" for edge in ("BEGIN", "END")]).replace("\n", "\nmade+up+line\n")
    account = {"private_key": pem, "private_key_id": "made-up-key-id", "project_id": "acme-reviews"}
    write(runner.root, {"token": "made-up.web.identity\n", "account.json": "\ufeff" + json.dumps(account)})
    write(runner.home, {".aws/credentials": "[default]\r\naws_secret_access_key = made-up-in-profile\r\n"})
    runner.environment |= {"AWS_WEB_IDENTITY_TOKEN_FILE": str(runner.root / "token")}
    runner.environment |= {"AWS_BEARER_TOKEN_BEDROCK": "made-up-bearer", "AWS_CONFIG_FILE": str(runner.root)}
    assert "made-up-in-profile" not in runner.host().secrets(config())

    secrets = runner.host().secrets(config())
    runner.environment |= BEDROCK | {GOOGLE_FILE: str(runner.root / "account.json")}
    secrets += runner.host().secrets(config())

    held = "made-up-request-token made-up.web.identity made-up-bearer made+up+line made-up-key-id made-up-in-profile"
    text = Redactor(RedactionConfig(), secrets).redact(f"acme-reviews {held} {' '.join(AWS_KEYS.values())}").text
    assert "made" not in text and "acme-reviews" in text
