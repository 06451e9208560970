"""What the real adr-tools, log4brains and MDX make of our records."""

import json
import os
import re
import shutil
import subprocess
from functools import partial

from reviewbot.material.log.reading import read_entry
from reviewbot.model.quote import Quote
from tests.material.log.logs import ADR_TOOLS, LOG4BRAINS
from tests.report.records import accepted, agreed, debate_of, new_record
from tests.support.rendering import EVERYTHING_HOSTILE
from tests.support.tools import node_modules, tool

ADR_NEEDS = "awk basename cat cut date dirname find getopt grep head ls mkdir mv sed sort tr true".split()  # noqa: SIM905
# All that its `log4brains` program does for `adr list`. The rest of that package is a web site.
LOG4BRAINS_CLI = """
const appConsole = new (require("@log4brains/cli-common").AppConsole)({});
require("@log4brains/cli").createCli({ appConsole }).parseAsync(["", "", "adr", "list", "--raw"]);
"""
MDX_AS_TEXT = """
import { evaluateSync } from "@mdx-js/mdx";
import frontMatter from "remark-frontmatter";
import gfm from "remark-gfm";
const jsx = (type, { children }) => [children].flat().join("");
const options = { jsx, jsxs: jsx, Fragment: "page", remarkPlugins: [frontMatter, gfm] };
console.log(JSON.stringify(process.argv.slice(1).map((page) => evaluateSync(page, options).default({}))));
"""


def run(folder, *command, **variables):
    environment = os.environ | variables
    return subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout


def write(folder, files):
    (folder / "log").mkdir(exist_ok=True)
    for path, text in files.items():
        (folder / path).write_text(text)


def test_adr_tools_lists_ours_numbers_the_next_and_supersedes_ours(tmp_path):
    (tmp_path / "bin").mkdir()
    for program in ADR_NEEDS:
        (tmp_path / "bin" / program).symlink_to(shutil.which(program, path=os.defpath))
    adr = partial(run, tmp_path, tool("adr"), VISUAL="true", PATH=str(tmp_path / "bin"))
    adr("init", "log")
    name, record = new_record({str(path.relative_to(tmp_path)): path.read_text() for path in tmp_path.rglob("*.*")})
    write(tmp_path, {f"log/{name}": accepted(record)})

    assert "[2. Cache user profiles](0002-cache-user-profiles.md)" in adr("generate", "toc")
    assert adr("new", "-s", "2", "Drop the cache") == "log/0003-drop-the-cache.md\n"
    entry = read_entry(name, (tmp_path / "log" / name).read_text())
    assert (entry.status, entry.binds) == ("superseded by 3. Drop the cache", False)


def test_log4brains_lists_the_true_status(tmp_path):
    name, record = new_record(LOG4BRAINS)
    write(tmp_path, LOG4BRAINS | {f"log/{name}": record, "log/20260306-merged.md": accepted(record)})
    listed = run(tmp_path, "node", "-e", LOG4BRAINS_CLI, NODE_PATH=str(node_modules()))

    assert re.search(r"20260305-cache-user-profiles\W+PROPOSED\W+Cache user profiles", listed)
    assert re.search(r"20260306-merged\W+ACCEPTED", listed)


def test_mdx_compiles_each_layout_and_shows_the_text():
    said = "export GET /users/{id} {6+7} <Tag> {{ x }} {% y %} {/* z */} a<b & " + "and so on " * 20
    quote = Quote(path="{a}.py", line=1, sentence="x", role="code")
    code = 'f"{{{n}}}" <!-- {# c #}'
    item = agreed("O1", decision=said, evidence=[quote], text=EVERYTHING_HOSTILE, cautions=[f"`{code}`"])
    debate = debate_of(item, title="The {title}", summary=said)
    records = [new_record(files, debate)[1] for files in ({}, ADR_TOOLS, LOG4BRAINS)]
    pages = json.loads(run(node_modules().parent, "node", "--input-type=module", "-e", MDX_AS_TEXT, "--", *records))

    assert len(pages) == 3
    for page in pages:
        assert all(text in page for text in ("The {title}", f" {said.strip()}\n", code, quote.path))
        assert "reviewbot" not in page
