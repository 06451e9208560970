"""A mark takes the value and no more, and text without secrets comes through as it was."""

import inspect
import random
import string

import pytest

PASSWORD = "Falcon" + "47!x"
TOKEN = "".join(random.Random(1).choices(string.ascii_letters + string.digits, k=36))
HEX = random.Random(2).randbytes(16).hex()


@pytest.mark.parametrize(
    ("template", "value", "kind"),
    [
        ("Staging uses §.", "ghp_" + TOKEN, "token"),
        ("令牌§已过期", "sk-" + HEX, "token"),
        ('"one\\n§\\ntwo"', "sk-" + HEX, "token"),
        ("We tried (§), twice.", TOKEN, "random-string"),
        ("https://api.acme.dev/v1/§", TOKEN, "random-string"),
        ("https://acme.dev/?token=§&page=2", HEX, "secret"),
        ("https://acme.dev/?token=§&page=2", HEX * 40, "secret"),
        ("Authorization: Bearer §", HEX, "secret"),
        ("postgres://app:§@db.acme.dev:5432/app", PASSWORD, "password"),
        ("postgres://app:§@db/app", "a@b/c#" + PASSWORD, "password"),
        ("app:§@tcp(db:3306)/shop", PASSWORD, "password"),
        ("Server=db;Password=§;Encrypt=True", PASSWORD, "password"),
        ("DB_PASSWORD=§ # rotated", "swordfish", "password"),
        ('{"password": "§", "user": "app"}', 'a \\" b' + PASSWORD, "password"),
        ("The admin password is §, for now.", PASSWORD, "password"),
        ("args:\n  - --password\n  - §\n  - --verbose", PASSWORD, "password"),
        ("| app | Password |\n|---|---|\n| shop | § |", PASSWORD, "password"),
        ("İİİ password: §", PASSWORD, "password"),
        ("[database]\nuser = app\npassword = §\n", "swordfish", "password"),
        ("user,password\nbob,§", "swordfish", "password"),
        ('The password is "§".', "swordfish", "password"),
        ("The password is §.", "tiger-lamp-orbit", "password"),
        ("password: §", "otter violin gravel mango", "password"),
        ("https://acme.dev/reset/§", HEX, "webhook"),
        ("Phone (work): §", "4155550132", "phone"),
        ("D.O.B.: §", "02.03.1984", "birth-date"),
        ("PIN: §", "4821", "password"),
        ("mnemonic = '§'", " ".join(["otter", "violin", "gravel"] * 4), "secret"),
        ("root:§", "$6$" + TOKEN, "password-hash"),
        ("Ask <§>.", "ops@acme.dev", "email"),
        ("Ask §.", "ops [at] acme [dot] dev", "email"),
        ("Call §.", "+44 20 7946 0123", "phone"),
        ("Call us on § today.", "555 0123 45", "phone"),
        ("§ BIC", "ES91 2100 0418 4502 0005 1332", "bank-account"),
        ("dob: §, active", "1984-02-29", "birth-date"),
    ],
)
def test_only_the_value_goes(redact, template, value, kind):
    assert redact(template.replace("§", value)) == template.replace("§", f"[REDACTED:{kind}]")


@pytest.mark.parametrize(
    "text",
    [
        'password = "example"',
        "The token bucket refills at 100req/s, so the key `user:1234:quota` is hot.",
        "The password reset flow (O1, O2) calls `resetPassword2FA` twice.",
        "The API key is `X-Api-Key`, and the token is `JWT-HS256`.",
        "The secret is 32-byte random, and the password is hashed with Argon2id.",
        "Access token: short-lived\nAPI key: per-tenant",
        "A [REDACTED:password] Falcon47 mark names nothing.",
        "docs/decisions/2026-03-02-pr12-token-rotation-a1b2c3d4.md",
        "docs/rfcs/缓存 C++ 设计.md",
        "db/migrate/20240101120000_add_api_key_to_users.rb",
        "password: Optional[str] = None\npassword = request.form['password']",
        "def connect(password=None, token=default_token, api_key=api_key):",
        'def store(user, password):\n    """Creates the file."""',
        "private_key: Ed25519PrivateKey",
        'log(f"max_tokens={value!r}")',
        'PASSWORD_REGEX = "^(?=.*[A-Z]).{8,}$"',
        "secretKeyRef:\n  name: db-creds-v2\n  key: password",
        "permissions:\n  id-token: write",
        "getS3URLForIAMRoleARNv2 npm_config_registry_url_override sk-learn-compatible-estimators-v2",
        'The doc says that the password is "rotated quarterly".',
        "The call 1700000001 failed.",
        "ssh deploy@bastion.acme.dev",
        "4111 1111 1111 1112 fails its check digit",
    ],
)
def test_ordinary_text_is_untouched(redact, text):
    assert redact(text) == text


@pytest.mark.parametrize("module", ["tokenize", "getpass", "netrc", "hmac", "base64", "configparser", "ssl"])
def test_code_that_is_about_tokens_and_passwords_is_untouched(redact, module):
    text = redact(inspect.getsource(__import__(module)))
    assert text.count("[REDACTED:") == text.count("[REDACTED:email]")
