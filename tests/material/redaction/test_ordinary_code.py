"""Ordinary code and diagrams are kept, since a mark there reads as a hard-coded secret. Passwords in calls are not."""

import random
import string

import pytest

STRONG = [
    "Administrator" + "1!",
    "Pass" + "123$",
    "P@ss" + "w0rd",
    "Xk9#" + "mQ2$vL7p",
    "Blue&" + "Heron-77",
    "Admin@" + "123",
]


@pytest.mark.parametrize(
    "text",
    [
        "where(api_key: nil).order(:id)",
        "scope.or(where(owner_api_key: nil).only(:where)))",
        "User.find_by(password: given)&.touch",
        "create(api_key: key).save!",
        "login({password: typed}).then(show)",
        "type Keys struct {\n\tsigningKey    string\n\thmacSha256Key []byte\n}",
        "type Keys struct {\n    secret        string\n    hmacSha256Key []byte\n}",
        "\tPrivateKey     string\n\tPublicKeyPEM   string",
        "var backupEncryptionKey [32]byte",
        "apiKey *v1alpha1.SecretKeySelector",
        "Password: &store.Password{",
        "secrets = []string{uuid.Must(uuid.NewV4()).String()}",
        '"member:api_key:revoked"',
        "emit('user.password:reset')",
        'audit "account:password:change_requested"',
        "refresh_token: DefaultPostgresColumn<{",
        "  password: Uint8Array",
        "  password: SecureString",
        "chosen = valid ? password : fallback",
        "    User_ChangedPassword = 1001,",
        "  bytes secret_key = 12345;",
        'const string HashedPassword = "password_hash_b64";',
        'apiKey: ["create", "read"]',
        'get("/me?access_token="+grant.AccessToken+"&v=5")',
        "password: '#/components/schemas/passwordMethod'",
        "login: http://127.0.0.1:3000/login",
        "npm install next-auth @auth/d1-adapter",
        "The secret is read by SessionManagerV2Provider.",
        'alphabet = "BCDFGHJKLMNPQRSTVWXZ"',
        '<path d="M0 0H15V15H30V30H15V45H0V30V15V0Z"/>',
        "User->>Password: validate",
        "    API-->>+Password: rehash",
        "Auth -> Password : verify2FA",
        'Web ->> "Password" : check the hash again',
        "Idle --> Password: submit",
        "web-app->>Password: validate",
        "A-xPassword: failure",
        "A -[#red]> Password: validate",
        "Password --> MFA2Step",
        "Note over User,Password: retry",
        "participant Password as PwdSvc2",
        "User ||--o{ Password : owns",
        'time.Parse(layout, "2006-01-02T15:04:05Z")',
        'format(value, "%Y-%m-%dT%H:%M")',
        'get(client, "/v2/Users?page=1")',
        'sheet.range("Sheet1!A1:B20")',
        'Cipher.getInstance("AES/CBC/PKCS5Padding")',
        'match(name, "^[A-Z][a-z0-9]+$")',
        'users.Find(tenant, "DisplayName")',
        'load(lib, "%XMLAttr_6", "Runtime.VC14*.CRT")',
        'require(name, "Widget@2.1.0")',
    ],
)
def test_ordinary_code_and_diagrams_stay(redact, text):
    assert redact(text) == text


@pytest.mark.parametrize(
    "template",
    ["User->>Password: §", "User->>API: password=§", "admin:password:§", "login(password: §).then(show)"],
)
def test_a_real_password_in_the_same_place_goes(redact, template):
    assert redact(template.replace("§", "Falcon" + "47!x")) == template.replace("§", "[REDACTED:password]")


@pytest.mark.parametrize(
    "template",
    [
        'await users.CreateAsync(owner, "§");',
        'await manager.CreateAsync(new User { Name = "a" }, "§");',
        'seed(\n    "admin",\n    "§",\n    roles,\n)',
        "encoder.encode('§')",
        'store.load(stream, "§".toCharArray());',
        'sign_up owner, "§"',
        'Seed(owner, @"§");',
        "enrol(email, `§`)",
    ],
)
def test_a_strong_password_passed_by_position_goes(redact, template):
    assert {redact(template.replace("§", value)) for value in STRONG} == {template.replace("§", "[REDACTED:password]")}


@pytest.mark.parametrize(
    "template",
    ['users.CreateAsync(owner, "§")', 'user.set_password("§")', 'bcrypt.GenerateFromPassword([]byte("§"), 12)'],
)
@pytest.mark.parametrize(
    "value", ["Summer" + "2024", "Correct-Horse" + "-9-Battery", "c0rrect!" + "horse", "$uper" + "Secret1"]
)
def test_a_weaker_one_goes_when_the_call_is_about_users_or_passwords(redact, template, value):
    assert value not in redact(template.replace("§", value))


def test_a_key_with_a_scheme_is_no_password(redact):
    call = 'is_user_allowed("contributor", "manage_settings", "course-v1:Acme+Some+Course")'

    assert redact(call) == call


def test_nearly_all_generated_passwords_passed_by_position_go(redact):
    r = random.Random(0)
    kinds = [string.ascii_lowercase, string.ascii_uppercase, string.digits, "!@#$%^&*"]
    drawn = ([*map(r.choice, kinds), *r.choices("".join(kinds), k=r.randint(6, 14))] for _ in range(1000))
    passwords = ["".join(r.sample(characters, len(characters))) for characters in drawn]
    assert len([value for value in passwords if value in redact(f'open(owner, "{value}")')]) <= 20
