"""A server that enforces our schema must be able to produce what our prompt asks for, and nothing less.

The examples are read from the rendered prompts, and given to llguidance, which such servers use.
"""

import json
import re
from copy import deepcopy
from functools import cache

import pytest
from llguidance import LLMatcher, LLTokenizer

from tests.debate.modes.scripts import AGREE, SCRIPTS, ready_for
from tests.support.models import REVIEW, anchor, attack, objection
from tests.support.repository import EXPIRY, READ_ALL, premise

PLACEHOLDERS = ("anchor", "ruling", "point", "position", "finding", "edit", "breach")
OBJECT = r"`(\{\"[^`]*\})`"
WRONG = premise("Entries never expire", "contradicted", anchor(), EXPIRY)


@cache
def grammar_of(schema):
    matcher = LLMatcher(LLTokenizer("byte"), LLMatcher.grammar_from_json_schema(schema), log_level=0)
    assert not matcher.is_error(), matcher.get_error()
    return matcher


def can_produce(schema, reply):
    matcher = grammar_of(json.dumps(schema)).deep_copy()
    return matcher.consume_tokens(list(json.dumps(reply).encode())) and matcher.is_accepting()


class Conversation:
    """What one session has been told, up to and including one call."""

    def __init__(self, prompts):
        self.prompt, self.told = prompts[-1], "\n".join(prompts)

    def example(self):
        """The reply that the prompt shows, with the fields that it asks to add at the end."""
        task, _, added = re.sub("## Add (these fields|this field)", "\0", self.prompt).partition("\0")
        reply = self.expand(re.findall(r"(?m)^Reply\b[^{]*(\{\".*\})", task)[-1])
        for name, entry in re.findall(rf"(?m)^`(\w+)`: .*?{OBJECT}", added):
            reply[name] = [self.expand(entry)]
        for before, name in re.findall(r"in `(\w+)`[^.]*, and add `\"(\w+)\"` after it", task):
            for part in (part for part in objects_in(reply) if "ruling" in part):
                later = {key: part.pop(key) for key in list(part)[list(part).index(before) + 1 :]}
                part |= {name: "...", **later}
        return reply

    def expand(self, shown):
        def defined(found):
            return json.dumps(self.expand(self.definition(found[1]))) if found[1] else found[0]

        shown = shown.replace("[the sentence, the line of code]", "[anchor, anchor]")
        return json.loads(re.sub(rf"\"[^\"]*\"|\b({'|'.join(PLACEHOLDERS)})\b", defined, shown))

    def definition(self, name):
        lead = r'Each is(?= `\{"title")' if name in ("finding", "breach") else f"An? {name} (?:is|cites the material:)"
        found = re.findall(f"{lead} {OBJECT}", self.told)
        assert found, f"no prompt of this session defines `{name}`"
        return found[-1]

    def endings(self):
        """Fields with which the prompt lets a point end."""
        return dict(
            re.findall(r"(?i)\bend(?:ing)? \w+ (?:point|objection) with `\"(\w+)\": \"([^\"]*)\"`", self.prompt)
        )

    def calls_optional(self, name, part):
        if "ruling" in part and f'add `"{name}"` after it' in self.told:
            return True
        wordings = (
            rf"`{name}` \(optional",
            rf"(Give|Set) `{name}` (only with|with|if) ",
            rf"`{name}`: .*leave it out",
        )
        return bool(re.search("|".join(wordings), self.told))


def with_choice(value, index):
    """Each `a|b|c` as one of its alternatives."""
    if isinstance(value, dict):
        return {name: with_choice(part, index) for name, part in value.items()}
    if isinstance(value, list):
        return [with_choice(part, index) for part in value]
    return (choices := value.split("|"))[index % len(choices)] if isinstance(value, str) else value


def objects_in(value):
    if isinstance(value, dict):
        yield value
    for part in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from objects_in(part)


def mismatches(conversation, schema):
    shown = conversation.example()
    for name, entries in shown.items():  # where the prompt asks for several, it shows one
        if isinstance(entries, list):
            shown[name] = entries * schema["properties"].get(name, {}).get("minItems", 1)
    shown = json.loads(json.dumps(shown))
    if rejected := [reply for n in range(3) if not can_produce(schema, reply := with_choice(shown, n))]:
        return [f"the schema rejects {json.dumps(rejected[0])}"]
    example, found = with_choice(shown, 0), []
    for number, part in enumerate(objects_in(example)):
        for name in (name for name in part if not conversation.calls_optional(name, part)):
            del list(objects_in(shorter := deepcopy(example)))[number][name]
            found += [f"`{name}` may be left out of {list(part)}"] * can_produce(schema, shorter)
        if "title" in part and "anchors" in part:
            list(objects_in(longer := deepcopy(example)))[number].update(conversation.endings())
            if not can_produce(schema, with_choice(longer, 0)):
                found.append(f"{list(part)} cannot end with {list(conversation.endings())}")
    return found


def script_for(mode, *, wrong_premise):
    """Only the attacking side's first argument has premises, and other replies' are ignored."""
    script = deepcopy({**REVIEW, **SCRIPTS[mode], "final": [AGREE]})
    if "defence" not in SCRIPTS[mode]:
        missed = objection("The defender's own", decision="Add a limit.")
        script["defence"][0] |= {"missed": [missed], "questions": ["How many?"], "contradictions": ["O1 and O2."]}
    for reply in (reply for replies in script.values() for reply in replies):
        reply["premises"] = [WRONG] * wrong_premise
    return script | {"red:lookup": READ_ALL}


@pytest.mark.parametrize("setting", ["plain", "look-ups and a wrong premise", "all that, after an earlier debate"])
@pytest.mark.parametrize("mode", SCRIPTS)
def test_each_steps_schema_takes_its_prompts_example_and_requires_what_is_asked_for(project, models, mode, setting):
    script, flags = (
        script_for(mode, wrong_premise=setting != "plain" and mode != "check"),
        ["--lookup"] * (setting != "plain"),
    )
    start = ready_for(project, mode)
    if "earlier" in setting:
        models.script(SCRIPTS[mode] if mode == "check" else {"attack": [attack(objection("Raised earlier"))]})
        project.debate(*(start if mode == "check" else []))
        flags = ["--after", project.out, *flags]
        script = json.loads(re.sub(r'"O(\d+)"', lambda id: f'"O{int(id[1]) + 1}"', json.dumps(script)))
        script = json.loads(json.dumps(script).replace('"Entries expire"', '"Another breach"'))
    before = len(models.calls())
    models.script(script)
    run = project.debate(*start, "--yes", *flags)
    calls, found, asked_for = models.calls()[before:], set(), set()

    for number, call in enumerate(calls):
        if call["round"] != "lookup" and not call["prompt"].startswith("A program checked"):
            session = [earlier["prompt"] for earlier in calls[: number + 1] if earlier["session"] == call["session"]]
            found |= {f"{call['round']}: {fault}" for fault in mismatches(Conversation(session), call["schema"])}
            asked_for |= set(call["schema"]["required"])
    assert (run.code, sorted(found)) == (0, [])
    assert {step.rpartition(":")[2] for step in SCRIPTS[mode]} <= {call["round"] for call in calls}
    assert ("premise_answers" in asked_for) == ("premises" in asked_for and setting != "plain")
    assert ("premises" in asked_for, "earlier" in asked_for) == (mode != "check", "earlier" in setting)


def test_the_schema_of_a_look_up_takes_each_kind_that_the_prompt_shows(project, models):
    project.debate("--yes", "--lookup")
    call = models.calls("lookup")[0]
    kinds = [json.loads(shown) for shown in re.findall(rf"(?m)^- {OBJECT}", call["prompt"])]

    assert {next(iter(kind)) for kind in kinds} == {"define", "search", "read", "list"}
    assert can_produce(call["schema"], {"lookups": kinds, "last": True})
    assert not can_produce(call["schema"], {"lookups": kinds})
