"""Telling people what a design includes or a description points to that was not read, and how to have it read."""

import shlex
from collections.abc import Callable, Collection, Mapping, Sequence

from reviewbot.errors import InputError
from reviewbot.material.design import names
from reviewbot.material.design.description import FEWEST_WORDS, own_words
from reviewbot.material.design.includes import included_parts
from reviewbot.material.design.links import Link
from reviewbot.material.git import Entry
from reviewbot.material.limits import some_of
from reviewbot.material.paths import Matcher
from reviewbot.material.selection import FileRange
from reviewbot.material.sources import Source
from reviewbot.model.disclosure import DESCRIPTION

_MOST_IN_A_COMMAND = 10

Command = Callable[[Sequence[str], Sequence[FileRange]], str]  # words the command for these docs and files


def unread_parts(
    texts: Mapping[Entry, str], sent: Collection[str], source: Source, denied: Matcher, command: Command
) -> list[str]:
    """A sentence on the files that the docs in `texts` include, if any of them is not `sent`."""
    parts = {part.name: part for doc, text in texts.items() for part in included_parts(text, doc.path, source)}
    if not (missing := [part for name, part in parts.items() if name not in sent]):
        return []
    sentence = f"The design includes {some_of([part.name for part in missing])}, which the models did not read."
    found = [p.entry for p in missing if p.entry and p.entry.kind == "file" and not denied(p.entry.path)]
    if not found:
        return [sentence]
    if len(found) + len(texts) > _MOST_IN_A_COMMAND:
        return [f"{sentence} To have them read, name them or their folder after the main doc."]
    docs = [source.as_typed(entry.path) for entry in (*texts, *found) if names.is_doc(entry.path)]
    files = [FileRange(source.as_typed(entry.path)) for entry in found if not names.is_doc(entry.path)]
    return [f"{sentence} To debate the whole design: `{command(docs, files)}`."]


def unread_links(links: Sequence[Link], sent: Collection[str], denied: Matcher, command: Command) -> list[str]:
    """A sentence on what a debated description points to, if any of it is not `sent`."""
    if not (links := [link for link in links if link.target not in sent]):
        return []
    targets = some_of([link.target for link in sorted(links, key=lambda link: not link.is_design)])
    commands = _commands([link for link in links if link.is_design], denied, command)
    return [f"The description points to {targets}, which the models did not read. {commands}".strip()]


def pointer_refusal(description: str, links: Sequence[Link], denied: Matcher, command: Command) -> InputError:
    designs = [link for link in links if link.is_design] or links
    cause = (
        "This pull request changes no design doc, and its description only points to "
        f"{some_of([link.target for link in designs])}, so there is nothing to debate."
    )
    advice = [_commands(designs, denied, command)]
    if elsewhere := [link.target for link in links if not link.in_repository]:
        advice += [
            f"reviewbot cannot read {some_of(elsewhere)}, because it reads only the files of this repository.",
            "If the design is there, copy it into a doc or into the description.",
        ]
    if own_words(description) >= FEWEST_WORDS:
        advice.append(f"To debate the description as it stands: `{command([DESCRIPTION], ())}`.")
    return InputError(cause, " ".join(advice).strip() or "Describe the design in the description.")


def as_argument(path: str) -> str:
    """So that a path is not taken for a flag."""
    return f"./{path}" if path.startswith("-") else path


def _commands(links: Sequence[Link], denied: Matcher, command: Command) -> str:
    """The two commands that use the linked docs of this repository, or nothing if there are none."""
    docs = [link.target for link in links if link.in_repository and not denied(link.target)][:_MOST_IN_A_COMMAND]
    if not docs:
        return ""
    check = shlex.join(["/debate", "--mode", "check", *map(as_argument, docs)])
    return f"To check the code against that design: `{check}`. To debate the design itself: `{command(docs, ())}`."
