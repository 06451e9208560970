"""Converts what earlier releases stored into today's layout, as plain data, before it is validated.

A value of the wrong type raises one of `DAMAGED`. `tests/model/frozen/` has what each release wrote.
"""

from typing import Any

from reviewbot.model.disclosure import ANSWERS, DESCRIPTION, NOTE, WHOLE_REPOSITORY

Stored = dict[str, Any]
DAMAGED = (ValueError, TypeError, LookupError, AttributeError, RecursionError)
_SEVERITIES = {
    "drop this part": "drop",
    "fix before merging": "high",
    "high severity": "high",
    "medium severity": "medium",
    "need not block merging": "low",
    "low severity": "low",
}
_UNNAMED = {"name": "earlier debate", "vendor": ""}


def upgrade_outcome(stored: Stored) -> Stored:
    """A `debate.json`, or the outcome in a comment."""
    if "layout" in stored:
        return stored
    disclosure = stored["disclosure"]
    material, mode = disclosure["material"], disclosure["terms"].get("mode", "review")
    follow_ups = {follow_up["id"]: follow_up for follow_up in stored.get("follow_ups", [])}
    items = [_item(item, material, follow_ups.get(item["id"])) for item in stored.get("items", [])]
    told = {item["id"]: item for item in disclosure.get("earlier", [])}
    fixed = [
        _item(_from_told(told.get(id, {"id": id, "title": follow_up["title"]})), material, follow_up)
        for id, follow_up in follow_ups.items()
        if follow_up["status"] == "fixed" and id not in {item["id"] for item in items}
    ]
    if mode == "options" and (choice := (stored.get("details") or {}).get("choice")):
        lost = [option for option in stored["details"]["options"].values() if option != choice["winner"]]
        for item in items:
            if item.get("concludes") and not item.get("carried"):
                item["weighed"] = {"lost": lost, "if_wrong": choice["if_wrong"], "would_flip": choice["would_flip"]}
                item["weighed"]["question"] = stored["details"]["question"]
    held_back = dict.fromkeys(disclosure.get("held_back", []), "") | disclosure.get("held_because", {})
    return stored | {
        "items": items,
        "fixed": fixed,
        "last_number": max([stored.get("last_number", 0), *(_number(item) for item in (*items, *fixed))]),
        "judge_notes": [_with_quotes(note, material) for note in stored.get("findings", [])],
        "premises": [_with_quotes(premise, material) for premise in stored.get("premises", [])],
        "details": {"mode": mode, **stored["details"]} if stored.get("details") else None,
        "disclosure": disclosure | {"candidates": disclosure.get("ladders", {}), "held_back": held_back},
    }


def upgrade_journal_header(stored: Stored) -> Stored:
    """The first line of a `journal.jsonl`. Its items keep their `saw`, which the stored hash covers."""
    if carried := stored.get("carry_over"):
        items = [_item(item, {}, None) for item in carried.get("items", [])]
        return stored | {"history": carried | {"items": items}}
    return stored


def upgrade_comment_state(state: Stored) -> Stored:
    """The state behind a marker of version 1."""
    if state["kind"] != "debate":
        return state
    state = state | {"staged": state.get("offer")}
    if report := state.get("report"):
        outcome = upgrade_outcome(report.get("shown") or _from_record_offer(report))
        log = state.get("log_read") or {}
        for item in outcome["items"]:
            item["recorded"] = item.get("recorded", False) or item["id"] in report.get("recorded", [])
            for quote in item["evidence"]:
                if log and quote["path"].startswith(f"{log['folder']}/") and quote["path"] not in log["staged"]:
                    quote |= {"role": "decision", "commit": log["commit"]}
        renamed = {"choice": "narrowing", "last_choice": "last_narrowing", "place": "destination"}
        kept = {new: report[old] for new, old in renamed.items() if old in report}
        state["report"] = report | kept | {"outcome": outcome, "stage": "merged" if report.get("accepted") else "open"}
    return state


def _from_record_offer(report: Stored) -> Stored:
    """Release 0.1.0 kept only what could be recorded, and what a later debate would be told."""
    offer = report["recordable"]
    items = [_from_told(told) for told in report.get("earlier", [])]
    for decision in offer["items"]:
        same = (item for item in reversed(items) if (item["id"], item["title"]) == (decision["id"], decision["title"]))
        if (item := next(same, None)) is None:
            items.append(item := _from_told({**decision, "dismissed": not decision["proposed"]}))
        item |= {key: decision[key] for key in ("decision", "evidence", "cautions")} | {"category": "consensus"}
        item["offered"] = True
    last_number, taken = max(map(_number, items), default=0), set()
    newest_first = items[::-1]  # its ids could repeat
    for item in sorted(newest_first, key=lambda item: "offered" not in item):
        if item["id"] in taken:
            last_number += 1
            item["id"] = f"O{last_number}"
        taken.add(item["id"])
    material = {"title": offer["title"], "commit": offer["commit"]}
    return {
        "id": offer["id"],
        "started": offer["date"],
        "status": "complete",
        "headline": offer["headline"],
        "items": items,
        "disclosure": {"material": material, "terms": {"mode": offer["mode"]}, "most_calls": 0},
    }


def _from_told(told: Stored) -> Stored:
    """An item of which only the short form was kept."""
    item = {"by": _UNNAMED, **told, "closed": None}
    if told.get("dismissed"):
        item["ruled"] = {"by": _UNNAMED, "ruling": "reject", "reason": ""}
    return item


def _item(item: Stored, material: Stored, follow_up: Stored | None) -> Stored:
    """`saw` used to name only the files whose words the item shared. Now it names all that its debate was sent."""
    found_in = material | {"commit": item["commit"]} if item.get("commit") else material
    item = _with_quotes(item, found_in) | {"severity": _SEVERITIES.get(item.get("rating", ""), "unrated")}
    if material.get("needs_approval") and item.get("carried") != "held-back":
        sent = [file["path"] for file in material.get("files", []) if file.get("in_repository", True)]
        scope = [" ".join([WHOLE_REPOSITORY, *material["scope"]["globs"]])] if material.get("scope") else []
        item["saw"] = list(dict.fromkeys([*item.get("saw", []), *sent, *scope]))
    if item.get("shortened") and not item.get("closed"):  # a decision that was cut off must not be recorded
        item |= {"decision": "", "alternative": item.get("decision", "")}
    if follow_up and (follow_up["status"] == "fixed" or follow_up.get("reason")):
        status = "fixed" if follow_up["status"] == "fixed" else "standing"
        item["recheck"] = _with_quotes(follow_up, material) | {"status": status}
    return item


def _with_quotes(part: Stored, material: Stored) -> Stored:
    kinds = {file["path"]: file["kind"] for file in reversed(material.get("files", []))}
    scope = material.get("scope") or {}

    def placed(quote: Stored) -> Stored:
        path, commit = quote["path"], material.get("commit", "")
        if path in (NOTE, ANSWERS):
            return quote | {"role": "note"}
        if path == DESCRIPTION or kinds.get(path) == "brief":
            return quote | {"role": "design", "commit": commit}
        if path == part.get("conflicts") or (scope and path.startswith(f"{scope['log_folder']}/")):
            from_base = kinds.get(path, "lookup") == "lookup" and scope.get("log_commit")
            return quote | {"role": "decision", "commit": from_base or commit}
        return quote | {"role": "design" if path.endswith(".md") and not kinds else "code", "commit": commit}

    return part | {"evidence": [placed(quote) for quote in part.get("evidence", [])]}


def _number(item: Stored) -> int:
    return int(item["id"][1:])
