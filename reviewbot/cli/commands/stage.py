"""`reviewbot stage`."""

import argparse

from reviewbot import planning
from reviewbot.cli.output import make_folder
from reviewbot.cli.project import follow_on, open_setting
from reviewbot.cli.terminal import Terminal
from reviewbot.material.stage import write_stage
from reviewbot.report.disclosure import render_request
from reviewbot.report.links import Links
from reviewbot.request import build_request

_SCOPE, _EARLIER_ITEMS = "scope.txt", "earlier-items.txt"
_EARLIER_COPIES = [f"[0-9][0-9][0-9]*-{kind}.txt" for kind in ("brief", "excerpt", "whole", "note", "record")]


def main(arguments: argparse.Namespace) -> int:
    request, terminal, folder = build_request(arguments, arguments.note), Terminal(), arguments.out
    with open_setting(arguments.config, terminal, arguments.base) as setting:
        disclosure = planning.disclose(follow_on(vars(arguments).get("after"), request, setting), setting)
        if scope_files := setting.scope_files:
            scope_files.load()
    make_folder(folder)
    for earlier in [path for pattern in _EARLIER_COPIES for path in folder.glob(pattern)]:
        earlier.unlink()
    for name in (_SCOPE, _EARLIER_ITEMS):
        (folder / name).unlink(missing_ok=True)
    terms = disclosure.terms
    typed = (disclosure.material.title, terms.topic, *terms.options, terms.language, terms.guidance)
    heading = folder / "000-title.txt"
    heading.write_text("".join(f"{text}\n" for text in typed if text), encoding="utf-8")
    written = write_stage(disclosure.material, folder)

    terminal.page(render_request(disclosure, Links()))
    terminal.say("Nothing was sent. Besides reviewbot's prompts, a vendor would get exactly this:")
    terminal.say(f"  {heading}  the title, and any topic, options and guidance")
    for path, copy in written.items():
        terminal.say(f"  {copy}  {path}")
    if disclosure.earlier:
        told = (item.model_dump_json(exclude={"saw"}, exclude_defaults=True) for item in disclosure.earlier)
        (folder / _EARLIER_ITEMS).write_text("".join(f"{item}\n" for item in told), encoding="utf-8")
        terminal.say(f"  {folder / _EARLIER_ITEMS}  the earlier debate's findings")
    if scope_files:
        (folder / _SCOPE).write_text("".join(f"{path}\n" for path in scope_files.paths()), encoding="utf-8")
        terminal.say(f"It could also ask for any part of the files listed in {folder / _SCOPE}, redacted.")
    return 0
