"""A `command` channel that answers from a script and logs what it was sent: scripted_model.py FOLDER CHANNEL

The tests start it thousands of times, so it imports only built-in modules: `json` and `os` would treble its cost.
"""

import _json
import fcntl
import posix
import sys
import time


class Decoding:
    strict, object_hook, object_pairs_hook = True, None, None
    parse_int, parse_float, parse_constant = int, float, float


def loads(data):
    return _json.make_scanner(Decoding)(data.decode(), 0)[0]


def dumps(value):
    encode = _json.make_encoder(None, None, _json.encode_basestring_ascii, None, ": ", ", ", False, False, True)
    return "".join(encode(value, 0)).encode()


folder, channel = sys.argv[1:3]
call = loads(sys.stdin.buffer.read())
environment = {name.decode(): value.decode(errors="surrogateescape") for name, value in posix.environ.items()}
with open(f"{folder}/calls.jsonl", "ab", buffering=0) as log:  # noqa: PTH123
    fcntl.flock(log, fcntl.LOCK_EX)
    log.write(dumps({**call, "channel": channel, "pid": posix.getpid(), "environment": environment}) + b"\n")
    with open(f"{folder}/script.json", "r+b") as file:  # noqa: PTH123
        script = loads(file.read())
        replies = script.get(f"{channel}:{call['round']}", script.get(call["round"], ["ready"]))
        reply = replies[0]
        if len(replies) > 1:
            del replies[0]
            file.seek(0)
            file.write(dumps(script))
            file.truncate()

if reply == "<hang>":
    time.sleep(600)
if reply == "<crash>":
    sys.exit("the scripted model crashed")
print(reply if isinstance(reply, str) else dumps(reply).decode(), flush=True)
posix._exit(0)  # skips the interpreter's teardown
