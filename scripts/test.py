"""Run the tests, installing what they need first. Arguments go to pytest: python3 scripts/test.py -k quotes"""

import os
import sys

from environments import ROOT, prepare
from isolated import run_isolated

if __name__ == "__main__":
    python = prepare(".venv", "runtime.txt", "dev.txt")
    os.chdir(ROOT)
    sys.exit(run_isolated([str(python), "-m", "pytest", *(sys.argv[1:] or ["--numprocesses=auto"])]))
