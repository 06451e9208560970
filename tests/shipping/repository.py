import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def commit_all(folder):
    for command in ("init --initial-branch=main", "add --all", "commit --message=Start"):
        identity = ["-c", "user.name=maintainer", "-c", "user.email=git@example.com"]
        subprocess.run(["git", *identity, *command.split()], cwd=folder, check=True, capture_output=True)
