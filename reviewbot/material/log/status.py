"""The one rule for what binds: a record that is accepted, or has no status at all.

A status that is not listed here binds nobody. The words for an ended decision are needed only to notice that a record
which says "Accepted", or says nothing, was given up later.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

STATUS_LABEL = re.compile(
    r"(?:(?:adr|decision|document|record|current|approval) )?status"
    r"|statut|stato|statuss?|stav|durum|állapot|trạng thái|статус|κατάσταση|ステータス|状态|狀態|상태|الحالة|סטטוס"
)
# These may also head a section about a program's state, so they count only above something that reads as a status.
STATE_LABEL = re.compile(
    r"(?:(?:adr|decision) )?state|stage|lifecycle|estado|estatus|estat|[ée]tat|zustand|stand|situação|stan|tila"
    r"|tilstand|toestand|состояние|стан|状態"
)
_ACCEPTED = (
    r"(?:accepted|approved|adopted|agreed|decided|ratified|implemented|completed?|done|final|finali[sz]ed|active"
    r"|amended|in (?:effect|force|use)|akzeptiert|angenommen|beschlossen|genehmigt|entschieden|umgesetzt"
    r"|(?:accept|approuv|adopt|valid)ée?|(?:aceptad|aprobad|adoptad|aprovad|aceit|accettat|approvat|implementad)[oa]"
    r"|aceite|acceptat|geaccepteerd|aanvaard|goedgekeurd|(?:zaakceptowan|przyjęt|zatwierdzon)[aeoy]|přijato|schváleno"
    r"|accepterad|godkänd|akseptert|godkjent|accepteret|godkendt|hyväksytty|elfogadva|kabul edildi|onaylandı|diterima"
    r"|(?:принят|утвержд[её]н|одобрен)[ао]?|прийнято|(?:đã )?chấp nhận|승인됨?|채택됨?|수락됨)(?![^\W\d_])"
    r"|已?(?:接受|采纳|採納|批准|通过|通過)|(?:承認|採用|採択|受理)(?:済み?|されました)?(?!\w)"
)
_ENDED = (
    r"(?:super[sc]eded|rejected|deprecated|obsoleted?|withdrawn|replaced|retired|abandoned|declined|revoked|reverted"
    r"|reversed|rescinded|overturned|cancell?ed|dropped|discarded|archived|outdated|suspended|deferred|postponed"
    r"|rolled back|on hold|no longer (?:valid|applies|applicable|in \w+)|ersetzt|abgelöst|abgelehnt|verworfen|veraltet"
    r"|(?:remplac|rejet|dépréci)ée?|obsolète|(?:reemplazad|sustituid|substituíd|rechazad|rejeitad|sostituit|obsolet)[oa]"
    r"|vervangen|zastąpion[aeoy]|(?:замен[её]н|отклон[её]н|отмен[её]н)[ао]?)"
)
_NOT_YET_DECIDED = r"(?:drafts?|proposed|proposals?|pending|wip|(?:in |under )?review)"
_THIS_RECORD = r"(?:this|the) (?:adr|decision|record|document)(?: record)? (?:is|was|has been) (?:now )?"
_DATES_AND_SIGNS = r"(?::[a-z_]+:|[\W\d_]){0,40}"

_STARTS_ACCEPTED = re.compile(rf"(?i){_DATES_AND_SIGNS}(?:{_THIS_RECORD})?(?:{_ACCEPTED})")
_STARTS_UNDECIDED = re.compile(rf"(?i){_DATES_AND_SIGNS}{_NOT_YET_DECIDED}\b")
_ONLY_ACCEPTED = re.compile(rf"(?i){_DATES_AND_SIGNS}(?:{_ACCEPTED})(?: on)?{_DATES_AND_SIGNS}")
_STARTS_ENDED = re.compile(  # but not "Rejected options follow" or "Superseded in part"
    rf"(?i){_DATES_AND_SIGNS}(?:(?:note|update|warning)\W{{1,6}})?(?:{_THIS_RECORD}|it )?"
    rf"(?:(?:now|later|then|since|subsequently|fully|is|was|has|been) ){{0,4}}{_ENDED}\b(?! in part| \(?part)"
    r"(?! (?!(?:by|on|in|as|at|and|for|from|with|since|after|until|because|due|per|see|now|adr"
    r"|durch|von|par|por|pel[ao]|da|door|przez)(?![a-z]))[a-z])"
    r"|.{0,40}(?:被.{0,40}(?:取代|替代)|已(?:废弃|弃用|取代)|廃止|置き換えられ|대체됨|폐기됨)"
)
_ABOUT_ANOTHER_RECORD = re.compile(
    r"(?i)\b(?:super[sc]edes|replaces|amends|(?:amended|clarified|extended) by|clarifies|extends|relate[sd]|see)\b[^;]*"
)
_CLAUSE_END = re.compile(r"[,;:(|/>→—–]| - |\b(?:and|but)\b")
_SENTENCE_END = re.compile(r"(?<=[^\W\d]\.|\)\.)\s|(?<=\d\d\d\d\.)\s")
_ONLY_A_DATE = re.compile(r"(?i)(?:date:)?[\W\d]*")
_TICK_BOX = re.compile(r"(?:\[([ xX✓✔]?)\]|([☐☑☒]))\s*(.*)")
_ENDING_NOTICE = re.compile(
    rf"(?i)[\W_]{{0,12}}(?:(?:note|warning)\W{{1,6}})?(?:{_THIS_RECORD}\W{{0,2}}{_ENDED}\b(?!\W{{0,2}} in part)"
    r"|(?:super[sc]eded|replaced|obsoleted|deprecated)[ _-]?by[*_: |\"']{1,8}(?:\[[^\]]|<<|`|:doc|[\w-]{0,8}adr|\d))"
)
_MARK_IN_TITLE = re.compile(rf"(?i)[\[(]((?:{_ENDED}|draft|wip|proposed)(?: by [^\])]*)?)[\])]|^({_ENDED}|draft|wip):")
_ENDED_FOLDER = re.compile(rf"(?i)[\W\d_]*({_ENDED}|archives?|old|inactive|attic)(?: (?:adrs?|decisions))?")
_UNDECIDED_FOLDER = re.compile(rf"(?i)[\W\d_]*({_NOT_YET_DECIDED})(?<!review)")
_MOST_WORDS_IN_A_STATUS = 6


class Status(NamedTuple):
    text: str = ""
    binds: bool = True


def stated_status(statements: Sequence[str]) -> Status:
    """What a status field or section says. Of tick boxes, only the ticked ones count."""
    if any(map(_TICK_BOX.match, statements)):
        ticked = list(filter(None, map(_ticked, statements)))  # of several, the last is the latest step
        statements = [*reversed(ticked), *(line for line in statements if ticked and not _TICK_BOX.match(line))]
    statements = [line for line in statements if re.search(r"\w", line)]
    own = [line for line in statements if not _ABOUT_ANOTHER_RECORD.match(line)]
    if not own:  # as in "Supersedes ADR-3", with no status beside it
        return Status(statements[0] if statements else "")
    # A template's instructions, or a date, may stand above the status.
    first = next((line for line in own if reads_as_a_status(line) and not _ONLY_A_DATE.fullmatch(line)), own[0])
    if ending := next((line for line in own if _has_ended(line)), ""):
        return Status(ending if _STARTS_ACCEPTED.match(first) else first, binds=False)
    if _STARTS_UNDECIDED.match(first):  # a history, such as "Proposed → Accepted"
        steps = (step for line in own for step in re.split("→|->", line))
        first = next(filter(_ONLY_ACCEPTED.fullmatch, steps), first)
    return Status(first, binds=bool(_STARTS_ACCEPTED.match(first)))


def is_known_status(text: str) -> bool:
    return any(pattern.match(text) for pattern in (_STARTS_ACCEPTED, _STARTS_UNDECIDED, _STARTS_ENDED, _TICK_BOX))


def reads_as_a_status(text: str) -> bool:
    return len(text.split()) <= _MOST_WORDS_IN_A_STATUS or is_known_status(text)


def is_ending_notice(markup: str) -> bool:
    """Whether a statement outside the status says that this record has ended, as "Superseded by [ADR-5](…)" does."""
    return bool(_ENDING_NOTICE.match(_ticked(markup) if _TICK_BOX.match(markup) else markup))


def status_in_title(title: str) -> str:
    found = _MARK_IN_TITLE.search(title)
    return found[1] or found[2] if found else ""


def status_of_folder(name: str, has_own_status: bool) -> str:
    """`superseded/` overrules what a record says, since moving it there came last. `drafts/` does not."""
    name = re.sub("[-_]", " ", name)
    found = _ENDED_FOLDER.fullmatch(name) or (None if has_own_status else _UNDECIDED_FOLDER.fullmatch(name))
    return found[1] if found else ""


def _ticked(statement: str) -> str:
    box = _TICK_BOX.match(statement)
    return box[3] if box and (box[1] or box[2] or "").strip(" ☐") else ""


def _has_ended(statement: str) -> bool:
    """A sentence must start with the ending. Only after "Accepted" may it come later, as in "and later reverted"."""
    for sentence in _SENTENCE_END.split(_ABOUT_ANOTHER_RECORD.sub("", statement)):
        accepted = _STARTS_ACCEPTED.match(sentence)
        if any(map(_STARTS_ENDED.match, _CLAUSE_END.split(sentence[accepted.end() :]) if accepted else [sentence])):
            return True
    return False
