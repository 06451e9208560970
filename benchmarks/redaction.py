"""Measures redaction: what it removes, what it damages, and its CPU time. Run `python -m benchmarks.redaction`."""

import random
import sysconfig
import time
import uuid
from pathlib import Path
from pydoc_data.topics import topics

from reviewbot.config import RedactionConfig
from reviewbot.material.redaction import Redactor
from tests.material.redaction import second_set, third_set
from tests.support import planted

SEEDS = range(20)
SMALL, LARGE = 25_000, 100_000
SLOWEST_ORDINARY, SLOWEST_HOSTILE = 1.0, 0.2  # MB/s
STEEPEST = 2.0  # cost of a byte in the large text over the small one: 1 is linear, 4 quadratic

# Each is repeated without end: the opening of something that a rule looks for, or something that it finds.
REPEATS = [
    *("a", "A1", "0", "1 ", "1-", "+1", " ", "\n", "\\", '"', "a.", "a@", "a@a.", "x/", "密码", "Zq9", "Zq9xK7."),
    *("sk-", "sk-a_", "eyJ", "eyJ=", "eyJaaaaaaaa.", "xoxb-1-", "ghp_", "://", "://a:", "a://b:c@", "/hooks/", "$2y$"),
    *("key", "key ", "token:", "password=", "password: ", 'password="', 'password=\\"', "password is ", "<password>"),
    *("password,", "password,a\n", "| password ", "phone: 1", "dob ", "mysql -p", "mysql ", "login(", "echo a|sudo -S"),
    *(
        "insert into a (password) values (",
        "cookie: a=",
        "kind: Secret\ndata:\n",
        "Basic ",
        "AB12 ",
        "[REDACTED:token]",
    ),
    *("-----BEGIN PRIVATE KEY-----", "-----BEGIN PRIVATE KEY-----\nVersion:", "a@acme.dev ", "4111 1111 1111 1111 "),
    *("\n```yaml\npassword: a_b", "\n```go\npassword: abc1\n```", "\n[source,ini]\n----", "\n.. code:: ini\n", "```\n"),
    *("DB_PASSWORD=a b ", "A->>Password: x1\n", "a:token:", 'f(a, "Abcdefg1", ', "user(a, 'Abcdefg1')", "\n[source,a"),
    *("password=Zq9xK7vB2 ", "Zq9xK7vB2mW4jH6pR8tY3 ", "key=Zq9xK7vB2mW4jH6pR8tY3,", "id=Zq9xK7vB2mW4jH6pR8tY3."),
    *(
        "pw:",
        "token: a1\n",
        "jwt.sign(",
        "jwt.sign(a,'",
        "?appid=",
        "ssh a@b.co ",
        "a\u200b",
        "'password',\n",
        "%40",
        "1.",
    ),
]

# A heading, and the line that follows it many times.
DATA = {
    "service log": ("", "{time} INFO request={uuid} user={email} ip={ip} {path} status=200 took={amount} rev={hash}\n"),
    "access log": ("", '{ip} - - [{time}] "GET {path}/{uuid}?page={id} HTTP/1.1" 200 {id} "-" "curl/8.5.0"\n'),
    "JSON log": (
        "",
        '{{"ts":"{time}","msg":"token refreshed","session_id":"{uuid}","user":"{email}","ms":{amount}}}\n',
    ),
    "audit log": ("", "{time} level=info event=login user={email} from={ip} request={uuid} device={random}\n"),
    "SQL seed": (
        "",
        "INSERT INTO users (id, name, email, password_hash, balance, created_at) "
        "VALUES ({id}, '{name}', '{email}', '{bcrypt}', {amount}, '{time}');\n",
    ),
    "SQL dump": (
        "INSERT INTO users (id, email, phone, checksum, created_at) VALUES\n",
        "({id}, '{email}', '{phone}', '{hash}', '{time}'),\n",
    ),
    "CSV": ("id,name,email,phone,balance,checksum,created\n", "{id},{name},{email},{phone},{amount},{hash},{time}\n"),
}

CONFIGURATION = """  shop:
    image: registry.acme.dev/shop:1.4.2
    ports: ["8080:8080"]
    environment:
      - DB_HOST=db.internal
      - DB_PASSWORD=correct_horse_battery
      - API_TOKEN=${API_TOKEN}
    volumes: [./data:/var/lib/shop]
"""

redactor = Redactor(RedactionConfig())


def seconds(*texts, path=""):
    start = time.process_time()
    for text in texts:
        redactor.redact(text, path)
    return time.process_time() - start


def speed(*texts, path=""):
    return sum(len(text.encode()) for text in texts) / 1e6 / min(seconds(*texts, path=path) for _ in range(3))


def accuracy(cases):
    planted_cases = [case for seed in SEEDS for case in cases.generate(seed)]
    harmless = [case for seed in SEEDS for case in cases.benign(seed)]
    removed = sum(not any(survivors(case)) for case in planted_cases)
    damaged = sum(not all(survivors(case)) for case in harmless)
    return f"{removed} of {len(planted_cases)} removed, {damaged} of {len(harmless)} look-alikes damaged"


def survivors(case):
    text = redactor.redact(case.text, case.path).text
    return [part in text for part in case.substrings]


def data_files(size=500_000):
    """Made-up files in which nearly every line has an address, numbers and a hash."""
    r = random.Random(0)

    def row(number):
        name = r.choice(["ana", "bo", "chen", "dev", "emeka"]) + "." + r.choice(["silva", "kim", "novak", "osei"])
        return {
            "id": number,
            "name": name.replace(".", " ").title(),
            "email": f"{name}{r.randrange(999)}@{r.choice(['acme.dev', 'northwind.co.uk'])}",
            "phone": f"+1 415 555 {r.randrange(10_000):04}",
            "time": f"2025-03-{r.randint(1, 28):02}T{r.randrange(24):02}:{r.randrange(60):02}:{r.randrange(60):02}Z",
            "ip": ".".join(str(r.randrange(256)) for _ in range(4)),
            "uuid": uuid.UUID(bytes=r.randbytes(16), version=4),
            "hash": r.randbytes(20).hex(),
            "bcrypt": "$2b$12$" + "".join(r.choices(planted.ALNUM + "./", k=53)),
            "random": "".join(r.choices(planted.ALNUM, k=24)),
            "amount": f"{r.random() * 9999:.2f}",
            "path": r.choice(["/v1/orders", "/auth/login", "/account/cards", "/v1/search", "/oauth/token"]),
        }

    for name, (head, line) in DATA.items():
        count = size // len(line.format(**row(0)))
        yield name, head + "".join(line.format(**row(number)) for number in range(count))


def main():
    prose = "\n".join(topics.values())
    code = [path.read_text("utf-8") for path in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))]
    print(
        f"import of the detectors: {seconds('.') * 1000:.0f} ms; first 20 kB: {seconds(prose[:20_000]) * 1000:.0f} ms"
    )
    print(f"first set: {accuracy(planted)}\nsecond set: {accuracy(second_set)}\nthird set: {accuracy(third_set)}")
    findings = [finding for text in code for finding in redactor.redact(text).findings if finding.kind != "email"]
    print(
        f"standard library: {len(findings)} marks besides emails in {sum(text.count(chr(10)) for text in code)} lines"
    )

    speeds = {
        "prose": speed(prose),
        "prose with a finding": speed(prose + "\nWrite to ops@acme.dev."),
        "code": speed(*code, path="module.py"),
        "configuration": speed(CONFIGURATION * 1000, path="compose.yml"),
        "one line": speed(" ".join(code).replace("\n", " ")),
        **{name: speed(text) for name, text in data_files()},
    }
    print(", ".join(f"{name}: {rate:.1f} MB/s" for name, rate in speeds.items()))

    sentences = [sentence[:200] for sentence in prose.split(". ")[:2000]]
    print(f"a sentence alone: {seconds(*sentences) / len(sentences) * 1e6:.0f} µs")

    rates = {unit: [speed(unit * (size // len(unit))) for size in (SMALL, LARGE)] for unit in REPEATS}
    growth = {unit: small / large for unit, (small, large) in rates.items()}
    slowest, steepest = min(rates, key=lambda unit: rates[unit][1]), max(growth, key=growth.get)
    print(f"{len(rates)} repeats: slowest {slowest!r} at {rates[slowest][1]:.2f} MB/s")
    numbered = "".join(f"token:{number}" for number in range(100_000))[:1_000_000]  # no two places are alike
    print(f"1 MB of 'token:': {seconds('token:' * 166_667):.1f} s; with a number after each: {seconds(numbered):.1f} s")
    print(f"steepest {steepest!r}: a byte costs {growth[steepest]:.1f} times as much in a text four times as long")
    return min(speeds.values()) < SLOWEST_ORDINARY or growth[steepest] > STEEPEST or rates[slowest][1] < SLOWEST_HOSTILE


if __name__ == "__main__":
    raise SystemExit(main())
