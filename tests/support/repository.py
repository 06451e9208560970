"""Existing code and decisions for the design doc to be wrong about, and replies that check it against them."""

from tests.support.models import anchor, objection

TOKEN = "ghp_" + "a1B2c3" * 6
STORE, ADR, OLD_ADR = "src/store.py", "docs/adr/0002-one-shared-cache.md", "docs/adr/0001-no-caches.md"
EXISTING = {
    STORE: f'import time\n\nKEY = "{TOKEN}"\n\n\ndef put(key, value):\n    ENTRIES[key] = value, time.time() + 60\n',
    "src/users.py": "def load(user_id):\n    return database.fetch_profile(user_id)\n",
    "src/.env": "PIN=denied-value\n",
    "billing/prices.py": "DISCOUNT_FOR_LARGEST_CUSTOMER = 0.35\n",
    OLD_ADR: "# 1. No caches\n\n## Status\n\nSuperseded by 2\n\n## Decision\n\nWe keep no cache of any kind.\n",
    ADR: "# 2. One shared cache\n\n## Status\n\nAccepted\n\n## Decision\n\nNo process keeps a cache of its own.\n",
}
EXPIRY = anchor("ENTRIES[key] = value, time.time() + 60", 7, STORE)
LOADS = anchor("return database.fetch_profile(user_id)", 2, "src/users.py")
DECIDED = anchor("No process keeps a cache of its own.", 9, ADR)
OWN_COPY = anchor("Each web process keeps its own copy in memory.", 7)
CONFLICT = objection("A cache in each process was ruled out", [OWN_COPY, DECIDED], conflicts=ADR)


def lookups(*asked):
    return {"lookups": list(asked)}


def premise(claim, status, *anchors):
    return {"claim": claim, "status": status, "anchors": list(anchors)}


READ_ALL = [lookups({"define": "put"}, {"search": "fetch_profile"}, {"read": ADR}, {"read": OLD_ADR}), lookups()]
