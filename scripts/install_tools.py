"""Install under .tools/ all that some tests need and skip without: python3 scripts/install_tools.py"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from environments import ROOT, prepare

TOOLS = ROOT / ".tools"
CONDA_PACKAGES = {"act": "act=0.2.87", "actionlint": "actionlint=1.7.12", "llama-server": "llama.cpp=9222=cpu*"}
WHEELHOUSE_LOCKS = ("runtime.txt", "uv.txt", "dev.txt")


def run(*command: str | Path, folder: Path = ROOT) -> None:
    if not shutil.which(command[0]):
        sys.exit(f"{command[0]} is needed. Install it, then run this again.")
    if subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL).returncode:
        sys.exit(f"This failed: {' '.join(map(str, command))}")


def install_conda_packages() -> None:
    prefix = TOOLS / "conda"
    if all((prefix / "bin" / program).exists() for program in CONDA_PACKAGES):
        return
    # A GitHub-hosted runner has no micromamba, but has Miniconda in $CONDA.
    candidates = ("micromamba", "mamba", "conda", f"{os.environ.get('CONDA')}/bin/conda")
    conda = next(filter(None, map(shutil.which, candidates)), None)
    if conda is None:
        sys.exit("act, actionlint and llama.cpp come from conda-forge. Install micromamba, then run this again.")
    shutil.rmtree(prefix, ignore_errors=True)
    options = ["--yes", "--quiet", "--prefix", str(prefix), "--override-channels", "--channel", "conda-forge"]
    run(conda, "create", *options, *CONDA_PACKAGES.values())


def install_adr_tools() -> None:
    """Debian's package is unpacked, not installed, and apt keeps its lists in a scratch folder: neither needs root."""
    prefix = TOOLS / "adr-tools"
    if prefix.exists():
        return
    if not shutil.which("apt-get"):
        sys.exit("adr-tools comes from Debian or Ubuntu, and this machine has no apt-get.")
    with tempfile.TemporaryDirectory(dir=TOOLS) as name:
        scratch = Path(name)
        (scratch / "lists" / "partial").mkdir(parents=True)
        settings = (f"Dir::State::Lists={scratch}/lists", f"Dir::Cache={scratch}", "Acquire::Languages=none")
        apt = ["apt-get", "-qq", *(f"--option={setting}" for setting in settings)]
        subprocess.run([*apt, "update"], stdin=subprocess.DEVNULL)  # a broken source of other packages is no fault
        run(*apt, "download", "adr-tools", folder=scratch)
        run("dpkg-deb", "--extract", *scratch.glob("*.deb"), scratch)
        for pattern, up in (("usr/bin/*", ".."), ("usr/libexec/adr-tools/*", "../..")):
            for script in scratch.glob(pattern):
                script.write_text(script.read_text().replace("_dir=/usr/", f'_dir="$(dirname "$0")"/{up}/'))
        (scratch / "usr").rename(prefix)


def install_npm_packages() -> None:
    """log4brains' command line and an MDX compiler, which read the records that tests write."""
    pins, folder = ROOT / "tests" / "material" / "log" / "npm", TOOLS / "npm"
    stamp, wanted = folder / "installed-from", (pins / "package-lock.json").read_text()
    if not stamp.exists() or stamp.read_text() != wanted:
        shutil.copytree(pins, folder, dirs_exist_ok=True)
        run("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error", folder=folder)
        stamp.write_text(wanted)


def fill_wheelhouse(python: Path) -> None:
    """Tests have no network, so those that install reviewbot take its packages, uv and hatchling from here."""
    locks = [ROOT / "requirements" / lock for lock in WHEELHOUSE_LOCKS]
    wheels = TOOLS / "wheels"
    stamp, wanted = wheels / "filled-from", "".join([f"{python.resolve()}\n", *map(Path.read_text, locks)])
    if not stamp.exists() or stamp.read_text() != wanted:
        shutil.rmtree(wheels, ignore_errors=True)
        requirements = [f"--requirement={lock}" for lock in locks]
        run(python, "-m", "pip", "download", "--quiet", "--require-hashes", "--no-deps", f"-d{wheels}", *requirements)
        stamp.write_text(wanted)


if __name__ == "__main__":
    fill_wheelhouse(prepare(".venv", "runtime.txt", "dev.txt"))
    prepare(".tools/zizmor", "zizmor.txt")
    install_conda_packages()
    install_adr_tools()
    install_npm_packages()
    run(sys.executable, "scripts/install_clis.py")
    run(sys.executable, "tests/support/tiny_model.py")
