import base64
import random
import textwrap

BODY = textwrap.wrap(base64.b64encode(random.Random(3).randbytes(147)).decode(), 64)
BEGIN, END = (f"{'-' * 5}{edge} RSA PRIVATE KEY{'-' * 5}" for edge in ("BEGIN", "END"))
MARKS = ["[REDACTED:private-key]"] * len(BODY)


def test_each_line_of_a_key_becomes_a_mark(redact):
    assert redact("\n".join([BEGIN, *BODY, END, "Next."])).split("\n") == [BEGIN, *MARKS, END, "Next."]


def test_a_key_with_no_end_does_not_take_the_rest_of_the_file(redact):
    assert redact("\n".join([BEGIN, *BODY[:3], "", "## Rollout"])).split("\n") == [BEGIN, *MARKS[:3], "", "## Rollout"]


def test_a_key_with_no_beginning_goes_too(redact):
    text = redact("\n".join([*BODY, END]))
    assert not any(line in text for line in BODY)


def test_an_encrypted_key_has_headers(redact):
    head = [BEGIN, "Proc-Type: 4,ENCRYPTED", "DEK-Info: AES-128-CBC,00", ""]
    assert redact("\n".join([*head, *BODY, END])).split("\n") == [*head, *MARKS, END]


def test_a_putty_key(redact):
    assert redact("\n".join(["Private-Lines: 4", *BODY])).split("\n") == ["Private-Lines: 4", *MARKS]


def test_code_that_names_the_armour_is_untouched(redact):
    code = f'HEAD = "{BEGIN}"\nreturn parse(text)\nTAIL = "{END}"'
    assert redact(code) == code
