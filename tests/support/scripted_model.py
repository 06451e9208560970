"""A `command` channel that answers from a script and logs what it was sent: scripted_model.py FOLDER CHANNEL"""

import fcntl
import json
import os
import sys
import time
from pathlib import Path

folder, channel = Path(sys.argv[1]), sys.argv[2]
call = json.load(sys.stdin)
with (folder / "calls.jsonl").open("a+") as log:
    fcntl.flock(log, fcntl.LOCK_EX)
    log.write(json.dumps({**call, "channel": channel, "pid": os.getpid(), "environment": dict(os.environ)}) + "\n")
    log.flush()
    script = json.loads((folder / "script.json").read_text())
    key = next((key for key in (f"{channel}:{call['round']}", call["round"]) if key in script), None)
    replies = script[key] if key else ["ready"]
    reply = replies.pop(0) if len(replies) > 1 else replies[0]
    (folder / "script.json").write_text(json.dumps(script))

if reply == "<hang>":
    time.sleep(600)
if reply == "<crash>":
    sys.exit("the scripted model crashed")
print(reply if isinstance(reply, str) else json.dumps(reply))
