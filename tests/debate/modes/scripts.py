"""Scripted replies for the modes other than review. Each mode's script ends in consensus on O1."""

from tests.support.models import DOC, DOC_PATH, anchor, final, objection, ruling

AGREE = final(**{f"O{n}": "agree" for n in range(1, 30)})
REVISED = DOC.replace("never expire", "expire after an hour")


def point(title="Entries go stale", text="Nothing ever refreshes a cached profile.", **fields):
    return {"title": title, "text": text, "anchors": [anchor()], **fields}


def frame(*options, **fields):
    return {"question": "Where should the cache live?", "options": list(options), **fields}


def choice(**fields):
    texts = ("verdict", "criteria", "discounted", "if_wrong", "would_flip", "confidence", "next")
    return {"winner": "B", "decisive": [point()], **{key: f"Said of {key}." for key in texts}, **fields}


def rebuttal(quote="Nothing ever refreshes a cached profile."):
    return {"answers": [point()], "strongest": {"quote": quote, "why": "It is true."}}


OPTIONS = {
    "frame": [frame("In each process", "In a shared store")],
    "red:opening": [{"for": [point("Red opens")], "against": []}],
    "blue:opening": [{"for": [point("Blue opens")], "against": []}],
    "rebuttal": [rebuttal()],
    "choice": [choice()],
    "final": [AGREE],
}


def case(**changes):
    return {"points": [point("Reads dominate")], "changes": [{"id": id, "text": text} for id, text in changes.items()]}


def critique(*lands):
    return {"attacks": [point(f"Attack {n}", severity="high", lands=hit) for n, hit in enumerate(lands, 1)]}


def decision(verdict, *rulings, **fields):
    ruled = [ruling(f"O{n}", given) for n, given in enumerate(rulings or ["accept"] * 3, 1)]
    changes = ["Add an expiry."] if verdict == "revise" else []
    return {"verdict": verdict, "reason": point("It is sound"), "rulings": ruled, "changes": changes, **fields}


VERDICT = {
    "case": [case(C1="Expire entries after an hour.")],
    "critique": [critique(True, True, True)],
    "decision": [decision("revise"), decision("accept", conditions=["Measure the hit rate."])],
    "final": [AGREE],
}


def challenge(*titles, summary=None, **positions):
    fails = bool(titles) or "dispute" in positions.values()
    return {
        "verdict": "fail" if fails else "pass",
        "summary": summary or f"Raised {titles}, and said {positions}.",
        "points": [point(title) for title in titles],
        "positions": final(**positions)["positions"],
    }


def draft(text=REVISED, *rulings):
    return {"text": text, "rulings": list(rulings) or [ruling(f"O{n}") for n in range(1, 12)]}


REFINE = {"challenge": [challenge("Entries go stale"), challenge(O1="agree")], "draft": [draft()]}


def turn(**fields):
    return {
        "stance": "The cache needs an expiry.",
        "replies": [{"quote": "The cache needs an expiry", "text": "Not for avatars.", "disagrees": True}],
        "points": [point(confidence="high")],
        "hooks": ["Who renames?", "How often?"],
        **fields,
    }


SUMMARY = {
    "met": [point("Names must not be cached for ever", round=2)],
    "differences": [{"host": "An hour is enough.", "guest": "Only invalidation is safe."}],
    "new": ["Avatars and names differ."],
    "observation": "Expiry matters more than size.",
}
DUET = {"turn": [turn()], "summary": [SUMMARY], "final": [AGREE]}

CODE_PATH = "src/profiles.py"
EXPIRY = "PROFILES = Cache(expire_after=3600)"
FILL = "return PROFILES.setdefault(user_id, load(user_id))"
CODE = f"{EXPIRY}\n\n\ndef lookup(user_id):\n    {FILL}\n"
BROKEN = [anchor(), anchor(EXPIRY, 1, CODE_PATH)]
MET = [anchor("The cache is filled on the first read of each profile.", 6), anchor(FILL, 5, CODE_PATH)]


def requirement(status="met", anchors=MET, text="Fill the cache on a read."):
    return {"text": text, "anchors": anchors, "status": status}


def breach(title="Entries expire", anchors=BROKEN, **fields):
    return objection(title, anchors, **{"conflicts": DOC_PATH, **fields})


def checked(*requirements, objections=(), **fields):
    return {"requirements": list(requirements), "objections": list(objections), **fields}


CHECK = {
    "attack": [checked(requirement(), requirement("broken", BROKEN, "Keep entries."), objections=[breach()])],
    "defence": [{"rulings": [ruling(anchors=BROKEN)], "missed": []}],
    "final": [AGREE],
}

SCRIPTS = {"review": {}, "options": OPTIONS, "verdict": VERDICT, "refine": REFINE, "duet": DUET, "check": CHECK}


def ready_for(desk, mode):
    """The flags that start `mode`. A check also needs the design merged, a change to the code and a yes."""
    if mode != "check":
        return ["--mode", mode]
    if not (desk.root / ".git").exists():
        desk.commit()
    desk.write({CODE_PATH: CODE})
    return ["--mode", mode, "--yes"]
