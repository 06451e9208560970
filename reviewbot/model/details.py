"""What a mode keeps of its debate besides the items. A mode that has nothing more needs no entry here."""

from typing import Literal

from reviewbot.model.item import Edit
from reviewbot.value import Value


class ReviewDetails(Value):
    mode: Literal["review"] = "review"
    inaction: dict[str, str] = {}  # what doing nothing costs, by side
    questions: list[str] = []
    contradictions: list[str] = []
    answers: list[str] = []
    resolutions: list[str] = []


class Concession(Value):
    quote: str
    why: str
    found: bool


class ChoiceMade(Value):
    winner: str
    verdict: str
    criteria: str
    discounted: str
    if_wrong: str
    would_flip: str
    confidence: str
    next: str


class OptionsDetails(Value):
    mode: Literal["options"] = "options"
    question: str = ""
    options: dict[str, str] = {}  # by letter
    answers: dict[str, str] = {}  # what a person said of each unknown
    concessions: dict[str, Concession] = {}
    choice: ChoiceMade | None = None
    decisive: list[str] = []  # item ids


class JudgedRound(Value):
    verdict: str
    reason: str


class FailedAttack(Value):
    """An attack that the proposal survived."""

    title: str
    text: str


class VerdictDetails(Value):
    mode: Literal["verdict"] = "verdict"
    rounds: list[JudgedRound] = []
    held: list[FailedAttack] = []


class ChallengedRound(Value):
    verdict: str
    summary: str


class EditByHand(Value):
    line: int
    text: str


class RefineDetails(Value):
    mode: Literal["refine"] = "refine"
    passed: bool = False
    rounds: list[ChallengedRound] = []
    unchanged: bool = False
    by_hand: list[EditByHand] = []
    edits: list[Edit] = []  # the changes of a draft that passed, as far as they can be made one by one


class TalkReply(Value):
    quote: str = ""
    text: str = ""
    disagrees: bool = False


class TalkAnchor(Value):
    path: str = ""
    line: int | None = None
    quote: str = ""
    found: bool = False


class TalkPoint(Value):
    title: str
    anchors: list[TalkAnchor] = []
    text: str = ""
    confidence: str = ""
    round: str = ""


class TalkTurn(Value):
    stance: str
    replies: list[TalkReply] = []
    points: list[TalkPoint] = []
    angle: str = ""
    hooks: list[str] = []


class TurnTaken(Value):
    round: int
    side: str
    turn: TalkTurn
    disagreements: int
    breaches: list[str]
    interjections: list[str]


class TalkDifference(Value):
    title: str = ""
    host: str
    guest: str


class TalkSummary(Value):
    met: list[TalkPoint] = []
    differences: list[TalkDifference] = []
    new: list[str] = []
    observation: str = ""


class DuetDetails(Value):
    mode: Literal["duet"] = "duet"
    turns: list[TurnTaken] = []
    summary: TalkSummary | None = None


Details = ReviewDetails | OptionsDetails | VerdictDetails | RefineDetails | DuetDetails
