"""The keys and tokens that this run holds."""

import base64
import json
from urllib.parse import quote

# Local servers take dummy keys such as `ollama` or `EMPTY`, and removing those would remove ordinary words too.
SHORTEST_KEY = 8


def spellings(secret: str) -> set[str]:
    """The secret as it is, and as JSON, a URL, hex and base64 would carry it."""
    secret = secret.strip()
    if len(secret) < SHORTEST_KEY:
        return set()
    data = secret.encode(errors="replace")
    found = {secret, json.dumps(secret)[1:-1], quote(data, safe=""), data.hex()}
    for offset in range(3):  # base64 depends on how many bytes came before; the characters at each end are shared
        encoded = base64.b64encode(bytes(offset) + data).decode()
        found.add(encoded[-(-offset * 4 // 3) : (offset + len(data)) * 4 // 3])
    return found
