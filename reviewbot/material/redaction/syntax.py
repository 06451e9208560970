"""The ways that a value follows its name: assignment, flag, attribute, header, element or sentence."""

import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from reviewbot.material.redaction.names import Name
from reviewbot.material.redaction.spans import MASK
from reviewbot.material.redaction.text import Pattern, Range, ScannedText
from reviewbot.material.redaction.values import is_generated, is_name_in_code, is_word
from reviewbot.material.redaction.words import is_identifier, is_variable, randomness, words_of

# How a value follows its name, from the surest to the least sure:
#   quoted      in quotes
#   configured  unquoted, in what is known to be configuration, so it is a literal
#   setting     unquoted and written like configuration, but it could also be a field in code
#   expression  unquoted and written like code, so it may be a variable
#   sentence    the next word in a sentence
#   nearby      a few words later
Form = Literal["quoted", "configured", "setting", "expression", "sentence", "nearby"]


class ScannedValue(NamedTuple):
    start: int
    end: int
    form: Form


_CLOSE = r"""(?:\\?["'`]|\*\*|[\])]){0,3}"""
_ASSIGNMENT = Pattern(
    rf"""
      ":[\ ]?(?=") | =(?=[\w"])  # the commonest, first for speed
      # A separate field holds the value: Kubernetes, XML attributes, property lists, Terraform variables.
    | {_CLOSE} ,? \s{{1,60}} ["']? (?:value|default|content) ["']? [\ ]{{0,20}} [:=] [\ ]{{0,3}}
    | "[\ ]?\{{ (?:[^{{}}]{{0,300}}?\s)? default [\ ]{{0,20}} = [\ ]{{0,3}}
    | </(?:key|name|td|th)> \s{{0,60}} <(?:string|value|td)>
    | ["']? (?:[\ ][\w:]{{1,20}}="[^"\n]{{0,60}}"){{0,3}} > (?:<!\[CDATA\[)?
      (?=[^<>]{{1,300}}<[/\w] | [^<>\s]{{1,300}}>) \s{{0,60}}
      # A fallback for a variable that is not set.
    | :- | {_CLOSE} (?<!["'`]) [\ ] (?:\|\||\?\?|\?:|or) [\ ] (?=["'])
      # An operator, perhaps after a type.
    | (?: [\ ]?:[\ ]?[\w&'<>\[\]|.?\ ]{{1,30}}?[\ ] | \[\d{{0,4}}\][\ ]? | [\ ]string[\ ] ) = [\ ]
    | {_CLOSE} [\ \t]{{0,40}} (?: [:?+]= | => | [=!]==? | <- | [=：＝] | %3D | :(?!:) ) (?:\*\*)? [\ \t]{{0,40}}
    """,
    any_case=True,
)
_PROSE_GOES_ON = Pattern(r"""\ [a-z]++ (?: [,.)] | \ [a-z] | "[,}] )""")  # checked first, for speed
# What may stand between an operator and its value: a line break, a YAML block or list, a bracket or a wrapper.
_LEAD_IN = Pattern(
    r"""
      (?: [|>][-+]? | <<[-~]?["']?[A-Z]{1,20}["']? ) \r?\n [\ \t]{0,80}
    | (?: \[\]byte\( | new\ TextEncoder\(\)\.encode\(
        | (?:new[\ ])?[\w.:]{0,20}(?:Secret|Str|from)\w{0,12}\( | [(\[] | \\\r?\n ) \s{0,80} (?=[bru]?["'])
    | (?P<below> \r?\n [\ \t]{1,80} (?:-[\ ])? )
    | (?:&\w{1,30}|!!\w{1,10})[\ ]
    """
)
_SCHEME = Pattern(r"(?:Bearer|Basic|Token|Bot|Api-?Key|Key|SSWS|Splunk|OAuth|Negotiate|NTLM)[\ ]", any_case=True)
_ARGUMENT = Pattern(r"""["'][\ ]?,\s{0,60}(?=["']) | \([\ ]?(?=["'])""")
_NEXT_KEY = Pattern(r"""["'] (?!val|default|content|data|text) [^"'\n]{1,80}+ ["']:""")
_SPACE = Pattern(r"[\ \t]{1,40} | \r?\n\ {0,40}-\ ")  # the second is the next item in a YAML list of arguments
_VERB = "is|was|be|will|now|still|currently|has|been|set|reset|changed|to|as|remains|ist|lautet|est|es"
_SENTENCE = Pattern(
    rf"""
    {_CLOSE} (?: [\ ]\([^()\n]{{1,30}}\) )?
    (?: (?:[\ ](?:for|of|on|to|in|at)(?:[\ ][\w.@`'-]{{1,30}}){{1,4}}?)?
      (?:(?:\s{{1,8}}(?:{_VERB})\b){{1,4}}:?|:) \s{{1,8}}
      | [\ \t]{{0,60}} (?:\||[-–—]>?[\ ]|→) [\ \t]{{0,60}}
      | [^\x00-\u303f\ufe00-\uffff]{{1,6}} [:：]? [\ ]?  # a few CJK characters
      | [\ \t]{{1,40}} | (?=[\w\#$@!]) )
    (?:\*\*)?
    """
)
_QUOTED = Pattern(
    r"""
    (?:[bruLN@]|u8)?
    (?: (?:"{3}|'{3}) \s{0,80} ([^\s"']++)(?=["']|\r?$) | \\" ([^"\\\n]*+) \\"
      | " ((?>(?:[^"\\\n]++|\\.){0,9999})) "
      | ' ((?>(?:[^'\\\n]++|\\.|''){0,9999})) '
      | ``? ([^`\n]*+) ` | [“‘「] ([^”’」\n]{0,200}+) [”’」] | &quot; ([^&\n]*+) &quot; )
    """
)
_LONGEST_BARE = 100
_BARE_CHARACTER = r"[!\#-&(-_a-~\u00c0-\u04ff\ufffc]"
_BARE = Pattern(rf"{_BARE_CHARACTER}{{1,{_LONGEST_BARE}}}")
_REST_OF_BARE = Pattern(rf"{_BARE_CHARACTER}*? (?: (?=[&,;<\\]) | (?!{_BARE_CHARACTER}) )")
_NEXT_FIELD = Pattern(
    r"""
      [;&,][A-Za-z_][\w-]{1,30}= | ;(?:User|Initial|Data)$ | </ | <br | \]\]> | \\[nr](?:$|[A-Z_]+=) | \\$
    | :\\n | \]\((?:https?:|\#|[a-z.]{0,20}/) | \]\[[a-z]{3}  # the rest of a Markdown link
    """
)
_BARE_PHRASE = Pattern(r"[a-z]{3,12}(?:\ [a-z]{3,12}){3,23}(?=\r?$)")
# In configuration a value may hold spaces and quotes. It runs to the end of its line, or to a comment.
_REST_OF_LINE = Pattern(r"""(?![\s"'`]) (?>(?:\S++|[\ \t]{1,4}(?![\s\#;]|//|\\\r?$)){1,60})""")
_LAST_WORD = Pattern(r"[\w-]{1,100}+ (?=[\ \t]{0,80}(?:\r?$|\#))")
_ENTRY_START = Pattern(r"[\ \t]* (?:[\#;-][\ ]?)? [\w.-]*")
_VALUE_END = Pattern(
    r"""[,;})\]]{0,9} (?: [\ \t]{0,80} (?:\r?$|\#|\\$) | ["'`<] | ;[A-Za-z"'] | &\w ) | ,\ [\w-]+: | \ \}"""
)
# The brackets that close a call, and the call that is chained to it: `).order(`.
_CHAINED_CALL = Pattern(
    r"[)\]}]{1,4} (?: (?:[?&!]?\.|->) (?: (?P<call>[a-z_]{4,}(?:[(?!]|$)) | [A-Za-z_]{2} ) | [,;]\w+:?$ )"
)
# What precedes a participant's name in a Mermaid or PlantUML diagram: an arrow, a note or a declaration.
_DIAGRAM_LEAD = Pattern(
    r"""
    (?: (?: (?:-|--|\.\.|\]) >{1,2} | <<?- | -[x)] | (?<=[\w|*<}])(?:--|\.\.)[|*o{]{0,2} | \ --\  )
        \ * (?:"[^"]*"\ )? [+-]?
      | ^\s* [Nn]ote\ (?:over|(?:left|right)\ of)\ (?:\w+,\ ?)? | ^\s* (?:participant|actor)\  ) "? \Z
    """
)
_DIAGRAM_ARROW = Pattern(r"[\])}]{0,2} \ ? (?: --+> | ->> | ==+> | -\.+-> | \.\.> | ->\ \w+\ ?: )")
# The last parts of a name such as `member:api_key:revoked`, which events, permissions and cache keys have.
_NAME_PARTS = Pattern(r"(?: : (?:[a-z_-]{2,30}+(?:[A-Z][a-z]+){0,3}(?:(?<=v)\d|2fa)?|v\d|\*) ){1,6} (?=[\s\"'`,.:)]|$)")
_EVENT = Pattern(
    r":(?:[a-z_-]+ed|reset|read|write|create|update|delete|change|revoke|rotate|verify|list|manage|sent)\b | :[^:]+:"
)
_DECLARED = Pattern(r"\b(?:const\ |let\ |var\ |val\ |self\.|this\.) | \$")
_STATEMENT_END = Pattern(r"\w{1,80};\r?$")
_INI_ENTRY = Pattern(r"^\[[\w\ .-]+\]\r?\n (?:[\w.-]+\ ?=.*\n)* \Z")
_ENDS_LINE = Pattern(r"""(?: [\ \t]{0,80} (?:\r?$|\#|\\$) | ["'`<] | ;[A-Za-z"'] | &\w )""")
_REACH = 80
_CANDIDATE = Pattern(
    r"""
    (?<!\w) (?=[^\s"'`]{8})
    (?: (?<![+/.@\#-]) [\w+/-]{20,200}+ ={0,2}
      | (?<=[\ =]["'`]) [^\s"'`]{8,40}+ (?=["'`](?!:))
      | (?<=[\s(]) (?=[^\s\d]{0,30}\d) [\w!@\#$%^&*+-]{8,40}+ (?=[,.)]?(?:\s|$)) )
    """
)
_OTHER_JSON_FIELD = Pattern(r'"," (?!val|default|content|data|text) \w{1,30}+ ":')
_REST_OF_JSON_FIELD = Pattern(
    r'(?: ":"\ufffc++ | \ ([a-z]{2,20}+) ) "," (?!val|default|content|data|text) \w{1,30}+ ":'
)
_NEW_SUBJECT = Pattern(
    r"""
      [.!?;]\s | ,\s(?!which|that|is\b) | \b(?:in|at|since|by|from|after|before)\W{1,2}$ | 。
        | (?<![:\s])\s*\n\s*(?:\n|[-|"]|\w+\s?[:=]) | ://
    | sha\b | sha-?\d | md5 | hash | commit | digest | checksum | print | \brev | id\b | public | etag
    | version | request | \b(?:import|class|func|function|def|var|const|return)\  | && | \|\| | [=!]== | [({]\r?\n
    | \]\( | \bh1:
    """,
    any_case=True,
)
_CONTINUED = Pattern(r"""["']? (?>(?:[\s+,\\]|-[\ ]){1,80}) [bru]?["']? ([\w+/=-]{12,}+) (?=["']|\r?$)""")


def values_after(text: ScannedText, name: Name) -> Iterator[ScannedValue]:
    """Each reading of what follows the name, the surest first."""
    raw = text.raw
    assignment = None if _PROSE_GOES_ON.match(raw, name.end) else _ASSIGNMENT.match(raw, name.end)
    lead = "" if assignment else text.before(name.start, 12)
    if assignment:
        if not raw.startswith((MASK, '"' + MASK), assignment.end()):
            yield from _assigned(text, name, assignment[0], assignment.end())
    elif argument := _ARGUMENT.match(raw, name.end):
        if _NEXT_KEY.match(raw, argument.end()):
            return
        is_pair = lead.endswith(("('", '("')) and raw[name.start : name.end].isupper()
        is_setter = raw[name.end] == "(" and re.search(r"(?:set|with)_?\w+$", text.lower[name.start : name.end])
        values = _value_at(raw, argument.end(), "quoted" if is_pair or is_setter else "sentence", "sentence")
        if "," not in argument[0] or is_pair or raw[name.start] == "-":
            yield from values
        else:  # it may be a list of names
            yield from _unless(is_variable if lead[-2:-1] in ("(", "{") else is_identifier, raw, values)
    elif (space := _SPACE.match(raw, name.end)) and _is_directive(raw[name.start : name.end], lead):
        is_configuration = text.languages.at(name.start) == "configuration"
        yield from _value_at(raw, space.end(), "quoted", "configured" if is_configuration else "expression")
    elif space and not lead.strip() and text.languages.at(name.start) == "configuration":  # `password value`
        word = _LAST_WORD.match(raw, space.end())
        if word and "\n" not in space[0] and not is_word(word[0]):
            yield ScannedValue(*word.span(), "configured")
    if not assignment and (sentence := _SENTENCE.match(raw, name.end)) and sentence.end() > name.end:
        is_stated = sentence[0].endswith((" is ", " was ")) and raw.startswith(('"', "“"), sentence.end())
        yield from _value_at(raw, sentence.end(), "quoted" if is_stated else "sentence", "sentence")
    yield from _nearby(raw, name.end)


def has_no_value(raw: str, name: Name) -> bool:
    """A quick answer for JSON logs: the name's field ends after a mark or one ordinary word."""
    rest = _REST_OF_JSON_FIELD.match(raw, name.end)
    return rest is not None and (not rest[1] or is_word(rest[1]))


def only_looks_assigned(text: ScannedText, name: Name, value: str) -> bool:
    """The value is the rest of a longer name, a label in a diagram, or the last part of `a ? password : b`."""
    if _is_part_of_longer_name(text, name):
        return True
    if _is_in_diagram(text, name):
        return _is_diagram_word(value)
    return text.before(name.start, 2) == "? " and is_name_in_code(value)


def _is_part_of_longer_name(text: ScannedText, name: Name) -> bool:
    if not (parts := _NAME_PARTS.match(text.raw, name.end)):
        return False
    return randomness(parts[0]) < 4 and bool(text.before(name.start, 1) == ":" or _EVENT.match(parts[0]))


def _is_in_diagram(text: ScannedText, name: Name) -> bool:
    if _DIAGRAM_ARROW.match(text.raw, name.end):
        return True
    is_labelled = text.raw.startswith((":", " :", '":', '" :', " as "), name.end)
    if not is_labelled:
        return False
    has_cross_arrow = re.search("-x[A-Z]", text.raw[name.start : name.end])  # `A-xPassword` reads as one name
    return bool(has_cross_arrow or _DIAGRAM_LEAD.search(text.before(name.start, 60)))


def _is_diagram_word(value: str) -> bool:
    return is_name_in_code(value) or (bool(re.fullmatch(r"[A-Za-z]{1,20}\d?[A-Z]*", value)) and not is_generated(value))


def full_end(raw: str, value: ScannedValue) -> int:
    """Only the start of a very long bare value is judged, which keeps the scan linear. All of it is removed."""
    rest = value.end - value.start >= _LONGEST_BARE - 10 and _REST_OF_BARE.match(raw, value.end)
    return rest.end() if rest else value.end


def continuations(raw: str, end: int) -> Iterator[Range]:
    """The pieces that may continue a value: wrapped lines, joined strings, the rest of a list."""
    while piece := _CONTINUED.match(raw, end):
        yield piece.span(1)
        end = piece.end()


def _is_directive(name: str, lead: str) -> bool:
    return name.startswith("-") or lead.endswith(("ENV ", "ARG ", "#define ", "setenv ", "setx "))


def _assigned(text: ScannedText, name: Name, operator: str, start: int) -> Iterator[ScannedValue]:
    # Code puts spaces around `=` and lower case before it; a shell, a URL and a connection string do not.
    spelled = text.raw[name.start : name.end]
    is_code = operator.endswith("= ") or (operator == "=" and spelled.islower() and "." not in spelled)
    quoted: Form = "quoted"
    if is_code and _INI_ENTRY.search(text.raw[max(0, name.start - 300) : name.start]):
        is_code = False
    is_prose = ":" in operator and spelled.isalpha() and re.fullmatch("[A-Za-z] ", text.before(name.start, 2))
    bare: Form = "expression" if is_code or is_prose else "setting"
    if lead_in := _LEAD_IN.match(text.raw, start):
        start = lead_in.end()
        if lead_in["below"]:
            quoted = bare = "sentence"
    if quoted == "quoted" or (lead_in and "-" not in lead_in[0] and _LAST_WORD.match(text.raw, start)):
        yield from _configured(text, name, operator, start)
    if bare == "setting" and not spelled.istitle() and (phrase := _BARE_PHRASE.match(text.raw, start)):
        yield ScannedValue(*phrase.span(), bare)
    values = _value_at(text.raw, start, quoted, bare)
    is_program = operator.strip().endswith(("==", "!=")) or (
        operator.endswith("= ")
        and (_DECLARED.search(text.before(name.start, 6) + spelled[:5]) or _STATEMENT_END.match(text.raw, start))
    )
    yield from _unless(is_identifier, text.raw, values) if is_program and not _QUOTED.match(text.raw, start) else values


def _configured(text: ScannedText, name: Name, operator: str, start: int) -> Iterator[ScannedValue]:
    """The unquoted value at `start`, if it stands in configuration."""
    raw, spelled = text.raw, text.raw[name.start : name.end]
    if raw[start : start + 1] in "\"'`" or "==" in operator or "!=" in operator:
        return
    # An environment variable is written alike in a shell, a compose file, a comment and a sentence.
    is_environment = operator == "=" and spelled.isupper() and not text.languages.is_program_text(start)
    starts_line = operator.strip() in ("=", ":") and _ENTRY_START.fullmatch(text.before(name.start, 40))
    language = text.languages.at(name.start)
    is_guessed = starts_line and language == "unknown" and _reads_as_setting(text, spelled, operator, start)
    if not (language == "configuration" or is_environment or is_guessed):
        return
    if starts_line and (line := _REST_OF_LINE.match(raw, start)) and len(line[0]) < _LONGEST_BARE:
        is_command = is_environment and " " in line[0] and not text.languages.is_settings_file
        if not is_command and not _NEXT_FIELD.search(line[0]) and not line[0].endswith((",", ";")):
            yield ScannedValue(*line.span(), "configured")
            return
    for found in _value_at(raw, start, "quoted", "configured"):
        if operator == "=" or _VALUE_END.match(raw, found.end):
            yield found


def _reads_as_setting(text: ScannedText, name: str, operator: str, start: int) -> bool:
    """With no language to go by: one word, among other lines of settings, that is no type or likely variable."""
    value = _LAST_WORD.match(text.raw, start)
    if not value or name.istitle() or (":" in operator and not name.isupper() and "_" not in value[0]):
        return False
    is_variable_name = any(word in value[0].lower() for word in (*words_of(name)[-1:], "hash", "pwd", "pass"))
    return not is_variable_name and text.languages.looks_like_settings(start)


def _unless(is_name: Callable[[str], bool], raw: str, values: Iterator[ScannedValue]) -> Iterator[ScannedValue]:
    return (value for value in values if not is_name(raw[value.start : value.end]))


def _value_at(raw: str, start: int, if_quoted: Form, if_bare: Form) -> Iterator[ScannedValue]:
    if quoted := _QUOTED.match(raw, start):
        start, end = quoted.span(quoted.lastindex or 0)
        scheme = _SCHEME.match(raw, start)
        yield ScannedValue(scheme.end() if scheme else start, end, if_quoted)
        return
    scheme = _SCHEME.match(raw, start)
    if bare := _BARE.match(raw, scheme.end() if scheme else start):
        value = _trimmed(bare[0])
        end = bare.start() + len(value)
        if if_bare == "setting" and not _ENDS_LINE.match(raw, end):
            if_bare = "expression"
        yield ScannedValue(bare.start(), end, if_bare)


def _trimmed(value: str) -> str:
    """Without the next field, or the punctuation of the sentence or code around it."""
    if value.isalnum():
        return value
    if field := _NEXT_FIELD.search(value):
        value = value[: field.start()]
    if chained := _CHAINED_CALL.search(value):
        before = value[: chained.start()]
        if chained["call"] or is_name_in_code(before.lstrip(":")):
            value = before
    unopened = "".join(close for opening, close in ("()", "[]", "{}", "<>") if opening not in value)
    return value.rstrip(",;.:|" + unopened).removesuffix("**")


def _nearby(raw: str, start: int) -> Iterator[ScannedValue]:
    """Long, quoted or numbered words within reach, before the sentence turns to something else."""
    field = next(_OTHER_JSON_FIELD.finditer(raw, start, start + _REACH), None)
    for word in _CANDIDATE.finditer(raw, start, field.start() + 1 if field else start + _REACH):
        if _NEW_SUBJECT.search(raw[start : word.start()]):
            return
        whole = _CANDIDATE.match(raw, word.start())
        if whole and (raw[word.start() - 1] in "\"'`" or not is_variable(whole[0])):
            yield ScannedValue(*whole.span(), "nearby")
