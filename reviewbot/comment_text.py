"""Finding the `/debate` lines of a comment, and the words that a person meant to go with each."""

import re

_COMMAND = re.compile(r" {0,3}/debate(?:\s+|$)", re.IGNORECASE)
# What a mail program adds below a reply: a signature, the header of the quoted mail, or a line that introduces it.
_TRAILER = re.compile(
    r"""(?imx) ^[ \t]* (?:
        (?:--|—|_{8,}) [ \t]*$
      | -{2,} [ \t]* \w[\w ]{3,40} [ \t]* -{2,} [ \t]*$
      | (?:sent\ (?:from|with|via)\ (?:my|\w*mail|outlook|proton|yahoo)|get\ outlook|envoyé\ de\ mon|enviado\ d\w+\ m\w+
          |von\ meinem\ \w+\ gesendet|发自我的|reply\ to\ this\ email) .{0,80}$
      | \**\w{2,8}[ ]?[:：].*@.*\n[ \t]*\**\w{2,12}[ ]?[:：]
      | on\ .{0,200}?\d.{0,200}(?:\n.{0,200})?\bwrote:[ \t]*$
      | .{0,100}?\b20\d\d.{0,200}@.{0,200}(?:\n.{0,100})?[:：][ \t]*$
    )"""
)


def command_lines(body: str) -> list[tuple[str, str]]:
    """The rest of each line that starts with `/debate`, outside fences and HTML comments, and the text below it."""
    found: list[tuple[str, list[str]]] = []
    closer: str | None = None
    for line in re.split(r"\r\n|\r|\n", body.removeprefix("\ufeff")):
        if closer:
            closer = None if re.search(closer, line) else closer
        elif opened := re.match(r" {0,3}(`{3,}(?!.*`)|~{3,})", line):
            closer = rf"^ {{0,3}}{opened[1]}+\s*$"
        elif re.match(r" {0,3}<!--(?!.*-->)", line):
            closer = "-->"
        elif command := _COMMAND.match(line):
            found.append((line[command.end() :], []))
            continue
        if found:
            found[-1][1].append(line)
    commands = []
    for line, lines_below in found:
        below = "\n".join(lines_below)
        trailer = _trailer_in(below)
        commands.append((line, below if trailer is None else below[:trailer]))
        if trailer is not None:  # any command further down belongs to the quoted mail
            break
    return commands


def first_paragraph(below: str) -> str:
    """The lines straight below a command, up to a blank line or a quote."""
    return re.split(r"(?m)^\s*?(?:$|>)", below, maxsplit=1)[0]


def _trailer_in(text: str) -> int | None:
    """Where it starts. A code block may hold anything, such as a mail's header or a line of dashes."""
    outside_code = re.sub(r"(?ms)^ {0,3}(```|~~~).*?(?:^ {0,3}\1|\Z)", lambda code: "x" * len(code[0]), text)
    return trailer.start() if (trailer := _TRAILER.search(outside_code)) else None
