"""Draw docs/pictures/ again from what the real Action posts on the loopback GitHub: python3 scripts/render_pictures.py

tests/walkthrough/ has the story and the pages' style. This needs Chromium on PATH, and no key.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from environments import ROOT, prepare
from isolated import run_isolated

WIDTH = 860
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-lcd-text --hide-scrollbars"
)


def open_page(chromium: str, page: Path, *flags: str) -> str:
    """Open a local file with an empty profile, and return what Chromium prints."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        command = [chromium, *FLAGS.split(), f"--user-data-dir={home}", *flags, page.as_uri()]
        if os.geteuid() == 0:  # Chromium's sandbox refuses to start as root
            command.insert(1, "--no-sandbox")
        environment = {"HOME": home, "PATH": os.environ["PATH"]}
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    if done.returncode:
        sys.exit(f"Chromium failed on {page.name}:\n{done.stderr}")
    return done.stdout


def draw(chromium: str, page: Path, picture: Path) -> None:
    [height] = re.findall(r"<title>(\d+)</title>", open_page(chromium, page, "--dump-dom"))
    open_page(chromium, page, f"--window-size={WIDTH},{height}", f"--screenshot={picture}")
    print(f"{picture.relative_to(ROOT)}: {picture.stat().st_size // 1000} kB")


def main() -> None:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        sys.exit("Chromium is not on PATH. Install it, then run this again.")
    python = prepare(".venv", "runtime.txt", "dev.txt")
    os.chdir(ROOT)
    with tempfile.TemporaryDirectory() as folder:
        if failed := run_isolated([str(python), "-m", "tests.walkthrough.pages", folder]):
            sys.exit(failed)
        for page in sorted(Path(folder).glob("*.html")):
            draw(chromium, page, ROOT / "docs" / "pictures" / f"{page.stem}.png")


if __name__ == "__main__":
    main()
