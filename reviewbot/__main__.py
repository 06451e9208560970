import sys

from reviewbot.cli.main import start

sys.exit(start())
