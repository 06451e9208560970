"""A third, model-written set, made without sight of the rules. A value stands at the §."""

from tests.support.planted import DIGITS, HEX, LOWER, UPPER, Case, _Maker


def _password(m):
    return m.choice(["Maple", "tundra", "Orbit", "kiwi"]) + m.choice("-_!#") + m.chars(5) + m.chars(2, DIGITS)


def generate(seed):
    m = _Maker(seed)
    pairs = [
        ("Deploy with § tonight.", value)
        for value in [
            "dop" + "_v1_" + m.chars(64, HEX),
            "shp" + "at_" + m.chars(32, HEX),
            "lin" + "_api_" + m.chars(40),
            "pplx" + "-" + m.chars(48),
            "gs" + "k_" + m.chars(52),
            "r8" + "_" + m.chars(37),
            "da" + "pi" + m.chars(32, HEX),
            "sb" + "p_" + m.chars(40, HEX),
            "hv" + "s." + m.chars(90),
            "tskey" + "-auth-" + m.chars(12) + "-" + m.chars(32),
            "PM" + "AK-" + m.chars(24, HEX) + "-" + m.chars(34, HEX),
            m.chars(10, DIGITS) + ":A" + "A" + m.chars(33),
            "ATA" + "TT3" + m.chars(120),
            "NR" + "AK-" + m.chars(27, UPPER + DIGITS),
            "AGE-SECRET" + "-KEY-1" + m.chars(58, "QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L"),
            "wh" + "sec_" + m.chars(32),
            "sq0" + "atp-" + m.chars(22),
            "ruby" + "gems_" + m.chars(48, HEX),
            m.chars(24),
            m.chars(32),
            m.b64(30),
            "ya" + "29." + m.chars(80),
            "key" + "-" + m.chars(32, HEX),
            "nt" + "n_" + m.chars(11, DIGITS) + m.chars(35),
        ]
    ]
    pairs += [
        (text, _password(m))
        for text in [
            "spring.datasource.password=§",
            "ENV ADMIN_PASS §",
            "ARG DB_PWD=§",
            'const dbPassword: string = "§";',
            'let secret: &str = "§";',
            'dbPass := "§"',
            "$config['password'] = '§';",
            ":password => '§',",
            '(def db-password "§")',
            '#define WIFI_PASSWORD "§"',
            "redis-cli -a § ping",
            "sshpass -p § ssh deploy@host",
            "curl -u admin:§ https://ci.internal/job",
            "docker login -u bot --password § registry.internal",
            "CREATE USER app IDENTIFIED BY '§';",
            "ALTER ROLE app WITH PASSWORD '§';",
            "machine api.internal login bot password §",
            "requirepass §",
            "| Env | User | Password |\n|---|---|---|\n| staging | admin | § |\n",
            "The staging password is §, ask ops to change it.",
            "Log in as admin with password `§`.",
            "**Password:** §",
            '<input type="password" value="§">',
            '<Resource username="app" password="§"/>',
            "amqps://svc:§@mq.internal:5671/v",
            "jdbc:sqlserver://db;user=sa;password=§;encrypt=true",
            "jdbc:oracle:thin:scott/§@db:1521:orcl",
            "app:§@tcp(db:3306)/shop",
            "mongodb+srv://u:§@c0.mongodb.net/x",
            "keytool -storepass § -list",
            "openssl pkcs12 -passout pass:§",
            "wpa_passphrase=§",
            'conn.setPassword("§");',
            'os.environ["SMTP_PASSWORD"] = "§"',
            'os.getenv("DB_PASSWORD", "§")',
            '$Pass = ConvertTo-SecureString "§" -AsPlainText -Force',
            "数据库密码：§",
            "bindpw §",
            "PGPASSWORD=§ psql -h db",
            "auth=('deploy', '§')",
            'storePassword "§"',
            'password = """§"""',
            "-Djavax.net.ssl.keyStorePassword=§",
            "ansible_become_pass: §",
            "passphrase:: §",
        ]
    ]
    pairs += [
        (text, m.chars(32, HEX))
        for text in [
            "DD-API-KEY: §",
            "X-Auth-Token: §",
            "https://api.x.io/v1?apikey=§&q=1",
            "twilio_auth_token = §",
            '"Ocp-Apim-Subscription-Key": "§"',
            "https://§@o12.ingest.sentry.io/44",
            "--api-token §",
            "Our Algolia admin key is §.",
            "signing_secret: §",
            "SECRET_KEY_BASE=§",
            'hmacKey = []byte("§")',
        ]
    ]
    pairs += [
        ("HEROKU_API_KEY=§", m.uuid()),
        ('client_secret: "§"', m.uuid()),
        ("Authorization: Token §", m.chars(40, HEX)),
        ("Proxy-Authorization: Basic §", m.b64(18)),
        ("Cookie: sessionid=§; theme=dark", m.chars(32, LOWER + DIGITS)),
        ("https://a.blob.core.windows.net/c?sv=2022&sig=§", m.chars(43)),
        ("https://discord.com/api/webhooks/" + m.chars(18, DIGITS) + "/§", m.chars(68)),
        ("otpauth://totp/x?secret=§", m.chars(16, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567")),
        ("[Interface]\nPrivateKey = §", m.b64(32)),
        ("-----BEGIN PGP PRIVATE" + " KEY BLOCK-----\n\n§\n-----END PGP PRIVATE KEY BLOCK-----", m.b64(48)),
        ("-----BEGIN OpenVPN Static key V1-----\n§\n-----END OpenVPN Static key V1-----", m.chars(32, HEX)),
        ('{"auths":{"r.io":{"auth":"§"}}}', m.b64(15)),
    ]
    pairs += [
        ("Ask § about it.", "m." + m.chars(5, LOWER) + "@northwind-mail.co.uk"),
        ("Call § after six.", "+44 20 7" + m.chars(3, DIGITS) + " " + m.chars(4, DIGITS)),
        ("On call: §", "(415) 6" + m.chars(2, DIGITS) + "-" + m.chars(4, DIGITS)),
        ("Reach him on §.", "415-6" + m.chars(2, DIGITS) + "-" + m.chars(4, DIGITS)),
        ("手机号§", "138" + m.chars(8, DIGITS)),
        ("SSN §", "2" + m.chars(1, DIGITS) + "1-4" + m.chars(1, DIGITS) + "-1" + m.chars(3, DIGITS)),
        ("She was born on §.", "14 March 198" + m.chars(1, DIGITS)),
        ('"date_of_birth": "§"', "198" + m.chars(1, DIGITS) + "-04-12"),
        ("Passport no. §", "X" + m.chars(8, DIGITS)),
        ("NI number §", "JG " + m.chars(2, DIGITS) + " " + m.chars(2, DIGITS) + " " + m.chars(2, DIGITS) + " C"),
        ("IBAN §", "DE89 3704 0044 0532 0130 00"),
        ("paid with §", "5500 0055 5555 5559"),
        ("Tel: §", "030 " + m.chars(8, DIGITS)),
    ]
    return [Case(text, "", text.replace("§", value), [value[:8], value[-6:]]) for text, value in pairs]


def benign(seed):
    m = _Maker(seed)
    pairs = [
        ("Fixed in §.", m.chars(40, HEX)),
        ('"rev": "§"', m.chars(40, HEX)),
        ("image: app@sha256:§", m.chars(64, HEX)),
        ('"integrity": "sha512-§"', m.b64(64)),
        ("golang.org/x/net v0.1.0 h1:§", m.b64(32)),
        ("request_id: §", m.uuid()),
        ("trace id §", m.chars(32, HEX)),
        ('ETag: "§"', m.chars(32, HEX)),
        ("password: §", "${DB_PASSWORD}"),
        ("token: §", "${{ secrets.NPM_TOKEN }}"),
        ("api_key = §", 'os.environ["API_KEY"]'),
        ("password = §", 'request.form.get("password")'),
        ("API_KEY=§", "<your-api-key>"),
        ('token = "§"', "xxxxxxxxxxxxxxxx"),
        ("password: §", '"{{ vault_db_password }}"'),
        ("secretName: §", "tls-cert-prod"),
        ("The token is § after an hour.", "refreshed"),
        ("The password is § with bcrypt.", "hashed"),
        ("max_tokens: §", "4096"),
        ("token_url: §", "https://login.example.com/oauth/token"),
        ("password_file: §", "/run/secrets/db_password"),
        ('cache_key = "§"', "user:profile:v2"),
        ("ssh-ed25519 § ci", "AAAAC3NzaC1lZDI1NTE5AAAAI" + m.chars(43)),
        ("-----BEGIN PUBLIC KEY-----\n§\n-----END PUBLIC KEY-----", m.b64(48)),
        ("-----BEGIN CERTIFICATE-----\n§\n-----END CERTIFICATE-----", m.b64(48)),
        ("class §:", "AbstractOAuth2TokenRefreshHandlerFactory"),
        ("see §", "src/main/java/com/acme/Http2ClientV3Impl.java"),
        ("released §", "2024-03-14"),
        ("epoch §", "1712345678901"),
        ("version §", "10.2.14.3"),
        ("git clone §", "git@github.com:acme/shop.git"),
        ("npm i §", "@scope/pkg@1.2.3"),
        ("postgres://§@localhost/db", "user:${PGPASS}"),
        ("password: §", "Optional[str] = None"),
        ("| Password | § |", "At least 12 characters"),
        ("sort_key: §", "created_at"),
        ("pod §", "checkout-7d9f8b6c5d-x2kqp"),
        ("order §", "1234-5678-9012-3456"),
        ("arn §", "arn:aws:iam::123456789012:role/Deploy"),
        ("ULID §", "01HQ3K5Z8X9V2M4N6P7R8S9T0W"),
        ("https://docs.google.com/document/d/§/edit", m.chars(44)),
        ("secret_ref: §", "projects/shop/secrets/db/versions/3"),
        ("Authorization: Bearer §", "$ACCESS_TOKEN"),
        ("mail §", "user@example.com"),
        ("we serve § requests", "1 200 000 000"),
        ('tokenizer = "§"', "cl100k_base"),
    ]
    return [Case(text, "", text.replace("§", value), [value]) for text, value in pairs]
