"""Run reviewbot from this checkout, installing what it needs first: python3 scripts/run.py demo"""

import os
import sys

from environments import prepare

if __name__ == "__main__":
    python = prepare(".venv-run", "runtime.txt")
    os.execv(python, [str(python), "-P", "-m", "reviewbot", *sys.argv[1:]])
