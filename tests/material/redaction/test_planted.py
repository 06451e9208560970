"""The sets of planted values and look-alikes, as a whole."""

from functools import cache

import pytest

from tests.material.redaction import second_set, third_set
from tests.support import planted

SEEDS = range(20)


def survivors(redact, case):
    text = redact(case.text, case.path)
    return [part in text for part in case.substrings]


def leaks(redact, cases):
    return [case.kind for case in cases if any(survivors(redact, case))]


def damaged(redact, cases):
    return [case.kind for case in cases if not all(survivors(redact, case))]


@pytest.mark.parametrize("seed", SEEDS)
def test_every_planted_value_goes_and_every_look_alike_stays(redact, seed):
    assert leaks(redact, planted.generate(seed)) == []
    assert damaged(redact, planted.benign(seed)) == []


@pytest.mark.parametrize(("others", "missed"), [(second_set, 0.003), (third_set, 0.01)])
def test_other_vendors_file_types_and_contexts(redact, others, missed):
    redact = cache(redact)  # many cases are the same for every seed
    cases = [case for seed in SEEDS for case in others.generate(seed)]
    harmless = [case for seed in SEEDS for case in others.benign(seed)]
    assert len(leaks(redact, cases)) <= missed * len(cases)
    assert len(damaged(redact, harmless)) <= 0.02 * len(harmless)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_values_go_as_well_from_one_long_file(redact, newline):
    cases = [*planted.generate(1), *second_set.generate(1)]
    text = redact("\n\n".join(case.text for case in cases).replace("\n", newline))
    assert [case.kind for case in cases if any(part in text for part in case.substrings)] == []


@pytest.mark.parametrize("filler", [" and so on" * 200, ",and,so,on" * 200], ids=["spaces", "minified"])
def test_values_go_as_well_from_one_huge_line(redact, filler):
    cases = [case for case in planted.generate(1) if case.kind.endswith(("/prose", "/curl", "/json"))]
    text = redact(filler.join(case.text.replace("\n", filler[0]) for case in cases))
    assert [case.kind for case in cases if any(part in text for part in case.substrings)] == []
