"""A server that drops part of a prompt, and says nothing but its count of tokens."""

import random
import re

import pytest

from tests.channels.machine import failure_of, say
from tests.channels.test_endpoint import PATH, completion
from tests.support.model_dialects import OUT

LONG = ("The cache keeps each profile until the service restarts. " * 1_600)[:89_000]
WORDS = "the cache keeps each profile until invalidation, `get_user(id)` 2048 times; so - unreliable 缓存"
TOKENIZERS = {
    "characters": lambda text: len(text) // 4,
    "short pieces": lambda text: len(re.findall(r" ?[a-z]{1,3}|\S", text)),
    "long pieces": lambda text: len(re.findall(r" ?[a-z]{1,8}|\S", text)),
}


def prose(seed, words):
    return " ".join(random.Random(seed).choices(WORDS.split(), k=words))


def serve(api, tokenizer, context=10**9):
    api.count_tokens = lambda request: min(30 + tokenizer(request.text), context)


@pytest.mark.parametrize("tokenizer", TOKENIZERS.values(), ids=TOKENIZERS)
@pytest.mark.parametrize("lost", [0.1, 0.2, 0.38])
@pytest.mark.parametrize("words", [1_000, 12_000])
def test_a_cut_of_a_tenth_or_more_is_an_overflow(endpoint, api, tokenizer, lost, words):
    prompt = prose(1, words)
    serve(api, tokenizer, int((30 + tokenizer(prompt)) * (1 - lost)))

    error = failure_of(endpoint().open(), prompt)

    assert error.fault == "overflow" and "context size" in error.next_step


@pytest.mark.parametrize("tokenizer", TOKENIZERS.values(), ids=TOKENIZERS)
def test_a_later_turn_that_loses_a_tenth_is_an_overflow(endpoint, api, tokenizer):
    first, second = prose(1, 6_000), prose(2, 2_000)
    serve(api, tokenizer, int(tokenizer(first + second) * 0.9))
    session = endpoint().open()

    assert say(session, first).text == "ready"
    assert failure_of(session, second).fault == "overflow"


@pytest.mark.parametrize("tokenizer", TOKENIZERS.values(), ids=TOKENIZERS)
def test_whole_prompts_pass_and_the_small_check_is_made_once_and_counted(endpoint, api, tokenizer):
    serve(api, tokenizer)
    session = endpoint().open()

    spent = [say(session, prose(seed, 6_000)).usage.tokens for seed in range(3)]

    checks = [request for request in api.requests if "max_tokens" in request.body]
    assert len(checks) == 2 and sum(len(request.prompt) for request in checks) < 5_000
    assert sum(spent) == sum(api.count_tokens(request) + OUT for request in api.requests)


def test_text_that_takes_fewer_tokens_than_the_sample_is_counted_in_full_and_passes(endpoint, api):
    serve(api, TOKENIZERS["short pieces"])
    channel = endpoint()
    say(channel.open(), "internationalisation considerations " * 1_000)

    assert say(channel.open(), "it is a big job " * 4_000).text == "ready"


def test_a_check_that_fails_does_not_lose_the_reply(endpoint, api):
    serve(api, TOKENIZERS["short pieces"])
    api.answer = lambda request: api.fail(500) or "The attack."

    assert say(endpoint().open(), prose(1, 3_000)).text == "The attack."


@pytest.mark.parametrize("name", ["codex", "claude", "gemini", "grok", "copilot"])
def test_a_cli_whose_server_cuts_a_tenth_is_an_overflow_too(real_cli, api, name):
    tokenizer, prompt = TOKENIZERS["short pieces"], prose(1, 12_000)
    serve(api, tokenizer)
    assert say(real_cli(name).open(), prompt).text == "ready"
    serve(api, tokenizer, int(api.count_tokens(api.requests[0]) * 0.9))

    assert "Its server read only" in failure_of(real_cli(name).open(), prompt).cause


@pytest.mark.parametrize(
    ("prompt", "usage"),
    [
        (LONG, {"prompt_tokens": 2051}),
        (LONG, {"prompt_tokens": 8192, "prompt_tokens_details": {"cached_tokens": 8000}}),
        ("缓存中的条目永远不会过期" * 3_000, {"prompt_tokens": 4096}),
    ],
    ids=["ollama", "cached", "chinese"],
)
def test_a_prompt_that_the_server_cut_without_a_word_is_an_overflow(endpoint, api, prompt, usage):
    api.pages[PATH] = 200, completion("ready", usage=usage)

    error = failure_of(endpoint().open(), prompt)

    assert error.fault == "overflow" and f"read only {usage['prompt_tokens']:,} tokens" in error.cause
    assert "context size" in error.next_step


@pytest.mark.parametrize(
    ("prompt", "usage"),
    [
        (LONG, {"prompt_tokens": 15_700}),
        (LONG, {"prompt_tokens": 0}),
        (LONG, {"prompt_tokens": 2051, "prompt_tokens_details": {"cached_tokens": 14_000}}),
        (LONG, {"prompt_tokens": 2051, "prompt_tokens_details": None, "cache_read_input_tokens": 14_000}),
        (f"|{'-' * 80}|{' ' * 80}|\n" * 500, {"prompt_tokens": 2051}),
        ("प्रविष्टियाँ कभी समाप्त नहीं होतीं " * 1_000, {"prompt_tokens": 6_000}),
    ],
    ids=["whole", "uncounted", "cached-beside", "anthropic", "ruled-table", "hindi"],
)
def test_a_whole_prompt_is_not_taken_for_a_cut_one(endpoint, api, prompt, usage):
    api.pages[PATH] = 200, completion("ready", usage=usage)

    assert say(endpoint().open(), prompt).text == "ready"


def test_a_server_that_drops_an_earlier_message_is_noticed(endpoint, api):
    session = endpoint().open()
    api.pages[PATH] = 200, completion("ready", usage={"prompt_tokens": 3_900})
    say(session)
    api.pages[PATH] = 200, completion("ready", usage={"prompt_tokens": 900})

    assert "read only 900 tokens" in failure_of(session).cause
