"""A second, model-written set of planted values and look-alikes: other vendors, file types and contexts.

Every value is assembled at run time from a seed.
"""

import base64
import textwrap

from tests.support.planted import ALNUM, DIGITS, HEX, LOWER, UPPER, URLSAFE, Case, _Maker

BASE32 = UPPER + "234567"

# Places that say nothing about the value, which stands at the §.
ANYWHERE = {
    "prose": "We tried it with §, and it worked.",
    "chinese": "测试环境使用§即可，周五前有效。",
    "japanese": "ステージングでは「§」を使います。",
    "comment": "// left over from the demo: §\nint retries = 3;",
    "list": "upstreams:\n  - §\n  - fallback\n",
    "argument": 'Client client = new Client("§", Duration.ofSeconds(5));',
    "csv": "service,value,owner\nbilling,§,platform\n",
    "log": "2025-03-04T10:11:12Z WARN rejected value=§ attempt=2",
    "rst": "Set it to ``§`` in the console.",
    "escaped-json": '{"body": "first line\\n§\\nlast line"}',
}

# Places that call the value a secret.
NAMED = {
    "yaml-quoted": "smtp:\n  password: '§'  # rotated yearly\n",
    "yaml-folded": "oauth:\n  client_secret: >-\n    §\n  scope: read\n",
    "kubernetes": 'env:\n  - name: REDIS_PASSWORD\n    value: "§"\n',
    "compose": "environment:\n  - POSTGRES_PASSWORD=§\n  - TZ=UTC\n",
    "json-minified": '{"user":"svc","passwd":"§","ttl":30}',
    "json-in-json": '{"payload": "{\\"clientSecret\\": \\"§\\"}"}',
    "json-pair": '{"name": "apiKey", "value": "§"}',
    "xml-element": "<server>\n  <id>nexus</id>\n  <password>§</password>\n</server>",
    "xml-attribute": '<add key="MailPassword" value="§" />',
    "xml-hadoop": "<property>\n  <name>fs.s3a.secret.key</name>\n  <value>§</value>\n</property>",
    "plist": "<key>APIKey</key>\n<string>§</string>",
    "hcl": 'resource "aws_db_instance" "main" {\n  master_password     = "§"\n}',
    "hcl-variable": 'variable "admin_password" {\n  type    = string\n  default = "§"\n}',
    "toml": '[registry]\ntoken = "§"\n',
    "ini": "[database]\npassword = §\nport = 5432\n",
    "properties": "spring.datasource.password=§\n",
    "shell-flag": "deploy --region eu --api-token § --wait",
    "shell-default": ': "${VAULT_TOKEN:=§}"',
    "shell-config": "aws configure set aws_secret_access_key §",
    "kubectl": "kubectl create secret generic db --from-literal=password='§'",
    "gh-secret": 'gh secret set DEPLOY_TOKEN --body "§"',
    "powershell": '$pw = ConvertTo-SecureString "§" -AsPlainText -Force',
    "mysql": "mysql -h db -u root -p'§' shop",
    "curl-user": "curl -u 'deploy:§' https://repo.internal/upload",
    "sql-role": "CREATE ROLE reporting LOGIN PASSWORD '§';",
    "sql-mysql": "ALTER USER 'app'@'%' IDENTIFIED BY '§';",
    "sql-insert": "INSERT INTO accounts (id, login, password) VALUES (1, 'root', '§');",
    "dockerfile": "FROM alpine\nENV ADMIN_PASSWORD §\n",
    "makefile": "SONAR_TOKEN ?= §\n",
    "go-struct": 'cfg := redis.Options{Addr: addr, Password: "§"}',
    "go-bytes": 'var jwtSecret = []byte("§")',
    "java-constant": 'private static final String KEYSTORE_PASS = "§";',
    "java-builder": 'builder.user("app").password("§").build();',
    "java-map": 'props.put("ssl.key.password", "§");',
    "rust": 'const API_SECRET: &str = "§";',
    "c": '#define WIFI_PASSWORD "§"',
    "php": "define( 'DB_PASSWORD', '§' );",
    "ruby": "config.secret_key_base = ENV.fetch('SECRET_KEY_BASE') { '§' }",
    "javascript": "const secret = process.env.SESSION_SECRET || '§';",
    "python-default": 'PASSWORD = os.getenv("APP_PASSWORD", "§")',
    "nginx": 'proxy_set_header X-Api-Key "§";',
    "http": "GET /v2/items HTTP/1.1\nX-Auth-Token: §\nAccept: */*",
    "netrc": "machine repo.internal\n  login ci\n  password §\n",
    "jdbc": "jdbc:sqlserver://db:1433;user=sa;password=§;encrypt=true",
    "libpq": "host=db port=5432 user=app password=§ sslmode=require",
    "amqp": "amqps://worker:§@mq.internal:5671/jobs",
    "csv": "host,username,password\ndb1,app,§\n",
    "table-column": "| Host | User | Password |\n|---|---|---|\n| db1 | app | `§` |\n",
    "table-row": "| Variable | Required | Default |\n|---|---|---|\n| `LDAP_PASSWORD` | yes | `§` |\n",
    "html-table": "<tr><td>Root password</td><td>§</td></tr>",
    "bullet": "- **Password:** §\n- **Owner:** platform",
    "sentence": "The password for the staging database is §, as before.",
    "sentence-wrapped": "Ask the platform team if it fails. The admin password is\n§ until the migration ends.",
    "sentence-with": "Sign in as admin with password § and change it.",
    "chinese": "数据库密码是§，请勿外传。",
    "japanese": "パスワード：§（本番）",
    "german": "Das Passwort lautet § und gilt bis Freitag.",
}


def _case(kind: str, template: str, value: str, secret: str | None = None) -> Case:
    secret = secret or value
    parts = [secret, secret[:10], secret[-10:]] if len(secret) >= 20 else [secret]
    return Case(kind, "", template.replace("§", value), parts)


def _tokens(r: _Maker) -> dict[str, tuple[str, str]]:
    c = r.chars
    return {
        "airtable": ("pat", f"{c(14)}.{c(64, HEX)}"),
        "alibaba": ("LTAI", "5t" + c(18)),
        "atlassian": ("ATATT", f"3xFfGF0{c(170, URLSAFE)}={c(8, '0123456789ABCDEF')}"),
        "azure-ad": ("", f"{c(3)}8Q~{c(34, ALNUM + '_~.-')}"),
        "brevo": ("xkeysib-", f"{c(64, HEX)}-{c(16)}"),
        "cloudflare": ("", c(40, URLSAFE)),
        "databricks": ("dapi", c(32, HEX)),
        "deepseek": ("sk-", c(32, HEX)),
        "digitalocean": ("dop_v1_", c(64, HEX)),
        "discord": ("", f"M{c(25)}.{c(6)}.{c(38, URLSAFE)}"),
        "docker": ("dckr_pat_", c(27, URLSAFE)),
        "doppler": ("dp.st.prd.", c(43)),
        "dropbox": ("sl.", c(136, URLSAFE)),
        "dynatrace": ("dt0c01.", f"{c(24, BASE32)}.{c(64, BASE32)}"),
        "facebook": ("EAA", c(120)),
        "flyio": ("FlyV1 fm2_", r.b64(90)),
        "google-refresh": ("1//0", c(100, URLSAFE)),
        "grafana": ("glsa_", f"{c(32)}_{c(8, HEX)}"),
        "groq": ("gsk_", c(52)),
        "heroku": ("HRKU-", r.uuid()),
        "launchdarkly": ("sdk-", r.uuid()),
        "mailchimp": ("", c(32, HEX) + "-us14"),
        "mailgun": ("key-", c(32, HEX)),
        "netlify": ("nfp_", c(36)),
        "nuget": ("oy2", c(43, LOWER + "234567")),
        "okta": ("00", c(40, URLSAFE)),
        "openrouter": ("sk-or-v1-", c(64, HEX)),
        "postman": ("PMAK-", f"{c(24, HEX)}-{c(34, HEX)}"),
        "readme": ("rdme_", c(70, LOWER + DIGITS)),
        "resend": ("re_", f"{c(8)}_{c(24)}"),
        "shippo": ("shippo_live_", c(40, HEX)),
        "shopify": ("shpat_", c(32, HEX)),
        "telegram": ("", f"{c(10, DIGITS)}:AA{c(33, URLSAFE)}"),
        "terraform": ("", f"{c(14)}.atlasv1.{c(67)}"),
        "vault": ("hvs.", c(90, URLSAFE)),
        "vercel": ("", c(24)),
        "wakatime": ("waka_", r.uuid()),
        "wireguard": ("", r.b64(32)),
        "unknown-hex": (c(4, LOWER) + "_", c(48, HEX)),
        "unknown-upper": ("", c(32, UPPER + DIGITS)),
    }


def _blocks(r: _Maker) -> list[Case]:
    cases = []
    for kind, label, header, line in (
        ("openssh", "OPENSSH PRIVATE KEY", "", "{}\n"),
        ("pgp", "PGP PRIVATE KEY BLOCK", "Version: 2\n\n", "{}\n"),
        ("ec-in-yaml", "EC PRIVATE KEY", "", "      {}\n"),
        ("java-strings", "PRIVATE KEY", "", '    + "{}\\n"\n'),
        ("quoted-mail", "DSA PRIVATE KEY", "", "> {}\r\n"),
        ("one-line", "RSA PRIVATE KEY", "", "{} "),
        ("openvpn", "OpenVPN Static key V1", "", "{}\n"),
    ):
        body = textwrap.wrap(r.chars(256, HEX), 32) if kind == "openvpn" else textwrap.wrap(r.b64(200), 64)
        begin, end = (f"{'-' * 5}{edge} {label}{'-' * 5}" for edge in ("BEGIN", "END"))
        text = line.format(begin) + header + "".join(map(line.format, [*body, end]))
        cases.append(Case(f"block/{kind}", "", text, body))
    halves = [r.chars(32, HEX), r.chars(32, HEX)]
    cases.append(Case("joined", "", 'SIGNING_KEY = (\n    "{}"\n    "{}"\n)'.format(*halves), halves))
    cases.append(Case("key-list", "", "api_keys:\n  - {}\n  - {}\n".format(*halves), halves))
    return cases


def _personal(r: _Maker) -> list[tuple[str, str, str]]:
    def d(count: int) -> str:
        return r.chars(count, "123456789")

    mail = f"{r.chars(6, LOWER)}@{r.chars(6, LOWER)}"
    return [
        ("email", "Reviewed-by: A Maintainer <§>", mail + ".co.uk"),
        ("email", "请联系§获取权限。", mail + ".cn"),
        ("email", "[write to us](mailto:§?subject=Hi)", "first+" + mail + ".io"),
        ("email", "id,contact\n7,§\n", mail.upper() + ".COM"),
        ("phone", "Escalate to § after an hour.", f"+44 20 7946 0{d(3)}"),
        ("phone", "Escalate to § after an hour.", f"+49 (0)30 {d(4)}-{d(4)}"),
        ("phone", "Escalate to § after an hour.", f"(212) 555-01{d(2)}"),
        ("phone", '{"to": "§"}', f"+9198{d(8)}"),
        ("phone", "值班同学§，随时联系。", f"138{d(8)}"),
        ("phone", "担当：§まで", f"090-{d(4)}-{d(4)}"),
        ("phone", "Joignable au § le soir.", f"06 {d(2)} {d(2)} {d(2)} {d(2)}"),
        ("phone", "Plantão: §", f"(11) 9{d(4)}-{d(4)}"),
        ("phone", "<mobile>§</mobile>", f"04{d(8)}"),
        ("phone", "name,phone_number\nx,§\n", f"415555{d(4)}"),
        ("id", "Her SSN is §.", f"2{d(8)}"),
        ("id", "NI number §", f"AB {d(2)} {d(2)} {d(2)} C"),
        ("id", "用户§已实名。", f"11010519{d(2)}0312{d(3)}X"),
        ("id", "CPF do titular: §", f"{d(3)}.{d(3)}.{d(3)}-{d(2)}"),
        ("id", "aadhaar: §", f"{d(4)} {d(4)} {d(4)}"),
        ("id", "SIN: §", f"{d(3)} {d(3)} {d(3)}"),
        ("id", '"passportNumber": "§"', f"X{d(8)}"),
        ("id", "Driver's license: §", f"D{d(7)}"),
        ("card", "charged § twice", r.card().replace(" ", "-")),
        ("card", "4,§,12/29", r.card().replace(" ", "")),
        ("iban", "Refund to § today.", " ".join(textwrap.wrap(r.iban(), 4))),
        ("account", "Account number: §", d(10)),
        ("birth", "date_of_birth: §", f"19{d(2)}-04-17"),
        ("birth", "The patient was born on § in Leeds.", f"17 April 19{d(2)}"),
        ("birth", "| Name | DOB |\n|---|---|\n| A | § |", f"04/17/19{d(2)}"),
        ("birth", "出生日期：§", f"19{d(2)}年4月17日"),
    ]


def generate(seed: int) -> list[Case]:
    r = _Maker(seed)
    c = r.chars
    cases = _blocks(r)
    for vendor, (prefix, body) in _tokens(r).items():
        for place in r.sample(sorted(ANYWHERE), 2):
            cases.append(_case(f"token/{vendor}", ANYWHERE[place], prefix + body, body))
    for place, template in NAMED.items():
        word = r.choice(["Winter", "Falcon", "maple", "Harbour"])
        chosen = r.choice([f"{word}{c(4, DIGITS)}!", f"{word}_{c(2, DIGITS)}{c(3)}", f"{c(5)}*{c(3, DIGITS)}^{c(4)}"])
        issued = r.choice([c(32, HEX), r.uuid(), c(16), c(18, LOWER + DIGITS)])
        cases += [_case(f"chosen/{place}", template, chosen), _case(f"issued/{place}", template, issued)]
    for kind, template, value in (
        ("sentry", "dsn: https://§@o12.ingest.sentry.io/45", c(32, HEX)),
        ("discord-hook", f"https://discord.com/api/webhooks/{c(18, DIGITS)}/§", c(68, URLSAFE)),
        ("teams-hook", "https://acme.webhook.office.com/webhookb2/a/IncomingWebhook/§/b", c(32, HEX)),
        ("presigned", "https://b.s3.amazonaws.com/a.zip?X-Amz-Expires=60&X-Amz-Signature=§", c(64, HEX)),
        ("function-code", "https://acme.azurewebsites.net/api/run?code=§", c(54, URLSAFE) + "=="),
        ("cookie", "Cookie: theme=dark; _app=§", c(32, HEX)),
        ("docker-auth", '{"auths": {"r.io": {"auth": "§"}}}', base64.b64encode(f"ci:{c(9)}".encode()).decode()),
        ("secret-data", "kind: Secret\ndata:\n  db: §\n", base64.b64encode(c(10).encode()).decode()),
        ("htpasswd", "admin:$2y$10$§", c(53, ALNUM + "./")),
        ("totp", "otpauth://totp/acme?secret=§&issuer=acme", c(16, BASE32)),
        ("django", "SECRET_KEY = 'django-insecure-§'", c(50, LOWER + DIGITS + "!@#$%^&*(-_=+)")),
        ("passphrase", 'passphrase: "§"', " ".join(r.sample(["otter", "violin", "gravel", "mango", "tundra"], 4))),
        ("symbols", "DB_PASSWORD=§\n", c(20, ALNUM + "!@#$%^&*()-_=+[]{}<>?")),
        ("prose-key", "Our Datadog key, which ops issued in May, is §.", c(32, HEX)),
    ):
        cases.append(_case(kind, template, value))
    return cases + [_case(f"{kind}/{n}", template, value) for n, (kind, template, value) in enumerate(_personal(r))]


def benign(seed: int) -> list[Case]:
    r = _Maker(seed)
    c = r.chars
    dashes = "-" * 5
    rows = [
        ("Fixed in §, which rotates the token.", c(40, HEX)),
        ("The token refresh broke in §.", c(40, HEX)),
        ("§  release.tar.gz", c(64, HEX)),
        ('ETag: "§"', c(32, HEX)),
        ("golang.org/x/net v0.17.0 h1:§", r.b64(32)),
        ('<script integrity="sha384-§">', r.b64(48)),
        ("Content-MD5: §", r.b64(16)),
        ("Host key fingerprint is SHA256:§", r.b64(32)[:-1]),
        ("traceparent: §", f"00-{c(32, HEX)}-{c(16, HEX)}-01"),
        ("tenant_id = '§'", r.uuid()),
        ("Idempotency-Key: §", r.uuid()),
        ('kms_key_id = "§"', r.uuid()),
        ("key: §", f"deps-linux-{c(40, HEX)}"),
        ("cache_key = '§'", c(32, HEX)),
        ("event §", "01H" + c(23, "0123456789ABCDEFGHJKMNPQRSTVWXYZ")),
        ("ssh-ed25519 § deploy", "AAAAC3NzaC1lZDI1NTE5AAAAI" + r.b64(33)[:43]),
        ("[Peer]\nPublicKey = §", r.b64(32)),
        (f"{dashes}BEGIN CERTIFICATE{dashes}\n§\n{dashes}END CERTIFICATE{dashes}", f"{r.b64(48)}\n{r.b64(20)}"),
        (f"{dashes}BEGIN PUBLIC KEY{dashes}\n§\n{dashes}END PUBLIC KEY{dashes}", f"{r.b64(48)}\n{r.b64(43)}"),
        (f"Files start with `{dashes}BEGIN PRIVATE KEY{dashes}`. §", "They are never logged."),
        ("![](data:image/png;base64,§)", r.b64(120)),
        ("See https://docs.google.com/document/d/§/edit", c(44, URLSAFE)),
        ("See https://www.notion.so/acme/§", f"Token-Rotation-{c(32, HEX)}"),
        ("pod § restarted", f"auth-service-{c(10, HEX)}-{c(5, LOWER)}"),
        ("dist/§", f"main.{c(20, HEX)}.js"),
        ("See §", "src/main/java/com/acme/OAuth2JwtX509AuthenticationProvider.java"),
        ("Use §.", "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384"),
        ("Build for §.", "x86_64-unknown-linux-gnu"),
        ("import §", "k8s.io/apimachinery/pkg/apis/meta/v1beta1"),
        ("ALPHABET = '§'", UPPER + LOWER + DIGITS),
        ("password: §", "{{ .Values.database.password }}"),
        ("password = §", "var.db_password"),
        ("password: §", "!Ref DatabasePassword"),
        ("<password>§</password>", "${env.NEXUS_PASSWORD}"),
        ("set PASSWORD=§", "%DB_PASSWORD%"),
        ("token: §", "$(cat /run/secrets/token)"),
        ("api_key: §", "op://prod/vendor/credential"),
        ("secret: §", "projects/acme/secrets/db/versions/3"),
        ('curl -H "Authorization: Bearer §"', "$ACCESS_TOKEN"),
        ("postgres://app:§@db/app", "${PGPASSWORD}"),
        ("postgres://§@localhost/app", "user:password"),
        ("API_KEY=§", "YOUR_API_KEY_HERE"),
        ("GITHUB_TOKEN=§", "ghp_" + "x" * 36),
        ("password: §", "********"),
        ('password = "§"', "changeme"),
        ("password_file: §", "/run/secrets/db_password"),
        ("password_min_length = §", "12"),
        ("token_endpoint: §", "https://login.acme.dev/oauth2/v2.0/token"),
        ("interface Login {\n  password: §\n}", "string;"),
        ("Password: §,", "cfg.Database.Password"),
        ("this.password = §;", "encoder.encode(raw)"),
        ("password VARCHAR(255) §", "NOT NULL"),
        ('"password": "§"', "Enter your password"),
        ('<input type="password" §>', 'autocomplete="current-password"'),
        ("The password is § before storage.", "bcrypt-hashed"),
        ("The token is § and lasts an hour.", "base64url-encoded"),
        ("Secret: §", "rotated every 90 days"),
        ("| Field | Type |\n|---|---|\n| password | § |", "varchar(255)"),
        ("密码使用§加密存储。", "AES-256-GCM"),
        ("tokenizer: §", "cl100k_base"),
        ("docker run -u § app", "1000:1000"),
        ("mkdir -p §", "build/out2"),
        ("Released on §.", "2024-03-17"),
        ("at §", "2024-03-17 10:11:12 +0100"),
        ("Windows §", "10.0.19045.3803"),
        ("listen §", "192.168.100.200:8443"),
        ("ISBN §", "978-0-13-468599-1"),
        ("order §", f"1{c(17, DIGITS)}"),
        ("about § rows", "1 200 000 000"),
        ("p = §", "0." + c(16, DIGITS)),
        ("@@ -1,4 +1,5 @@\n§", "+4294967296"),
        ("role: §", f"arn:aws:iam::{c(12, DIGITS)}:role/token-reader"),
        ("![](§)", "logo@2x.png"),
        ("npm i §", "@scope/pkg@2.0.0-rc.1"),
    ]
    return [
        Case(f"harmless/{n}", "", template.replace("§", value), [value]) for n, (template, value) in enumerate(rows)
    ]
