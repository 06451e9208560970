"""An unquoted value is a literal in configuration, and a name in code."""

import pytest

from reviewbot.config import RedactionConfig
from reviewbot.material.redaction import Redactor
from reviewbot.material.redaction.spans import MARK

REDACTOR = Redactor(RedactionConfig())
VALUES = ["my_secret1", "correct_horse_battery", "swordfish", "letMeIn", "CORRECT_HORSE", "otter.violin", "my_password"]
SETTINGS = [
    ("app.properties", "password = §"),
    ("src/main/resources/application-prod.properties", "spring.datasource.password = §\r\nserver.port = 80\r\n"),
    ("app.properties", "app.admin.secret=§"),
    ("app.properties", "# db.password : §"),
    ("app.properties", "url=jdbc:postgresql://db/shop?user=app&password=§&ssl=true"),
    ("docker-compose.yml", "    environment:\n      - DB_PASSWORD=§\n      - DB_USER=app"),
    ("compose.yaml", "    environment:\n      RABBITMQ_DEFAULT_PASS: §  # for now"),
    ("compose.yaml", "    command: serve --password § --port 80"),
    ("compose.yaml", '    environment: ["DB_PASSWORD=§"]'),
    ("values.yaml", "db: {user: app, password: §, port: 5432}"),
    ("deploy.yaml", "- name: DB_PASSWORD\n  value: §"),
    ("config/database.yml.erb", "production:\n  password: §"),
    (".env.production", "export STRIPE_SECRET=§"),
    ("setup.cfg", "[pypi]\n; the account\npassword = §"),
    ("my.cnf", "[client]\npassword=§"),
    ("Dockerfile", "ENV DB_PASSWORD §"),
    ("run.sh", "PGPASSWORD=§ psql shop"),
    ("settings.xml", "<server><password>§</password></server>"),
]


def redact(text, path=""):
    return MARK.sub("§", REDACTOR.redact(text, path).text)


@pytest.mark.parametrize(("path", "template"), SETTINGS)
def test_an_unquoted_value_in_configuration_goes(path, template):
    assert [value for value in VALUES if redact(template.replace("§", value), path) != template] == []


@pytest.mark.parametrize(
    "template",
    [
        "Set it up:\n\n```properties\npassword = §\n```\n",
        "```\nx\n```\n1. Run it:\n\n   ~~~yaml title=db\n   password: §\n   ~~~\n",
        "> ```ini\n> password = §\n> ```",
        "```yaml\r\npassword: §\r\n```\r\n",
        ".. code-block:: ini\n\n   password = §\n\nMore text.",
        "[source,properties]\n----\npassword = §\n----\n",
        "```\n- DB_PASSWORD=§\n```",
        "Start it with `docker run -e DB_PASSWORD=§ shop`.",
    ],
)
@pytest.mark.parametrize("path", ["", "docs/config.md"])
def test_so_does_one_in_a_document(template, path):
    assert [value for value in VALUES if redact(template.replace("§", value), path) != template] == []


@pytest.mark.parametrize("template", ["```\npassword = §\n```", "db:\n  password: §", "db.user = app\ndb.password = §"])
def test_settings_with_no_language_are_known_by_their_shape(template):
    assert redact(template.replace("§", "my_secret1")) == template
    assert "§" not in redact(template.replace("§", "new_password"))


@pytest.mark.parametrize("value", ["correct horse battery", "Correct Horse Battery", "it's_mine", "two words"])
@pytest.mark.parametrize("template", ["password = §", "DB_PASSWORD=§", "password: § # rotated"])
def test_the_whole_of_a_value_with_spaces_or_quotes_goes(template, value):
    assert redact(template.replace("§", value), "app.properties") == template


@pytest.mark.parametrize(
    "line",
    [
        "password: ${DB_PASSWORD}",
        "password: ${{ secrets.DB_PASSWORD }}",
        "password: {{ vault_db_password }}",
        "password: <%= ENV['DB_PASSWORD'] %>",
        "password: *db_password",
        "password: !Ref DbPassword",
        "password: !secret db_password",
        "password: DB_PASSWORD",
        "password: <your password>",
        "password: changeme",
        "password: null",
        "password: {type: string}",
        "password: []",
        "password:\n  type: string",
        "password: Password",
        "password: The password of the admin user",
        "password_file: db_login",
        "existingSecret: db-login",
        "secret: tls-certificate",
        "id-token: write",
        "DB_PASSWORD=$(cat /run/secrets/db)",
        "DB_PASSWORD=\nDB_USER=app_user",
        "DB_PASSWORD=/run/secrets/db_password",
        "# Set the password: anything works here",
        "MAX_TOKENS=4096",
        "script: |\n  accessToken: grant.accessToken",
        "run: |\n  password = read_password()",
    ],
)
def test_references_placeholders_and_wording_in_configuration_stay(line):
    assert redact(line, "deploy.yml") == line


def test_a_space_or_a_line_break_can_come_before_the_value():
    assert redact("password:\n  my_secret1\nuser: app", "app.yml") == "password:\n  §\nuser: app"
    assert redact("db.password my_secret1", "app.properties") == "db.password §"


def test_a_translation_is_no_password():
    assert redact("password: Wachtwoord", "config/locales/nl.yml") == "password: Wachtwoord"


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("a.py", "password = my_secret1"),
        ("a.py", "connect(\n    DB_PASSWORD=correct_horse_battery\n)"),
        ("a.py", "user.name = name\nuser.password = chosen"),
        ("a.ts", "const user = {\n  password: candidate\n}"),
        ("a.rb", "create! password: swordfish"),
        ("main.tf", "password = generated_login"),
        ("a.md", "```python\nuser = name\npassword = my_secret1\n```"),
        ("a.md", "```yaml\nuser: app\n```\n\n```js\npassword: candidate\n```"),
    ],
)
def test_in_code_it_is_a_name(path, line):
    assert redact(line, path) == line


@pytest.mark.parametrize(
    ("path", "template"),
    [
        ("a.py", 'CONFIG = """\ndb:\n  password: §\n"""'),
        ("a.go", "const config = `\npassword: §\n`"),
        ("a.rb", "config = <<~YAML\n  password: §\nYAML"),
        ("a.js", "// password: §"),
        ("a.cs", 'var db = "Server=db;Password=§;Encrypt=True";'),
    ],
)
def test_a_string_or_comment_in_code_can_still_hold_a_setting(path, template):
    assert redact(template.replace("§", "swordfish"), path) == template
