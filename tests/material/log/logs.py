"""Logs as other tools keep them."""

NYGARD = "# 9. Use queues\n\nDate: 2024-05-06\n\n## Status\n\nAccepted\n\n## Context\n\nJobs pile up.\n"
LISTED = "# Use queues\n\n- Status: accepted\n- Date: 2024-05-06\n\n## Context and Problem Statement\n"
ADR_TOOLS = {".adr-dir": "log\n", "log/0009-use-queues.md": NYGARD}
LOG4BRAINS = {".log4brains.yml": "project:\n  name: a\n  tz: UTC\n  adrFolder: ./log\n", "log/20240506-a.md": LISTED}
