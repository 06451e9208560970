"""Measures redaction: what it removes, what it damages, and its CPU time. Run `python -m benchmarks.redaction`."""

import sysconfig
import time
from pathlib import Path
from pydoc_data.topics import topics

from reviewbot.config import RedactionConfig
from reviewbot.material.redaction import Redactor
from tests.redaction import second_set, third_set
from tests.support import planted

SEEDS = range(20)
SMALL, LARGE = 25_000, 100_000
SLOWEST_ORDINARY = 1.0  # MB/s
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
    *("password=Zq9xK7vB2 ", "Zq9xK7vB2mW4jH6pR8tY3 ", "key=Zq9xK7vB2mW4jH6pR8tY3,", "id=Zq9xK7vB2mW4jH6pR8tY3."),
]

redactor = Redactor(RedactionConfig())


def seconds(*texts):
    start = time.process_time()
    for text in texts:
        redactor.redact(text)
    return time.process_time() - start


def speed(*texts):
    return sum(len(text.encode()) for text in texts) / 1e6 / min(seconds(*texts) for _ in range(2))


def accuracy(cases):
    planted_cases = [case for seed in SEEDS for case in cases.generate(seed)]
    harmless = [case for seed in SEEDS for case in cases.benign(seed)]
    removed = sum(not any(survivors(case)) for case in planted_cases)
    damaged = sum(not all(survivors(case)) for case in harmless)
    return f"{removed} of {len(planted_cases)} removed, {damaged} of {len(harmless)} look-alikes damaged"


def survivors(case):
    text = redactor.redact(case.text).text
    return [part in text for part in case.substrings]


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
        "code": speed(*code),
        "one line": speed(" ".join(code).replace("\n", " ")),
    }
    print(", ".join(f"{name}: {rate:.1f} MB/s" for name, rate in speeds.items()))

    rates = {unit: [speed(unit * (size // len(unit))) for size in (SMALL, LARGE)] for unit in REPEATS}
    growth = {unit: small / large for unit, (small, large) in rates.items()}
    slowest, steepest = min(rates, key=lambda unit: rates[unit][1]), max(growth, key=growth.get)
    print(f"{len(rates)} repeats: slowest {slowest!r} at {rates[slowest][1]:.2f} MB/s")
    print(f"steepest {steepest!r}: a byte costs {growth[steepest]:.1f} times as much in a text four times as long")
    return min(speeds.values()) < SLOWEST_ORDINARY or growth[steepest] > STEEPEST


if __name__ == "__main__":
    raise SystemExit(main())
